//! Writes hovers and documentation so that text from users and providers is never read as markup.

use gen_lsp_types::{MarkupContent, MarkupKind};
use hclx::ide::Documentation;

/// Paragraphs in Markdown, or in plain text for a client that has no Markdown.
pub(super) struct Page {
    is_markdown: bool,
    paragraphs: Vec<String>,
}

impl Page {
    pub fn new(is_markdown: bool) -> Self {
        Self { is_markdown, paragraphs: Vec::new() }
    }

    /// Adds a block of HCL. Its fence is longer than any run of backticks in it.
    pub fn code(mut self, code: &str) -> Self {
        let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        if !code.is_empty() {
            self.paragraphs.push(if self.is_markdown {
                format!("{fence}hcl\n{code}\n{fence}")
            } else {
                code.into()
            });
        }
        self
    }

    pub fn text(mut self, text: &str) -> Self {
        let lines = text.trim().split(['\n', '\r']).map(|line| escape(line.trim()));
        if !text.trim().is_empty() {
            self.paragraphs.push(if self.is_markdown {
                Vec::from_iter(lines).join("\n")
            } else {
                text.trim().into()
            });
        }
        self
    }

    pub fn documentation(mut self, documentation: &Documentation) -> Self {
        if documentation.is_markdown {
            self.paragraphs.push(documentation.text.clone());
        } else {
            self = self.text(&documentation.text);
        }
        self.code(&documentation.example)
    }

    pub fn finish(self) -> Option<MarkupContent> {
        let kind = if self.is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        (!self.paragraphs.is_empty()).then(|| MarkupContent { kind, value: self.paragraphs.join("\n\n") })
    }
}

/// Escapes only what can start markup, since some editors show the backslashes.
fn escape(line: &str) -> String {
    let marker = line.find(|character: char| !character.is_ascii_digit());
    let mut escaped = String::with_capacity(line.len());
    for (at, character) in line.char_indices() {
        let is_in_word = line[..at].ends_with(char::is_alphanumeric)
            && line[at + character.len_utf8()..].starts_with(char::is_alphanumeric);
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '&' | '~' | '|' | '$' => true,
            '_' => !is_in_word,
            '#' | '-' | '+' | '=' | '.' | ')' | ':' => Some(at) == marker,
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([character]));
    }
    escaped
}
