//! Loads a configuration file into a struct. The file may compute its values, and errors point into it.
//!
//! ```text
//! cargo run --example config -- production
//! ```

use std::collections::BTreeMap;

use hclx::{Confined, Engine, Inputs};
use serde::Deserialize;

#[derive(Deserialize)]
struct Config {
    domain: String,
    service: BTreeMap<String, Service>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Service {
    port: u16,
    replicas: u8,
    upstream: Option<String>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let stage = std::env::args().nth(1).unwrap_or_else(|| "staging".into());

    // The file may call `file(…)` and `templatefile(…)`, but only on what lies in this folder.
    let folder = Confined::new(concat!(env!("CARGO_MANIFEST_DIR"), "/examples"))?;
    let file = Engine::builder().host(folder).build()?.load("config.hcl")?;
    let config: Config = file.deserialize(&Inputs::new().value("stage", stage))?;

    for (name, Service { port, replicas, upstream }) in &config.service {
        let upstream = upstream.as_deref().unwrap_or("nothing");
        println!("{name}.{}:{port} has {replicas} replicas, and calls {upstream}", config.domain);
    }
    Ok(())
}
