terraform {
  required_version = ">= 1.6"

  required_providers {
    cloud = {
      source  = "example/cloud"
      version = "~> 2.0"
    }
  }
}

variable "name" {
  description = "A prefix for every name"
  type        = string

  validation {
    condition     = can(regex("^[a-z]+$", var.name))
    error_message = "Use lower-case letters."
  }
}

variable "servers" {
  type = map(object({
    zone  = string
    ports = optional(list(number), [80])
  }))
  default = {}
}

locals {
  first = var.nmae
  zones = distinct([for s in var.servers : s.zone if s.zone != ""])
  tags = merge(
    { Name = "${var.name}-net" },
    { for i, zone in local.zones : "zone-${i}" => zone },
  )
  hosts = <<-EOT
    %{for name, s in var.servers~}
    ${name}: ${join(",", s.ports)}
    %{endfor~}
  EOT
  middle = uper(var.name)
}

# One for each entry.
resource "cloud_server" "this" {
  for_each = var.servers

  name = length(var.name) > 8 ? substr(var.name, 0, 8) : var.name
  labels = {
    zone = each.value.zone
    tier = "web"
  }

  dynamic "port" {
    for_each = each.value.ports
    content {
      number = port.value + 1
    }
  }

  size = each.value.szie

  lifecycle {
    ignore_changes = [labels["tier"]]
  }
}

output "ids" { value = values(cloud_server.this)[*].id }

output "last" {
  value = [for s in var.servers : s.zoen]
}
