//! Times hclx beside the cel, hcl-rs, rhai and zen-expression crates, after checking that all agree.
//!
//! ```text
//! cargo run --release --manifest-path benches/peers/Cargo.toml -- rules [WORD]
//! cargo run --release --manifest-path benches/peers/Cargo.toml -- fresh
//! cargo run --release --manifest-path benches/peers/Cargo.toml -- parse FOLDER_OF_MODULES
//! ```
//!
//! `WORD` picks the rules whose names contain it.

mod comparison;
mod data;
mod engines;
mod fresh_rules;
mod parsing;
mod rules;
mod timing;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["rules"] => comparison::run(rules::compare, ""),
        ["rules", word] => comparison::run(rules::compare, word),
        ["fresh"] => comparison::run(fresh_rules::compare, ""),
        ["parse", folder] => parsing::compare(folder.as_ref()),
        _ => Err("the arguments are `rules [WORD]`, `fresh` or `parse FOLDER`".into()),
    }
}
