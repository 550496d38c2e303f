variable "amis" {
  description = "The machine images that servers may start from."
  type = list(object({
    id     = string
    region = optional(string, "us-east-1")
  }))

  validation {
    condition     = alltrue([for ami in var.amis : can(regex("^ami-[0-9a-f]{8,17}$", ami.id))])
    error_message = "Each id must be \"ami-\" and 8 to 17 hexadecimal digits."
  }
}

output "ids_by_region" {
  type  = map(list(string))
  value = { for ami in var.amis : ami.region => ami.id... }
}
