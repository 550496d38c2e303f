//! Converts between byte offsets and the protocol's lines and characters.

use gen_lsp_types::{Position, PositionEncodingKind, Range};
use hclx::Span;

/// The unit in which the client counts the characters of a line.
#[derive(Clone, Copy, Default)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    /// The first of the client's encodings that is known here. Every client supports UTF-16.
    pub fn negotiate(offered: &[PositionEncodingKind]) -> Self {
        let known = [Self::Utf8, Self::Utf16, Self::Utf32];
        offered.iter().find_map(|kind| known.into_iter().find(|own| own.kind() == *kind)).unwrap_or_default()
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    pub fn width(self, text: &str) -> u32 {
        (match self {
            Self::Utf8 => text.len(),
            _ if text.is_ascii() => text.len(),
            Self::Utf16 => text.encode_utf16().count(),
            Self::Utf32 => text.chars().count(),
        }) as u32
    }
}

/// The lines of a text as the client has it. A line ends with `\n`, `\r\n` or `\r`.
pub(super) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    encoding: Encoding,
    /// The length of a byte order mark. The client counts it, and the library's offsets do not.
    skipped: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, encoding: Encoding) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let starts = std::iter::once(0).chain(ends.map(|at| at + 1)).collect();
        Self { text, starts, encoding, skipped: text.len() - text.trim_start_matches('\u{feff}').len() }
    }

    /// The offset in the client's text. A position past the end of its line means that end.
    pub fn raw_offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.starts.get(line as usize) else { return self.text.len() };
        let end = self.starts.get(line as usize + 1).copied().unwrap_or(self.text.len());
        let (line, mut width) = (self.text[start..end].trim_end_matches(['\r', '\n']), 0);
        let reached = line.char_indices().find(|(_, next)| {
            width += self.encoding.width(next.encode_utf8(&mut [0; 4]));
            width > character
        });
        start + reached.map_or(line.len(), |(at, _)| at)
    }

    pub fn offset(&self, position: Position) -> usize {
        self.raw_offset(position).saturating_sub(self.skipped)
    }

    pub fn span(&self, range: Range) -> Span {
        Span::new(self.offset(range.start), self.offset(range.end))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset + self.skipped);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = self.text[self.starts[line]..offset].trim_end_matches('\r');
        Position { line: line as u32, character: self.encoding.width(before) }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start as usize), end: self.position(span.end as usize) }
    }
}
