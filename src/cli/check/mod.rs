//! `hclx check`: from paths and configuration files to findings, a report and a verdict.

mod baseline;
mod config;
mod editor;
mod plugin_dirs;
mod policy;
mod targets;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use hclx::{Diagnostic, Engine, Module, Survey, Unchecked};

use super::arguments::Common;
use super::options::{EngineSettings, is_standard_input};
use super::parallel;
use super::report::{Report, Tally, counted};
use super::{Failure, Options, Outcome, abandon, say};
use baseline::Baseline;
pub use editor::EditorConfig;
use policy::Policy;
use targets::{Target, Targets};
pub(super) use targets::{holds_no_module, no_module};

#[derive(Args)]
pub struct Check {
    /// Modules' folders, files, or - for standard input
    #[arg(default_value = ".", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Check every module below each PATH, except in .terraform and what git ignores
    #[arg(short, long)]
    recursive: bool,
    /// Leave out the folders and files that match, written as in .gitignore
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<config::Pattern>,
    /// Also report the risks that get the benefit of the doubt
    #[arg(long)]
    strict: bool,
    /// Exit with status 1 for warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// How to write the findings. All but text go to standard output
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Accept the findings that FILE lists, and report only new ones
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write the present findings to FILE, to accept them from now on
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Short,
    Json,
    Sarif,
    Github,
}

pub(super) fn run(check: &Check, options: &Options) -> Outcome {
    let policy = Arc::new(Policy::new(&check.paths, &check.exclude, &options.engine));
    let targets = Targets::find(&check.paths, check.recursive, &policy);
    let (findings, unchecked) = check_all(&targets, check, &policy, options);
    let mut report = Report {
        findings: policy.apply(findings),
        checked: targets.summary(),
        unchecked,
        ..Report::default()
    };
    // Under a broken configuration the findings would be the wrong ones.
    if let errors @ [_, ..] = &policy.errors()[..] {
        report = Report { findings: errors.to_vec(), checked: "nothing".into(), ..Report::default() };
    } else if let Some(path) = &check.write_baseline {
        let findings = Vec::from_iter(report.findings.drain(..).flat_map(Diagnostic::into_occurrences));
        Baseline::write(path, &findings, &policy, |file| targets.covers(file))?;
        say(format_args!("Wrote {} to {}.\n", counted(findings.len(), "finding"), path.display()));
        report.accepted = findings.len();
    } else {
        baseline::accept(&mut report, check.baseline.as_deref(), &policy, |file| targets.covers(file));
    }
    let printed = report.print(if check.json { Format::Json } else { check.format }, options);
    let tally = Tally::of(&report.findings);
    abandon(report);
    // The verdict stands even if nobody reads the report.
    if tally.errors > 0 || (check.deny_warnings && tally.warnings > 0) {
        Err(Failure::Reported)
    } else {
        printed
    }
}

/// All findings in a fixed order, and what could not be checked.
fn check_all(
    targets: &Targets,
    check: &Check,
    policy: &Policy,
    options: &Options,
) -> (Vec<Diagnostic>, Vec<Unchecked>) {
    // The targets of one group share a survey, and so the work on the modules that they call.
    let mut groups = BTreeMap::<(EngineSettings, bool), Vec<&Target>>::new();
    for target in &targets.all {
        let config = policy.config(target.folder());
        let settings =
            EngineSettings { is_strict: check.strict || config.engine.is_strict, ..config.engine.clone() };
        groups.entry((settings, config.finds_unused())).or_default().push(target);
    }
    if !policy.errors().is_empty() {
        return Default::default();
    }
    let (engines, surveys): (Vec<_>, Vec<_>) = groups
        .keys()
        .map(|(settings, finds_unused)| {
            let engine = options.engine_with(&check.common.setup, settings);
            let survey = engine.survey().finding_unused(*finds_unused);
            (engine, survey)
        })
        .unzip();
    let jobs = surveys
        .iter()
        .zip(groups.values())
        .flat_map(|(survey, group)| group.iter().map(move |&target| (survey, target)));
    let mut findings =
        parallel::map(&Vec::from_iter(jobs), |&(survey, target)| check_one(target, survey, options));
    findings.extend(surveys.iter().map(Survey::unused_ignores).chain([targets.faults.clone()]));
    for found in &mut findings {
        found.retain(|finding| !surveys.iter().any(|survey| survey.is_moot(finding)));
    }
    let unchecked = Unchecked::merged(surveys.iter().flat_map(Survey::unchecked));
    engines.iter().for_each(Engine::stop_plugins);
    abandon((surveys, engines));
    (Survey::merge(findings), unchecked)
}

fn check_one(target: &Target, survey: &Survey, options: &Options) -> Vec<Diagnostic> {
    match target {
        Target::File(path) if is_standard_input(path) => {
            let check = |file: Module| [file.check(), file.check_inputs(&options.inputs)].concat();
            options.load(path).map_or_else(Vec::from_iter, check)
        }
        Target::Module(path) | Target::File(path) => survey.check(path, &options.inputs),
        Target::Syntax(path) => survey.check_syntax(path),
    }
}
