//! Times hclx beside the hcl-rs and cel crates, after checking that all give the same results.
//!
//! ```text
//! cargo run --release --manifest-path benches/peers/Cargo.toml -- FOLDER_OF_MODULES
//! ```

mod expressions;
mod parsing;
mod table;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let folder = std::env::args_os().nth(1).ok_or("name a folder that holds Terraform modules")?;
    table::print_heading();
    expressions::compare()?;
    parsing::compare(folder.as_ref())
}
