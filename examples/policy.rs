//! A policy rule that an operator writes, checked once and then evaluated for each request.
//!
//! ```text
//! cargo run --example policy -- 'request.replicas <= 3'
//! ```

use std::collections::HashMap;

use hclx::{Engine, Error, Limits};
use serde::Serialize;

const RULE: &str = r#"request.replicas <= quota(request.team) && !contains(request.tags, "frozen")"#;

#[derive(Serialize)]
struct Input<'a> {
    request: &'a Request,
}

#[derive(Debug, Serialize)]
struct Request {
    team: &'static str,
    replicas: u32,
    tags: Vec<&'static str>,
}

fn main() -> Result<(), Error> {
    let quotas = HashMap::from([("web", 10), ("batch", 2)]);
    let mut limits = Limits::default();
    limits.steps = 100_000;
    let engine = Engine::builder()
        .variable("request", "object({ team = string, replicas = number, tags = set(string) })")
        .function("quota", move |team: &str| quotas.get(team).copied().ok_or("the team has no quota"))
        .strict_inputs(true)
        .limits(limits)
        .build()?;

    // A mistake such as `request.replica`, or a rule that gives no bool, is reported before any request comes.
    let rule = engine.compile_as(std::env::args().nth(1).unwrap_or_else(|| RULE.into()), "bool")?;

    let requests = [
        Request { team: "web", replicas: 4, tags: vec![] },
        Request { team: "web", replicas: 1, tags: vec!["frozen"] },
        Request { team: "batch", replicas: 4, tags: vec!["nightly"] },
    ];
    for request in &requests {
        let is_allowed: bool = rule.eval(&Input { request })?.deserialize()?;
        println!("{}: {request:?}", if is_allowed { "allow" } else { "deny" });
    }
    Ok(())
}
