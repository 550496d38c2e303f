//! The committed lexers and parser are those that their sources give.

use std::fs::read_to_string;

use crate::program::ROOT;

#[test]
fn generated_code_is_up_to_date_and_unedited() {
    for (source, target) in [("hcl.lalrpop", "parser.rs"), ("tokens.rs", "tokens.rs")] {
        let generated = read_to_string(format!("{ROOT}/grammar/generated/{target}")).unwrap();
        let (header, code) = generated.split_once('\n').unwrap();
        let both = read_to_string(format!("{ROOT}/grammar/{source}")).unwrap() + code;
        let sum = hclx::eval(&format!("sha256({})", hclx::syntax::quote(&both))).unwrap();
        assert!(
            header.ends_with(sum.as_str().unwrap()),
            "{target} is out of date: cargo run --manifest-path grammar/generate/Cargo.toml"
        );
    }
}
