//! Runs rules in every crate, and prints a row for each rule and kind of input.

use serde_json::Value as Json;

use crate::Outcome;
use crate::data::Input;
use crate::engines::{self, Contender};
use crate::timing::{best_times, show_time};

const PEERS: [&str; 4] = ["cel", "hcl-rs", "rhai", "zen-expression"];
const INPUT_KINDS: [&str; 3] = ["prepared", "JSON", "struct"];

/// One rule in each language. A peer that cannot express it has an empty text.
pub struct Rule {
    pub name: &'static str,
    pub hcl: &'static str,
    pub cel: &'static str,
    pub rhai: &'static str,
    pub zen: &'static str,
}

pub struct Table<'a> {
    word: &'a str,
    /// For each row: how many times faster hclx is than the fastest peer, and the row's name.
    ratios: Vec<(f64, String)>,
}

pub fn run(rules: fn(&mut Table) -> Outcome, word: &str) -> Outcome {
    println!("| rule | input | {} | hclx | against the fastest peer |", PEERS.join(" | "));
    println!("{}|", "| --- ".repeat(PEERS.len() + 4));
    let mut table = Table { word, ratios: Vec::new() };
    rules(&mut table)?;
    table.ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (least, worst) = table.ratios.first().ok_or("no such rule")?;
    let median = table.ratios[(table.ratios.len() - 1) / 2].0;
    let mean = table.ratios.iter().map(|(ratio, _)| ratio.ln()).sum::<f64>() / table.ratios.len() as f64;
    println!("\nThe geometric mean is {:.1}x, and the median {median:.1}x.", mean.exp());
    println!("The worst row is {least:.1}x ({worst}).");
    Ok(())
}

impl Table<'_> {
    pub fn compare(&mut self, input: &impl Input, rule: Rule) -> Outcome {
        if !rule.name.contains(self.word) {
            return Ok(());
        }
        let json = serde_json::to_value(input)?;
        let mut ours = engines::hclx(rule.hcl, input, &json)?;
        let mut peers = [
            engines::cel(rule.cel, input, &json)?,
            engines::hcl_rs(rule.hcl, input, &json)?,
            engines::rhai(rule.rhai, input, &json)?,
            engines::zen(rule.zen, input, &json)?,
        ];
        let expected = ours[0].result.clone();
        for kind in INPUT_KINDS {
            let mut batches = Vec::new();
            let mut columns = Vec::new();
            for (column, contenders) in peers.iter_mut().chain([&mut ours]).enumerate() {
                if !contenders.is_empty() {
                    let Contender { result, batch } = contenders.remove(0);
                    assert!(agree(&result, &expected), "{}, column {column}: {result} {expected}", rule.name);
                    batches.push(batch);
                    columns.push(column);
                }
            }
            let times = best_times(batches);
            let (our_time, peer_times) = times.split_last().expect("hclx always runs");
            let ratio = peer_times.iter().copied().fold(f64::INFINITY, f64::min) / our_time;
            let mut cells = vec![String::new(); PEERS.len() + 1];
            for (column, time) in columns.into_iter().zip(&times) {
                cells[column] = show_time(*time);
            }
            println!("| {} | {kind} | {} | {ratio:.1}x |", rule.name, cells.join(" | "));
            self.ratios.push((ratio, format!("{}, {kind}", rule.name)));
        }
        Ok(())
    }
}

/// The crates compute with floats or decimals of different widths, so numbers need only be close.
fn agree(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree(a, b)),
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| agree(a, b)))
        }
        _ => a.as_f64().zip(b.as_f64()).map_or(a == b, |(a, b)| (a - b).abs() <= 1e-9 * a.abs()),
    }
}
