variable "name" {
  type = string
}

variable "create" {
  type    = bool
  default = true
}

resource "terraform_data" "server" {
  count = var.create ? 1 : 0
  input = var.name
}

# A splat gives a sequence, even of one instance. This was meant: one(terraform_data.server[*].id)
output "id" {
  type  = string
  value = terraform_data.server[*].id
}
