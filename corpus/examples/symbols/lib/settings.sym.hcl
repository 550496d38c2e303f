language {
  edition = "experimental2026"
}

function "merge_settings" {
  description = "Merges two sets of settings. A section that both have is merged key by key, and the override wins."

  parameter "base" {}
  parameter "override" {}

  return = merge(param.base, {
    for name, setting in param.override : name => try(merge(param.base[name], setting), setting)
  })
}
