- id: hclx-check
  name: hclx check
  description: Finds mistakes in the repository's OpenTofu and Terraform modules.
  entry: hclx check --recursive
  language: rust
  # A change breaks files that it does not touch: a deleted variables.tf its module, a renamed variable each
  # caller. And pre-commit never names a deleted file. So every commit checks all modules.
  pass_filenames: false
  always_run: true

- id: hclx-fmt
  name: hclx fmt
  description: Formats the OpenTofu and Terraform files that a commit changes.
  entry: hclx fmt
  language: rust
  files: \.(tf|tofu|tfvars|tftest\.hcl|tofutest\.hcl|sym\.hcl)$
  exclude: (^|/)\.terraform/|(^|/)\.[^/]*$
