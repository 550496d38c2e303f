//! Names a finding by the blocks around it, so that the name stays the same when lines move.

use std::fmt::Write;

use hclx::syntax::{self, Block, Body, Name, TokenKind};
use hclx::{Diagnostic, Limits, Source, Span};
use sha2::{Digest, Sha256};

/// A larger file holds data, and is not worth parsing again.
const LARGEST_FILE: usize = 4 << 20;

/// Parses the files that findings lie in. Findings come ordered by file, so it keeps only the latest.
pub(in crate::cli) struct Outlines<'a> {
    limits: &'a Limits,
    latest: Option<(Source, Body)>,
}

impl<'a> Outlines<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        Self { limits, latest: None }
    }

    /// The blocks and the attribute around a finding, such as `resource.aws_vpc.main.tags`.
    pub fn item(&mut self, finding: &Diagnostic) -> String {
        let Some((mut body, at)) = self.body_of(finding) else { return String::new() };
        let mut names = Vec::new();
        while let Some(block) = block_at(body, at) {
            names.extend([&block.kind].into_iter().chain(&block.labels));
            body = &block.body;
        }
        let before = body.attributes.partition_point(|attribute| attribute.name.span.start <= at);
        let attribute = body.attributes[..before].last().filter(|attribute| at <= attribute.value.span.end);
        names.extend(attribute.map(|attribute| &attribute.name));
        Vec::from_iter(names.into_iter().map(|name| shown_name(finding, name))).join(".")
    }

    /// The header of the top-level block around a finding, such as `resource "aws_vpc" "main"`.
    pub fn context(&mut self, finding: &Diagnostic) -> Option<String> {
        let block = self.body_of(finding).and_then(|(body, at)| block_at(body, at))?;
        let labels =
            block.labels.iter().map(|label| format!(" {}", syntax::quote(shown_name(finding, label))));
        Some([shown_name(finding, &block.kind).to_owned()].into_iter().chain(labels).collect())
    }

    /// A digest of the code, the item, the words at fault and the names that the detail gives.
    ///
    /// Layout, punctuation, comments and the wording of messages have no part in it, and nor have secrets.
    pub fn fingerprint(&mut self, finding: &Diagnostic) -> String {
        let mut digest = Sha256::new();
        let mut add = |part: &str| digest.update([part.as_bytes(), b"\0"].concat());
        add(finding.code().name());
        add(&self.item(finding));
        let text = finding.location().map_or("", |at| finding.shown(&at.source).slice(at.span));
        let tokens = syntax::tokens(text).filter(|(kind, _)| *kind != TokenKind::Comment);
        let pieces = tokens
            .filter_map(|(_, span)| text.get(span.range()))
            .chain(finding.detail().split('`').skip(1).step_by(2));
        pieces
            .flat_map(|piece| piece.split(|c: char| !c.is_alphanumeric() && c != '_'))
            .filter(|word| !word.is_empty())
            .for_each(add);
        digest.finalize()[..8].iter().fold(String::new(), |mut hex, byte| {
            _ = write!(hex, "{byte:02x}");
            hex
        })
    }

    fn body_of(&mut self, finding: &Diagnostic) -> Option<(&Body, u32)> {
        let location = finding.location().filter(|at| at.source.text().len() <= LARGEST_FILE)?;
        self.latest.take_if(|(source, _)| *source != location.source);
        let parse = || (location.source.clone(), syntax::parse_body(&location.source, self.limits).0);
        Some((&self.latest.get_or_insert_with(parse).1, location.span.start))
    }
}

fn block_at(body: &Body, at: u32) -> Option<&Block> {
    let before = body.blocks.partition_point(|block| block.span.start <= at);
    body.blocks[..before].last().filter(|block| at < block.span.end)
}

/// In a damaged file, a secret can be taken for a name.
fn shown_name<'a>(finding: &Diagnostic, name: &'a Name) -> &'a str {
    let is_hidden = |source, span: Span| finding.shown(source).slice(span) != source.slice(span);
    if finding.location().is_some_and(|at| is_hidden(&at.source, name.span)) { "*" } else { &name.text }
}
