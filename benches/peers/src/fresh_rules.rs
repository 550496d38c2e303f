//! Rules that were written after the tuning, to show how far its gains carry.

use crate::Outcome;
use crate::comparison::{Rule, Table};
use crate::data;

pub fn compare(table: &mut Table) -> Outcome {
    let rule = Rule {
        name: "a rate limit from a table of plans",
        hcl: "account.calls + 1 <= plans[account.plan].limit * (account.trial ? 1 : 2)",
        cel: "account.calls + 1 <= plans[account.plan].limit * (account.trial ? 1 : 2)",
        rhai: "account.calls + 1 <= plans[account.plan].limit * (if account.trial { 1 } else { 2 })",
        zen: "account.calls + 1 <= plans[account.plan].limit * (account.trial ? 1 : 2)",
    };
    table.compare(&data::subscription(), rule)?;

    let rule = Rule {
        name: "a feature flag with a list and a percentage",
        hcl: "flag.enabled && (contains(flag.testers, visitor) || bucket % 100 < flag.percent)",
        cel: "flag.enabled && (visitor in flag.testers || bucket % 100 < flag.percent)",
        rhai: "flag.enabled && (visitor in flag.testers || bucket % 100 < flag.percent)",
        zen: "flag.enabled and (visitor in flag.testers or bucket % 100 < flag.percent)",
    };
    table.compare(&data::rollout(), rule)?;

    let rule = Rule {
        name: "a shipping label with a condition inside",
        hcl: r#""${lower(order.country)}/${order.weight > 2.0 ? "freight" : "letter"}/${order.id}""#,
        cel: r#"order.country.lowerAscii() + "/" + (order.weight > 2.0 ? "freight" : "letter") + "/" + order.id"#,
        rhai: r#"`${order.country.to_lower()}/${if order.weight > 2.0 { "freight" } else { "letter" }}/${order.id}`"#,
        zen: r#"lower(order.country) + "/" + (order.weight > 2.0 ? "freight" : "letter") + "/" + order.id"#,
    };
    table.compare(&data::checkout(3), rule)?;

    let rule = Rule {
        name: "the numbers of the overdue ones among 30 invoices",
        hcl: "[for invoice in invoices : invoice.number if !invoice.paid && today - invoice.due > 14]",
        cel: "invoices.map(invoice, !invoice.paid && today - invoice.due > 14, invoice.number)",
        rhai: "invoices.filter(|| !this.paid && today - this.due > 14).map(|| this.number)",
        zen: "map(filter(invoices, not #.paid and today - #.due > 14), #.number)",
    };
    table.compare(&data::ledger(), rule)?;

    let rule = Rule {
        name: "the slowest of 50 samples against a budget",
        hcl: "max(samples...) > budget",
        cel: "math.greatest(samples) > budget",
        rhai: "samples.reduce(|most| max(most, this), 0) > budget",
        zen: "max(samples) > budget",
    };
    table.compare(&data::latency(), rule)?;

    let discount = "order.subtotal - order.subtotal * 0.15 >= 200.0";
    let rule = Rule {
        name: "a minimum after a discount",
        hcl: discount,
        cel: discount,
        rhai: discount,
        zen: discount,
    };
    table.compare(&data::checkout(3), rule)
}
