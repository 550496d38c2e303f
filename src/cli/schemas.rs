//! `hclx schemas`: fills the cache of providers' schemas, and lists it.

use std::path::PathBuf;

use clap::Args;
use hclx::schema::MissingSchema;
use hclx::{CachedSchema, SchemaDump};
use serde_json::{Value as Json, json};

use super::arguments::Setup;
use super::report::{counted, printable};
use super::{Failure, Options, Outcome, say, write_out};

#[derive(Args)]
pub struct Schemas {
    /// A module's folder
    #[arg(default_value = ".", value_hint = clap::ValueHint::DirPath)]
    pub path: PathBuf,
    /// Read the output of `tofu providers schema -json` in place of the plugins, or - for standard input
    #[arg(long, value_name = "FILE")]
    pub import: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub setup: Setup,
}

pub(super) fn run(query: &Schemas, options: &Options) -> Outcome {
    let module = options.load(&options.path)?;
    let inventory = match &query.import {
        Some(path) => module.import_schemas(&SchemaDump::parse(&options.read(path)?)?)?,
        None => module.cache_schemas()?,
    };
    let cached = Vec::from_iter(inventory.iter().flatten());
    let missing = Vec::from_iter(inventory.iter().filter_map(|item| item.as_ref().err()));
    if query.json {
        let schemas = Json::from_iter(cached.into_iter().map(cached_json));
        let missing = Json::from_iter(missing.iter().copied().map(missing_json));
        write_out(format!("{:#}\n", json!({ "schemas": schemas, "missing": missing })))?;
    } else if inventory.is_empty() {
        say("There are no schemas to list.\n");
    } else {
        write_out(table(&cached))?;
        // A plugin writes its own errors, which must not act on the terminal.
        missing.iter().for_each(|one| say(printable(&format!("error: {one}")) + "\n"));
    }
    if missing.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

fn table(schemas: &[&CachedSchema]) -> String {
    let name = |schema: &CachedSchema| format!("{} {}", schema.provider, schema.version);
    let width = schemas.iter().map(|schema| name(schema).len()).max().unwrap_or(0);
    let line = |schema: &&CachedSchema| {
        let counts = [
            (schema.resources, "resource type"),
            (schema.data_sources, "data source"),
            (schema.ephemeral_resources, "ephemeral type"),
            (schema.functions, "function"),
        ];
        format!("{:width$}  {}\n", name(schema), counts.map(|(count, noun)| counted(count, noun)).join(", "))
    };
    schemas.iter().map(line).collect()
}

fn cached_json(schema: &CachedSchema) -> Json {
    json!({
        "provider": schema.provider,
        "version": schema.version,
        "resources": schema.resources,
        "data_sources": schema.data_sources,
        "ephemeral_resources": schema.ephemeral_resources,
        "functions": schema.functions,
    })
}

fn missing_json(missing: &MissingSchema) -> Json {
    json!({ "provider": missing.provider, "reason": missing.reason, "advice": missing.advice })
}
