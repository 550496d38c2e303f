use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use unicode_segmentation::UnicodeSegmentation;

use super::{Code, Diagnostic, Fault, Limits};

/// On a longer line, columns are counted from checkpoints.
const LONG_LINE: usize = 4096;
const CHECKPOINT_GAP: usize = 128;

/// A named text: a file, or an expression given on its own. Cloning is cheap.
#[derive(Clone)]
pub struct Source(Arc<Text>);

struct Text {
    name: ecow::EcoString,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// The offset of every [`CHECKPOINT_GAP`]th character.
    checkpoints: OnceLock<Vec<usize>>,
}

impl Source {
    /// A source whose diagnostics carry `name`.
    pub fn new(name: impl AsRef<str>, text: impl Into<String>) -> Self {
        Self(Arc::new(Text {
            name: name.as_ref().into(),
            text: text.into(),
            line_starts: OnceLock::new(),
            checkpoints: OnceLock::new(),
        }))
    }

    /// Reads UTF-8, or UTF-16 that starts with a byte order mark. The mark is dropped.
    pub fn decode(name: impl AsRef<str>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::decode_owned(name, bytes.to_vec())
    }

    /// The same, without a copy of a large file.
    pub(crate) fn decode_owned(name: impl AsRef<str>, bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        let (text, malformed) = match String::from_utf8(bytes) {
            Ok(mut text) => {
                text.drain(..if text.starts_with('\u{feff}') { 3 } else { 0 });
                (text, false)
            }
            Err(error) => decode_marked(error.as_bytes()),
        };
        let source = Self::new(name, text);
        // UTF-16 without its mark is often valid UTF-8, with a zero beside each ASCII character.
        let problem = if source.text().bytes().take(2).any(|byte| byte == 0) {
            "looks like UTF-16 without a byte order mark, or like UTF-32".to_owned()
        } else if malformed {
            let offset = source.text().find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            format!("has invalid bytes on line {}", source.position(offset).line)
        } else {
            return Ok(source);
        };
        // No snippet: the file was never parsed, so nothing says which of its lines are secret.
        Err(Fault::new(Code::Encoding, "the file's encoding is not UTF-8")
            .detail(format_args!("{} {problem}", source.name()))
            .help("save the file as UTF-8")
            .nowhere())
    }

    /// Reads a stream to its end as [`Source::decode`] does, unless it is past the source size limit.
    pub fn read(name: &str, stream: impl Read, limits: &Limits) -> Result<Self, Diagnostic> {
        Self::decode_owned(name, limits.read(Ok(stream), name.as_ref()).map_err(Fault::nowhere)?)
    }

    /// The file's name, as diagnostics show it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The text that `span` covers, or nothing if the span is not one of this source.
    pub fn slice(&self, span: Span) -> &str {
        self.text().get(span.range()).unwrap_or_default()
    }

    /// The place that `span` covers in this source.
    pub fn at(&self, span: Span) -> Location {
        Location { source: self.clone(), span }
    }

    /// The span of the whole text.
    pub(crate) fn span(&self) -> Span {
        Span::new(0, self.text().len())
    }

    /// The line and column of a byte offset.
    pub fn position(&self, byte: usize) -> Position {
        let line = self.line_index(byte);
        let start = self.line_range(line).start;
        let width = match self.text().get(start..byte).unwrap_or_default() {
            before if before.len() > LONG_LINE => {
                self.characters_before(byte) - self.characters_before(start)
            }
            before if before.is_ascii() => before.len(),
            before => before.graphemes(true).count(),
        };
        Position { line: line + 1, column: width + 1, byte }
    }

    /// Counts from the nearest checkpoint, so that many places on one minified line are each quick to find.
    fn characters_before(&self, byte: usize) -> usize {
        let starts =
            || self.text().grapheme_indices(true).step_by(CHECKPOINT_GAP).map(|(at, _)| at).collect();
        let checkpoints: &Vec<usize> = self.0.checkpoints.get_or_init(starts);
        let passed = checkpoints.partition_point(|&at| at <= byte) - 1;
        passed * CHECKPOINT_GAP + self.text()[checkpoints[passed]..byte].graphemes(true).count()
    }

    /// The line, counted from 0, that holds a byte offset.
    pub(crate) fn line_index(&self, byte: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= byte) - 1
    }

    /// The bytes of a line counted from 0, with its line ending.
    pub(crate) fn line_range(&self, line: usize) -> Range<usize> {
        let start_of = |line| self.line_starts().get(line).copied().unwrap_or(self.text().len());
        start_of(line)..start_of(line + 1)
    }

    fn line_starts(&self) -> &[usize] {
        self.0.line_starts.get_or_init(|| {
            let after_newlines = memchr::memchr_iter(b'\n', self.text().as_bytes()).map(|at| at + 1);
            std::iter::once(0).chain(after_newlines).collect()
        })
    }
}

/// A source named `<input>`.
impl<T: AsRef<str> + ?Sized> From<&T> for Source {
    fn from(text: &T) -> Self {
        text.as_ref().to_owned().into()
    }
}

/// A source named `<input>`.
impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::new("<input>", text)
    }
}

impl From<&Source> for Source {
    fn from(source: &Source) -> Self {
        source.clone()
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.name() == other.name() && self.text() == other.text())
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}

/// The text of bytes that are not UTF-8, and whether any of them had to be replaced.
fn decode_marked(bytes: &[u8]) -> (String, bool) {
    let (units, read): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, units @ ..] => (units, u16::from_le_bytes),
        [0xfe, 0xff, units @ ..] => (units, u16::from_be_bytes),
        _ => return (String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned(), true),
    };
    let (pairs, odd_byte) = units.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(read).collect();
    match String::from_utf16(&units) {
        Ok(text) if odd_byte.is_empty() => (text, false),
        _ => (String::from_utf16_lossy(&units) + "\u{fffd}", true),
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

impl Span {
    /// The span between two byte offsets.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The span from the start of this one to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// Whether all of `inner` lies in it.
    pub(crate) fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    /// The span as a range that indexes the source's text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A span together with its source.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    /// The text that the span lies in.
    pub source: Source,
    /// The bytes that are meant.
    pub span: Span,
}

impl Location {
    /// Where the span starts.
    pub fn start(&self) -> Position {
        self.source.position(self.span.start as usize)
    }

    /// Where the span ends.
    pub fn end(&self) -> Position {
        self.source.position(self.span.end as usize)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column, .. } = self.start();
        write!(f, "{}:{line}:{column}", self.source.name())
    }
}

/// One point in a [`Source`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line, counted from 1.
    pub line: usize,
    /// The column, counted from 1 in characters as a reader sees them.
    pub column: usize,
    /// The offset in bytes, counted from 0.
    pub byte: usize,
}
