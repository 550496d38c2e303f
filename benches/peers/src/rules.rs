//! The rules that hclx was tuned with. Each was written before the tuning that it served.

use crate::Outcome;
use crate::comparison::{Rule, Table};
use crate::data::{self, Inventory, Numbers, Signup};

pub fn compare(table: &mut Table) -> Outcome {
    on_records(table)?;
    on_collections(table)?;
    on_events(table)
}

fn on_records(table: &mut Table) -> Outcome {
    let access = data::access();
    let policy =
        r#"action == "update" && user.age >= 18 && resource.region == "eu-west-1" && resource.size < 1000"#;
    let rule = Rule {
        name: "four comparisons",
        hcl: policy,
        cel: policy,
        rhai: policy,
        zen: r#"action == "update" and user.age >= 18 and resource.region == "eu-west-1" and resource.size < 1000"#,
    };
    table.compare(&access, rule)?;

    let rule = Rule {
        name: "an access rule",
        hcl: r#"user.role == "admin" || (user.active && contains(user.groups, resource.team) && action != "delete")"#,
        cel: r#"user.role == "admin" || (user.active && resource.team in user.groups && action != "delete")"#,
        rhai: r#"user.role == "admin" || (user.active && resource.team in user.groups && action != "delete")"#,
        zen: r#"user.role == "admin" or (user.active and resource.team in user.groups and action != "delete")"#,
    };
    table.compare(&access, rule)?;

    let rule = Rule {
        name: "string tests",
        hcl: r#"startswith(resource.path, "/api/") && endswith(lower(user.email), "@example.com") && action != "delete""#,
        cel: r#"resource.path.startsWith("/api/") && user.email.lowerAscii().endsWith("@example.com") && action != "delete""#,
        rhai: r#"resource.path.starts_with("/api/") && user.email.to_lower().ends_with("@example.com") && action != "delete""#,
        zen: r#"startsWith(resource.path, "/api/") and endsWith(lower(user.email), "@example.com") and action != "delete""#,
    };
    table.compare(&access, rule)?;

    let rule = Rule {
        name: "a template",
        hcl: r#""${user.name}:${action}:${resource.region}:${resource.size}""#,
        cel: r#"user.name + ":" + action + ":" + resource.region + ":" + string(resource.size)"#,
        rhai: "`${user.name}:${action}:${resource.region}:${resource.size}`",
        zen: "`${user.name}:${action}:${resource.region}:${resource.size}`",
    };
    table.compare(&access, rule)?;

    let rule = Rule {
        name: "a decision as an object",
        hcl: r#"{ queue = resource.size > 100 ? "bulk" : "fast", owner = resource.team, audit = action != "read", by = user.name }"#,
        cel: r#"{"queue": resource.size > 100 ? "bulk" : "fast", "owner": resource.team, "audit": action != "read", "by": user.name}"#,
        rhai: r#"#{ queue: if resource.size > 100 { "bulk" } else { "fast" }, owner: resource.team, audit: action != "read", by: user.name }"#,
        zen: r#"{ queue: resource.size > 100 ? "bulk" : "fast", owner: resource.team, audit: action != "read", by: user.name }"#,
    };
    table.compare(&access, rule)?;

    let sum = "(a + b) * c - a % 7 + b * 2";
    let rule = Rule { name: "integer arithmetic", hcl: sum, cel: sum, rhai: sum, zen: sum };
    table.compare(&Numbers { a: 1234, b: 56, c: 789 }, rule)?;

    let price = "order.subtotal * (order.member ? 0.85 : 1.0) * 1.19 + 4.95 + order.weight * 0.35";
    let rule = Rule {
        name: "a price with four decimal constants",
        hcl: price,
        cel: price,
        rhai: "order.subtotal * (if order.member { 0.85 } else { 1.0 }) * 1.19 + 4.95 + order.weight * 0.35",
        zen: price,
    };
    table.compare(&data::checkout(2), rule)?;

    let tier = r#"order.subtotal >= 1000.0 ? "gold" : order.subtotal >= 500.0 ? "silver" : order.weight > 2.5 ? "bronze" : "basic""#;
    let rule = Rule {
        name: "a chain of conditions",
        hcl: tier,
        cel: tier,
        rhai: r#"if order.subtotal >= 1000.0 { "gold" } else if order.subtotal >= 500.0 { "silver" } else if order.weight > 2.5 { "bronze" } else { "basic" }"#,
        zen: tier,
    };
    table.compare(&data::checkout(2), rule)?;

    let rule = Rule {
        name: "a regular expression",
        hcl: r#"can(regex("^[a-z0-9.]+@[a-z0-9.]+[.][a-z]{2,}$", email))"#,
        cel: r#"email.matches("^[a-z0-9.]+@[a-z0-9.]+[.][a-z]{2,}$")"#,
        rhai: "",
        zen: r#"matches(email, "^[a-z0-9.]+@[a-z0-9.]+[.][a-z]{2,}$")"#,
    };
    table.compare(&Signup { email: "ada.lovelace@example.com".into() }, rule)
}

fn on_collections(table: &mut Table) -> Outcome {
    let rule = Rule {
        name: "a look-up among 20 keys, with a default",
        hcl: "used < lookup(quotas, tenant, 100)",
        cel: "used < (tenant in quotas ? quotas[tenant] : 100)",
        rhai: "used < (quotas[tenant] ?? 100)",
        zen: "used < (quotas[tenant] ?? 100)",
    };
    table.compare(&data::usage(), rule)?;

    let rule = Rule {
        name: "the total of 20 lines with decimal prices",
        hcl: "sum([for line in order.lines : line.price * line.quantity])",
        cel: "",
        rhai: "order.lines.reduce(|total| total + this.price * this.quantity, 0.0)",
        zen: "sum(map(order.lines, #.price * #.quantity))",
    };
    table.compare(&data::checkout(20), rule)?;

    let rule = Rule {
        name: "a search in five roles of eight grants",
        hcl: "anytrue([for role in roles : anytrue([for grant in role.grants : grant.verb == verb && grant.target == target])])",
        cel: "roles.exists(role, role.grants.exists(grant, grant.verb == verb && grant.target == target))",
        rhai: "roles.some(|| this.grants.some(|| this.verb == verb && this.target == target))",
        zen: "some(roles, some(#.grants, #.verb == verb and #.target == target))",
    };
    table.compare(&data::permission(), rule)?;

    let inventory = Inventory { items: data::items(200) };
    let rule = Rule {
        name: "count the matches among 200 items",
        hcl: r#"length([for item in items : item if item.category == "tools" && item.price > 50])"#,
        cel: r#"size(items.filter(item, item.category == "tools" && item.price > 50))"#,
        rhai: r#"items.filter(|| this.category == "tools" && this.price > 50).len()"#,
        zen: r#"count(items, #.category == "tools" and #.price > 50)"#,
    };
    table.compare(&inventory, rule)?;

    let rule = Rule {
        name: "`anytrue` that the 10th of 200 decides",
        hcl: "anytrue([for item in items : item.stock == 0])",
        cel: "items.exists(item, item.stock == 0)",
        rhai: "items.some(|| this.stock == 0)",
        zen: "some(items, #.stock == 0)",
    };
    table.compare(&inventory, rule)?;

    let rule = Rule {
        name: "`alltrue` that holds for all 200",
        hcl: r#"alltrue([for item in items : item.price > 0 && item.name != ""])"#,
        cel: r#"items.all(item, item.price > 0 && item.name != "")"#,
        rhai: r#"items.all(|| this.price > 0 && this.name != "")"#,
        zen: r#"all(items, #.price > 0 and #.name != "")"#,
    };
    table.compare(&inventory, rule)?;

    let rule = Rule {
        name: "filter and map over 1,000 items",
        hcl: "[for item in items : item.name if item.active && item.price > 50]",
        cel: "items.map(item, item.active && item.price > 50, item.name)",
        rhai: "items.filter(|| this.active && this.price > 50).map(|| this.name)",
        zen: "map(filter(items, #.active and #.price > 50), #.name)",
    };
    table.compare(&Inventory { items: data::items(1000) }, rule)?;

    let fields = r#"event.kind == "restock" && event.priority > 2"#;
    let rule = Rule {
        name: "two fields of an event with 1,000 items",
        hcl: fields,
        cel: fields,
        rhai: fields,
        zen: r#"event.kind == "restock" and event.priority > 2"#,
    };
    table.compare(&data::delivery(), rule)
}

fn on_events(table: &mut Table) -> Outcome {
    let rule = Rule {
        name: "a fraud score",
        hcl: r#"(payment.amount > 1000.0 ? 40 : 0) + (contains(blocked, payment.card.country) ? 50 : 0) + payment.attempts * 5"#,
        cel: r#"(payment.amount > 1000.0 ? 40 : 0) + (payment.card.country in blocked ? 50 : 0) + payment.attempts * 5"#,
        rhai: r#"(if payment.amount > 1000.0 { 40 } else { 0 }) + (if payment.card.country in blocked { 50 } else { 0 }) + payment.attempts * 5"#,
        zen: r#"(payment.amount > 1000.0 ? 40 : 0) + (payment.card.country in blocked ? 50 : 0) + payment.attempts * 5"#,
    };
    table.compare(&data::payment(), rule)?;

    let rule = Rule {
        name: "a fee between a floor and a cap",
        hcl: "min(max(order.subtotal * 0.029 + 0.3, 1.5), 25.0)",
        cel: "math.least(math.greatest(order.subtotal * 0.029 + 0.3, 1.5), 25.0)",
        rhai: "min(max(order.subtotal * 0.029 + 0.3, 1.5), 25.0)",
        zen: "min([max([order.subtotal * 0.029 + 0.3, 1.5]), 25.0])",
    };
    table.compare(&data::checkout(2), rule)?;

    let rule = Rule {
        name: "the times of the high ones among 60 readings",
        hcl: "[for reading in readings : reading.at if reading.celsius > limit]",
        cel: "readings.map(reading, reading.celsius > limit, reading.at)",
        rhai: "readings.filter(|| this.celsius > limit).map(|| this.at)",
        zen: "map(filter(readings, #.celsius > limit), #.at)",
    };
    table.compare(&data::telemetry(), rule)?;

    let rule = Rule {
        name: "admit a pod by its images",
        hcl: r#"alltrue([for c in pod.containers : startswith(c.image, "registry.example.com/") && !c.privileged])"#,
        cel: r#"pod.containers.all(c, c.image.startsWith("registry.example.com/") && !c.privileged)"#,
        rhai: r#"pod.containers.all(|| this.image.starts_with("registry.example.com/") && !this.privileged)"#,
        zen: r#"all(pod.containers, startsWith(#.image, "registry.example.com/") and not #.privileged)"#,
    };
    table.compare(&data::workload(), rule)?;

    let rule = Rule {
        name: "a selector on two labels and a list of literals",
        hcl: r#"pod.labels["tier"] == "frontend" && pod.labels["release"] != "canary" && contains(["staging", "production"], pod.namespace)"#,
        cel: r#"pod.labels["tier"] == "frontend" && pod.labels["release"] != "canary" && pod.namespace in ["staging", "production"]"#,
        rhai: r#"pod.labels["tier"] == "frontend" && pod.labels["release"] != "canary" && pod.namespace in ["staging", "production"]"#,
        zen: r#"pod.labels["tier"] == "frontend" and pod.labels["release"] != "canary" and pod.namespace in ["staging", "production"]"#,
    };
    table.compare(&data::workload(), rule)?;

    let rule = Rule {
        name: "a routing key from a split path",
        hcl: r#""${upper(action)} ${split("/", resource.path)[3]} for ${user.groups[0]}""#,
        cel: r#"action.upperAscii() + " " + resource.path.split("/")[3] + " for " + user.groups[0]"#,
        rhai: r#"`${action.to_upper()} ${resource.path.split("/")[3]} for ${user.groups[0]}`"#,
        zen: r#"upper(action) + " " + split(resource.path, "/")[3] + " for " + user.groups[0]"#,
    };
    table.compare(&data::access(), rule)
}
