variable "pools" {
  type = map(object({ gpu = optional(object({ model = string })) }))
}

output "models" {
  value = [for pool in var.pools : pool.gpu.model]
}
