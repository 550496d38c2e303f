terraform {
  required_providers {
    words = { source = "example.com/acme/words" }
  }
}

output "slug" {
  value = provider::words::slug("Hello, World")
}
