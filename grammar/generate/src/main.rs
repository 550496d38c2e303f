//! Writes `grammar/generated/` from the grammar and the tokens, so that hclx's users need not build the
//! generators. With `--check` it writes nothing, and fails if a file is out of date.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

use quote::{ToTokens, quote};
use sha2::{Digest, Sha256};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let is_check = std::env::args().any(|argument| argument == "--check");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let parser = parser(&folder.join("hcl.lalrpop"))?;
    let lexers = lexers(&folder.join("tokens.rs"))?;
    for (source, target, code) in [("hcl.lalrpop", "parser.rs", parser), ("tokens.rs", "tokens.rs", lexers)] {
        // The test suite verifies this sum, which takes no generator.
        let sum = Sha256::digest(fs::read_to_string(folder.join(source))? + &code);
        let sum: String = sum.iter().map(|byte| format!("{byte:02x}")).collect();
        let text = format!("// @generated from {source} by grammar/generate. Do not edit. {sum}\n{code}");
        let path = folder.join("generated").join(target);
        if !is_check {
            fs::write(path, text)?;
        } else if fs::read_to_string(path)? != text {
            return Err(format!("grammar/generated/{target} is out of date: run this without --check").into());
        }
    }
    Ok(())
}

fn parser(grammar: &Path) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let copy = scratch.path().join("hcl.lalrpop");
    fs::copy(grammar, &copy)?;
    lalrpop::Configuration::new().log_quiet().process_file(&copy)?;
    Ok(fs::read_to_string(copy.with_extension("rs"))?)
}

/// The file with `#[derive(Logos)]` expanded on each of its enums.
fn lexers(tokens: &Path) -> Result<String> {
    let expand = |item: &syn::Item| match item {
        syn::Item::Enum(tokens) => {
            let plain = logos_codegen::strip_attributes(tokens.to_token_stream());
            let lexer = logos_codegen::generate(tokens.to_token_stream());
            quote!(#plain #lexer)
        }
        other => other.to_token_stream(),
    };
    let items = syn::parse_file(&fs::read_to_string(tokens)?)?.items;
    let items = items.iter().map(expand);
    let scratch = tempfile::NamedTempFile::new()?;
    fs::write(&scratch, quote!(#(#items)*).to_string())?;
    if !Command::new("rustfmt").arg("--edition=2024").arg(scratch.path()).status()?.success() {
        return Err("rustfmt failed".into());
    }
    Ok(fs::read_to_string(scratch)?)
}
