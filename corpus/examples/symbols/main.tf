language {
  experiments = [symbol_libraries]
}

symbols "net" {
  source = "./lib"
}

variable "tiers" {
  type = list(symbols::net::tier())
  default = [
    { name = "web", hosts = 200, public = true },
    { name = "db", hosts = 20 },
  ]
}

locals {
  subnets = symbols::net::plan_subnets("10.0.0.0/16", ["a", "b"], var.tiers)
  settings = symbols::net::merge_settings(
    { logs = { level = "info", days = 7 }, replicas = 1 },
    { logs = { days = 30 } },
  )
}

output "ranges" {
  value = { for name, subnet in local.subnets : name => subnet.cidr }
}

output "settings" {
  value = local.settings
}
