# Attributes use each other by name, in any order. Given values are under `var`.
environment = try(var.environment, "staging")
domain      = environment == "production" ? "example.com" : "${environment}.example.com"
base_port   = 8000

service "web" {
  port     = base_port + 1
  replicas = environment == "production" ? 3 : 1
  upstream = "http://api.${domain}:${service.api.port}"
}

service "api" {
  port     = base_port + 2
  replicas = 2 * service.web.replicas
}

ports = [for s in service : s.port]
