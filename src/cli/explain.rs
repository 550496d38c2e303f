//! `hclx explain`: a code's section of the manual.

use hclx::Code;

use super::{Outcome, write_out};

const MANUAL: &str = include_str!("../../docs/diagnostics.md");
const FENCE: &str = "```";

pub(super) fn run(name: Option<&str>) -> Outcome {
    let Some(name) = name else {
        let width = Code::ALL.iter().map(|code| code.name().len()).max().unwrap_or_default();
        let line = |code: &Code| format!("{:width$}  {}\n", code.name(), code.description());
        return write_out(String::from_iter(Code::ALL.iter().map(line)));
    };
    let code: Code = name.parse()?;
    write_out(format!("{code}\n\n{}", as_text(code)))
}

pub(super) fn as_markdown(code: Code) -> &'static str {
    let section = MANUAL.split_once(&format!("### `{code}`")).map_or("", |(_, rest)| rest);
    let end = ["\n### `", "\n## "].iter().filter_map(|heading| section.find(heading)).min();
    section[..end.unwrap_or(section.len())].trim()
}

/// The section with its examples indented, and each example file under its name.
pub(super) fn as_text(code: Code) -> String {
    let (mut text, mut is_example) = (String::new(), false);
    for line in as_markdown(code).lines() {
        is_example ^= line.starts_with(FENCE);
        match line.strip_prefix(FENCE) {
            Some(info) => text.extend(info.split_once("file=").map(|(_, name)| format!("    # {name}\n"))),
            None => text.extend([if is_example && !line.is_empty() { "    " } else { "" }, line, "\n"]),
        }
    }
    text
}
