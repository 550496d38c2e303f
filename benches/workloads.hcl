# Each attribute is a workload of programs.py. It starts in the first column and ends at a blank line.
# `local.rows` is a list of services, each with an id, name, team, size, price, enabled, ports and tags.

filter = [for low in range(0, 1000, 200) : [
  for r in local.rows : r.id * 2 + r.size if r.enabled && r.size > low && r.tags.env != "dev"
]]

flatten = { for rule in flatten([
  for r in local.rows : [for port in r.ports : { name = r.name, port = port }]
]) : "${rule.name}/${rule.port}" => rule }

group = { for team, members in { for r in local.rows : r.team => r... } : team => sum(members[*].size) }

merge = merge([for r in local.rows : { (r.name) = merge({ owner = r.team }, r.tags) }]...)

collections = [
  zipmap(local.rows[*].name, local.rows[*].id),
  chunklist(reverse(sort(local.rows[*].name)), 7),
  [for r in local.rows : [element(r.ports, r.id), lookup(r.tags, "zone", "a"), coalesce("", r.team), keys(r.tags)]],
]

searches = [
  distinct(local.rows[*].size),
  matchkeys(local.rows[*].name, local.rows[*].team, ["team1", "team2"]),
  transpose({ for r in local.rows : r.name => [r.team, r.tags.env] }),
  [for names in [local.rows[*].name] : [for r in slice(local.rows, 0, 20) : index(names, r.name)]],
]

sets = [
  setsubtract(local.rows[*].name, [for r in local.rows : r.name if r.enabled]),
  setunion(local.rows[*].id, flatten(local.rows[*].ports)),
  setproduct(toset(local.rows[*].name), ["tcp", "udp"]),
]

conversions = [tolist([for r in local.rows : tomap(r.tags)]), [for r in local.rows : tonumber(tostring(r.price))]]

conditionals = [for r in local.rows : r.enabled ? { ports = r.ports, owner = r.team } : { ports = [], owner = null }]

strings = [for r in local.rows : join("|", [
  title(r.name), strrev(r.name), substr(r.name, 2, 6), trim(r.team, "t"), split("-", r.name)[1], replace(r.name, "-", "_"),
])]

format = [for r in local.rows : [format("%-20s %05d %.2f %v", r.name, r.size, r.price, r.ports), formatlist("%s:%d", r.name, r.ports)]]

regex = [for r in local.rows : [regex("^(?P<app>[a-z]+)-.*?(?P<id>\\d+)$", r.name), replace(r.name, "/[aeiou]+/", "*")]]

numbers = [for r in local.rows : [floor(r.price * r.size / 7), pow(r.size, 2), max(r.ports...), parseint(tostring(r.id), 16)]]

fractions = [for r in local.rows : r.price * 1.19 / 3]

encodings = [for r in local.rows : [base64decode(base64encode(r.name)), urlencode("${r.name} & ${r.team}"), textencodebase64(r.name, "UTF-16LE")]]

gzip = [for r in slice(local.rows, 0, floor(length(local.rows) / 10)) : base64gunzip(base64gzip(jsonencode(r)))]

json = jsondecode(jsonencode(local.rows))

yaml = yamldecode(yamlencode(local.rows))

csv = csvdecode(join("\n", concat(["id,name,team"], [for r in local.rows : "${r.id},\"${r.name}\",${r.team}"])))

hashes = [for r in local.rows : [md5(r.name), sha1(r.name), base64sha512(r.name), uuidv5("dns", r.name)]]

time = [for r in local.rows : formatdate("EEE, DD MMM YYYY hh:mm", timeadd("2024-02-28T00:00:00Z", "${r.id}h${r.size}m"))]

network = [for r in local.rows : [cidrhost(cidrsubnet("10.0.0.0/8", 16, r.id), 5), cidrsubnets("fd00:${r.size}::/32", 8, 16)]]

files = [for r in local.rows : [fileexists("row.tftpl"), basename("/srv/${r.team}/${r.name}"), length(file("row.tftpl"))]]

templatefile = [for r in local.rows : templatefile("row.tftpl", r)]

template = "%{ for r in local.rows }%{ for port in r.ports }server ${r.name}:${port}%{ if !r.enabled } down%{ endif };\n%{ endfor }%{ endfor }"

try = [for r in local.rows : [try(r.tags.zone, r.ports[3], tonumber(r.name), "none"), can(regex("^db-", r.name))]]

unknown = length([for r in local.rows : merge(r.tags, { arn = "arn:${terraform_data.later.id}/${upper(r.name)}" })])

sensitive = nonsensitive(jsonencode([for r in local.rows : merge(r.tags, { key = upper(sensitive(r.name)) })]))
