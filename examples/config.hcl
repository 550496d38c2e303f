domain = "${var.stage}.example.com"
scale  = var.stage == "production" ? 3 : 1

service "api" {
  port     = 8080
  replicas = 2 * scale
}

service "web" {
  port     = service.api.port + 1
  replicas = max(2, scale)
  upstream = "http://api.${domain}:${service.api.port}"
}
