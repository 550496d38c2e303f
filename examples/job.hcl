variable "regions" {
  type    = set(string)
  default = ["eu", "us"]
}

locals {
  image = "shop:1.4"
}

task "migrate" {
  driver  = "exec"
  command = "bin/migrate"
}

dynamic "task" {
  for_each = var.regions
  labels   = ["web-${task.value}"]

  content {
    driver = "docker"
    image  = local.image

    port "http" {
      number = 8080
    }
  }
}
