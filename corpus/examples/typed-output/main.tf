module "server" {
  source = "./server"
  name   = "web"
}

output "url" {
  value = "https://${module.server.id}.example.com"
}
