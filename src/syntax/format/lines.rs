//! Indents lines and aligns their `=` signs and comments.
//!
//! One pass over the tokens writes a draft with single spaces, and measures each line. A second pads it.

use std::iter::repeat_n;

use super::spacing::{Kind, has_space};
use crate::syntax::input::bom_length;
use crate::syntax::lexer::{Context, Lexer};
use crate::syntax::token::{Lexeme, Token};
use crate::text::grapheme_count;

/// The memory that the table of lines may take, even if the limit on the result is lower.
const MOST_LINE_BYTES: usize = 256 << 20;

/// `text`, which must parse, with its white space set in order. `None` if that takes more than `room` bytes.
pub(crate) fn lay_out(text: &str, room: usize) -> Option<String> {
    let mut draft = Draft::new(text.len());
    let mut lexer = Lexer::new(text, Context::File, usize::MAX).with_comments();
    let mut done = bom_length(text);
    // The `?`s directly inside an index that still wait for their `:`, each as its depth.
    let mut conditionals = Vec::new();
    loop {
        let context = lexer.top().context;
        let Some(Lexeme(token, span)) = lexer.next() else { break };
        // The lexer hides most newlines, so they are all taken from between the tokens.
        if token == Token::Newline {
            continue;
        }
        let (gap, word) = (&text[done..span.start as usize], &text[span.range()]);
        draft.end_lines(gap);
        done = span.end as usize;
        if size_of_val(&draft.lines[..]) > room.max(MOST_LINE_BYTES) {
            return None;
        }
        match token {
            Token::Dot | Token::DotName => {
                draft.dot(!gap.is_empty() && continues_number(&text[span.start as usize + 1..]));
                if token == Token::DotName {
                    draft.push(Kind::of(Token::Name, &word[1..]), &word[1..]);
                }
            }
            Token::CloseBrace if context.is_sequence() => draft.push(Kind::SequenceEnd, word),
            Token::Question if context == Context::Index => {
                conditionals.push(lexer.depth());
                draft.push(Kind::Other(token), word);
            }
            Token::Colon if context == Context::Index => {
                let conditional = conditionals.pop_if(|depth| *depth == lexer.depth());
                draft.push(conditional.map_or(Kind::SliceColon, |_| Kind::Other(token)), word);
            }
            Token::Comment
                if !word.starts_with("/*") || text[done..].trim_matches([' ', '\t']).is_empty() =>
            {
                draft.last_comment(word)
            }
            _ => draft.push(Kind::of(token, word), word),
        }
    }
    draft.end_lines(&text[done..]);
    draft.end_line("");
    // Blanks at the very end belong to no line, and stay.
    let blanks = text[done..].len() - text[done..].trim_end_matches([' ', '\t']).len();
    draft.text.extend(repeat_n(' ', blanks));
    draft.padded(room)
}

/// Whether a number and a dot would read as one number with `rest` after them, as in `a.1 .2`.
fn continues_number(rest: &str) -> bool {
    let rest = rest.trim_ascii_start();
    let digits = rest.strip_prefix(['e', 'E']).map_or(rest, |rest| rest.strip_prefix('-').unwrap_or(rest));
    digits.starts_with(|c: char| c.is_ascii_digit())
}

struct Draft {
    text: String,
    lines: Vec<Line>,
    line: OpenLine,
    /// For each level of indentation, how many of the brackets that began it are still open.
    levels: Vec<isize>,
}

/// A heredoc's text counts as part of the line that opens it.
#[derive(Clone, Copy, Default)]
struct Line {
    start: usize,
    indent: usize,
    assign: Option<Cell>,
    comment: Option<Cell>,
}

/// The place of an `=` or a comment, which is aligned with those on the neighbouring lines.
#[derive(Clone, Copy)]
struct Cell {
    offset: usize,
    /// The width of what precedes it on its line, without the indentation.
    column: usize,
}

struct OpenLine {
    line: Line,
    width: usize,
    /// The last two tokens.
    recent: [Kind; 2],
    /// Opening brackets less closing ones: in all, before the first `=`, and before the first heredoc.
    brackets: isize,
    before_assign: isize,
    before_heredoc: Option<isize>,
}

impl OpenLine {
    fn at(start: usize) -> Self {
        let (line, recent) = (Line { start, ..Line::default() }, [Kind::LineStart; 2]);
        Self { line, width: 0, recent, brackets: 0, before_assign: 0, before_heredoc: None }
    }
}

impl Draft {
    fn new(capacity: usize) -> Self {
        let lines = Vec::with_capacity((capacity / 32).min(1 << 16));
        Self { text: String::with_capacity(capacity), lines, line: OpenLine::at(0), levels: Vec::new() }
    }

    #[inline]
    fn push(&mut self, kind: Kind, word: &str) {
        let [earlier, left] = self.line.recent;
        match kind {
            Kind::Other(Token::Assign) if left != Kind::LineStart && self.line.line.assign.is_none() => {
                (self.line.line.assign, self.line.before_assign) = (Some(self.cell()), self.line.brackets);
            }
            Kind::Other(Token::Heredoc) => _ = self.line.before_heredoc.get_or_insert(self.line.brackets),
            _ => {}
        }
        if has_space(earlier, left, kind) {
            self.write(" ");
        }
        self.write(word);
        self.line.recent = [left, kind];
        self.line.brackets += kind.bracket_change();
    }

    fn dot(&mut self, may_join_number: bool) {
        if may_join_number && self.line.recent[1] == Kind::Other(Token::Number) {
            self.write(" ");
        }
        self.push(Kind::Other(Token::Dot), ".");
    }

    /// Adds a comment that ends its line.
    fn last_comment(&mut self, comment: &str) {
        if self.line.recent[1] != Kind::LineStart {
            self.line.line.comment = Some(self.cell());
            self.text.push(' ');
        }
        self.text.push_str(comment);
    }

    fn cell(&self) -> Cell {
        Cell { offset: self.text.len(), column: self.line.width }
    }

    #[inline]
    fn write(&mut self, word: &str) {
        self.text.push_str(word);
        self.line.width += if word.len() == 1 { 1 } else { grapheme_count(word) };
    }

    /// Ends a line for each newline in the white space `gap`.
    #[inline]
    fn end_lines(&mut self, gap: &str) {
        for (at, _) in gap.bytes().enumerate().filter(|&(_, byte)| byte == b'\n') {
            self.end_line(if gap[..at].ends_with('\r') { "\r\n" } else { "\n" });
        }
    }

    fn end_line(&mut self, ending: &str) {
        let OpenLine { mut line, brackets, before_assign, before_heredoc, .. } = self.line;
        // A value that goes on in the next line is not aligned.
        line.assign = line.assign.filter(|_| brackets == before_assign);
        let change = before_heredoc.filter(|_| line.assign.is_none()).unwrap_or(brackets);
        self.close_brackets(-change);
        if self.text.len() > line.start {
            line.indent = 2 * self.levels.len();
        }
        self.levels.extend((change > 0).then_some(change));
        // A line that needs no padding matters only as the end of a run of aligned lines.
        let has_cell = |line: &Line| line.assign.is_some() || line.comment.is_some();
        if line.indent > 0 || has_cell(&line) || self.lines.last().is_some_and(has_cell) {
            self.lines.push(line);
        }
        self.text.push_str(ending);
        self.line = OpenLine::at(self.text.len());
    }

    fn close_brackets(&mut self, mut count: isize) {
        while count > 0
            && let Some(open) = self.levels.pop()
        {
            self.levels.extend((open > count).then_some(open - count));
            count -= open;
        }
    }

    fn padded(self, room: usize) -> Option<String> {
        let Self { text, lines, .. } = self;
        let assigns = alignment(lines.iter().map(|line| Some(line.indent + line.assign?.column)));
        let columns =
            lines.iter().zip(&assigns).map(|(line, pad)| Some(line.indent + pad + line.comment?.column));
        let comments = alignment(columns);
        let pads = lines.iter().zip(&assigns).zip(&comments).flat_map(|((line, &assign), &comment)| {
            let offset = |cell: Option<Cell>| cell.map_or(0, |cell| cell.offset);
            [(line.start, line.indent), (offset(line.assign), assign), (offset(line.comment), comment)]
        });
        let length = pads.clone().fold(text.len(), |length, (_, count)| length.saturating_add(count));
        let (mut result, mut done) = (String::with_capacity((length <= room).then_some(length)?), 0);
        for (offset, count) in pads.filter(|&(_, count)| count > 0) {
            result.push_str(&text[done..offset]);
            result.extend(repeat_n(' ', count));
            done = offset;
        }
        Some(result + &text[done..])
    }
}

/// The spaces that bring each line's cell to the rightmost column in its run of lines with such a cell.
fn alignment(columns: impl Iterator<Item = Option<usize>>) -> Vec<usize> {
    let columns: Vec<_> = columns.collect();
    let mut pads = Vec::with_capacity(columns.len());
    for run in columns.chunk_by(|above, below| above.is_some() == below.is_some()) {
        let rightmost = run.iter().flatten().max().unwrap_or(&0);
        pads.extend(run.iter().map(|column| column.map_or(0, |column| rightmost - column)));
    }
    pads
}
