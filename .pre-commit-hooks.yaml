- id: hclx-check
  name: hclx check
  description: Finds type errors in the OpenTofu and Terraform modules that a commit changes.
  entry: hclx check
  language: rust
  files: \.(tf|tofu)(\.json)?$
  exclude: (^|/)\.terraform/
  # One process reads a child module once and reports each mistake once. It is parallel by itself.
  require_serial: true
