variable "servers" {
  type = list(object({ id = string }))
}

output "ids" {
  value = [for s in var.servers : s.idd]
}
