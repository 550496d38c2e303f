variable "name" {
  description = "The prefix of every subnet's name."
  type        = string
  default     = "shop"
}

variable "cidr" {
  description = "The address range of the whole network."
  type        = string
  default     = "10.0.0.0/16"

  validation {
    condition     = can(cidrhost(var.cidr, 0))
    error_message = "The range must be in CIDR notation, such as 10.0.0.0/16."
  }
}

variable "zones" {
  description = "The zones that each tier has a subnet in."
  type        = list(string)
  default     = ["a", "b"]
}

variable "tiers" {
  description = "The tiers by name. Each takes the sixteenth of the network that its block gives."
  type = map(object({
    block  = number
    public = optional(bool, false)
  }))
  default = {
    web = { block = 0, public = true }
    db  = { block = 1 }
  }
}
