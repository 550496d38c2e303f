//! The text that is parsed, and where it lies in its source.

use super::lexer::{Context, Lexer};
use super::token::Token;
use crate::diagnostic::{Code, Diagnostic, Fault, Limit, Limits, Location, Source, Span};

/// What one token is counted as against the memory limit, for its share of the tree.
const BYTES_PER_TOKEN: usize = 64;

/// A whole source, or the value of a JSON string in one.
///
/// The lexer counts in `text`. Every span that leaves it is [placed](Input::place) in the source.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub source: &'a Source,
    pub text: &'a str,
    /// Where each stretch of `text` starts in the source, such as after a JSON escape. A whole source has none.
    pub anchors: &'a [Anchor],
    pub limits: &'a Limits,
}

/// One point, as an offset in the text and in the source.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub text: u32,
    pub source: u32,
}

/// An anchor's offset to translate from, and the one to translate to.
type Direction = fn(&Anchor) -> (u32, u32);

impl<'a> Input<'a> {
    /// All of `source`, unless it is too large.
    pub fn whole(source: &'a Source, limits: &'a Limits) -> Result<Self, Diagnostic> {
        let source_size = limits.source_size.min(u32::MAX as usize);
        if source.text().len() > source_size {
            let fault = Limits { source_size, ..*limits }.exceeded(Limit::SourceSize);
            return Err(fault.note(format_args!("the file is {}", source.name())).nowhere());
        }
        Ok(Self { source, text: source.text(), anchors: &[], limits })
    }

    /// The most tokens whose tree fits the memory limit.
    pub fn max_tokens(&self) -> usize {
        self.limits.memory / BYTES_PER_TOKEN
    }

    /// Refuses a text with too many tokens before any of its tree is built. Only a long text is counted.
    pub fn within_memory(self, context: Context) -> Result<Self, Diagnostic> {
        let tokens =
            || Lexer::new(self.text, context, self.limits.nesting).take_while(|it| it.0 != Token::TooDeep);
        if self.text.len() > self.max_tokens() && tokens().nth(self.max_tokens()).is_some() {
            return Err(self.too_many_tokens());
        }
        Ok(self)
    }

    #[cold]
    pub fn too_many_tokens(&self) -> Diagnostic {
        let fault = self.limits.exceeded(Limit::Memory).reworded("the source takes too much memory");
        fault
            .note(format_args!("{} has more than {} tokens", self.source.name(), self.max_tokens()))
            .nowhere()
    }

    /// The span in the source for a span in the text.
    #[inline]
    pub fn place(&self, span: Span) -> Span {
        self.translate(span, |at| (at.text, at.source))
    }

    /// The span in the text for a span in the source.
    #[inline]
    pub fn unplace(&self, span: Span) -> Span {
        self.translate(span, |at| (at.source, at.text))
    }

    #[inline]
    fn translate(&self, Span { mut start, mut end }: Span, direction: Direction) -> Span {
        if !self.anchors.is_empty() {
            (start, end) = (self.translate_offset(start, direction), self.translate_offset(end, direction));
        }
        Span { start, end }
    }

    #[cold]
    fn translate_offset(&self, offset: u32, direction: Direction) -> u32 {
        let after = self.anchors.partition_point(|anchor| direction(anchor).0 <= offset);
        let (from, to) = direction(&self.anchors[after - 1]);
        to + (offset - from)
    }

    /// The location of a span in the text.
    pub fn locate(&self, span: Span) -> Location {
        self.source.at(self.place(span))
    }
}

/// The start of a syntax error.
pub(super) fn mistake(summary: &'static str) -> Fault {
    Fault::new(Code::Syntax, summary)
}

/// The length of the byte order mark that `text` may start with.
pub(super) fn bom_length(text: &str) -> usize {
    if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }
}
