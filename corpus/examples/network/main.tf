locals {
  ranges = { for name, tier in var.tiers : name => cidrsubnet(var.cidr, 4, tier.block) }

  subnets = flatten([
    for name, tier in var.tiers : [
      for index, zone in var.zones : {
        name   = "${var.name}-${name}-${zone}"
        cidr   = cidrsubnet(local.ranges[name], 4, index)
        public = tier.public
      }
    ]
  ])
}
