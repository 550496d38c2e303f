typedef "tier" {
  type = object({
    name   = string
    hosts  = number
    public = optional(bool, false)
  })
}

values {
  # The addresses that a cloud keeps for itself in each subnet.
  reserved_addresses = 5
}

function "prefix_for" {
  description = "The longest IPv4 prefix whose subnet has room for this many hosts."
  type        = number

  parameter "hosts" {
    type = number

    validation {
      condition     = param.hosts >= 1
      error_message = "A subnet needs at least one host."
    }
  }

  return = max([for bits in range(33) : bits if pow(2, 32 - bits) >= param.hosts + value.reserved_addresses]...)
}

function "plan_subnets" {
  description = "Gives each tier a subnet in each zone, just large enough for its hosts."

  parameter "cidr" {
    type = string
  }
  parameter "zones" {
    type = list(string)
  }
  parameter "tiers" {
    type = list(symbols::tier())
  }

  locals {
    wanted = flatten([for tier in param.tiers : [for zone in param.zones : { tier = tier, zone = zone }]])
    prefix = tonumber(split("/", param.cidr)[1])
    ranges = cidrsubnets(param.cidr, [for w in local.wanted : symbols::prefix_for(w.tier.hosts) - local.prefix]...)
  }

  return = {
    for i, w in local.wanted :
    "${w.tier.name}-${w.zone}" => { cidr = local.ranges[i], zone = w.zone, public = w.tier.public }
  }
}
