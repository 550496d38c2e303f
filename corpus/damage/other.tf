output "elsewhere" {
  value = [local.tags, local.hosts, { port = 1 }.prot]
}
