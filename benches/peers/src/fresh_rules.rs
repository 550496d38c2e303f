//! Rules that were written after the tuning, to show how far its gains carry. Nothing is tuned to them.

use crate::Outcome;
use crate::comparison::{Rule, Table};
use crate::data;

pub fn compare(table: &mut Table) -> Outcome {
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
