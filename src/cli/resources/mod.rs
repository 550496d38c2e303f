//! `hclx resources`.

mod json;
mod text;

use std::path::PathBuf;

use clap::Args;
use hclx::schema::SchemaKind;

use super::arguments::{Common, Overrides};
use super::check::{holds_no_module, no_module};
use super::{Options, Outcome, abandon, say, write_out};

#[derive(Args)]
pub struct Resources {
    /// A module's folder
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// Print the `resource_changes` of `tofu show -json`
    #[arg(long)]
    pub json: bool,
    /// Take variables with no value as unknown
    #[arg(long)]
    pub allow_unset: bool,
    /// Print sensitive values
    #[arg(long)]
    pub show_sensitive: bool,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub common: Common,
}

pub(super) fn run(flags: &Resources, options: &Options) -> Outcome {
    let module = options.load(&options.path)?;
    if module.is_plain() || (module.is_empty() && holds_no_module(&options.path)) {
        return Err(no_module(&options.path).help("name a module's folder").into());
    }
    let mut session = options.session(&module)?;
    let mut listed = session.resources()?;
    options.report_run(&listed.warnings, &[]);
    // A plan has no entry for what it only reads.
    listed.instances.retain(|instance| instance.kind == SchemaKind::Resource);
    let limits = options.engine.limits();
    write_out(match flags.json {
        true => limits.print(|out| json::write(&listed, options.shows_sensitive, out))?,
        false => limits.print(|out| text::write(&listed, options.shows_sensitive, out))?,
    })?;
    if !flags.json {
        say(text::summary(&listed));
    }
    abandon((module, session, listed));
    Ok(())
}
