output "subnets" {
  description = "The address range of each subnet, by name."
  value       = { for subnet in local.subnets : subnet.name => subnet.cidr }
}

output "gateways" {
  description = "The first address of each public subnet."
  value       = [for subnet in local.subnets : cidrhost(subnet.cidr, 1) if subnet.public]
}
