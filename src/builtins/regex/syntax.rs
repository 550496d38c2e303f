//! Translates RE2 syntax into the tree that the regex engine compiles.
//!
//! The engine's own syntax is close, but takes other things as literal and refuses other things.

use regex_syntax::hir::{Capture, Class, ClassUnicode, Hir, Look, Repetition};

use super::class;
use super::reader::Reader;
use crate::diagnostic::Fault;
use crate::function::Context;
use crate::text::Str;

/// The most copies that counts such as `{3}` may ask for. Nested ones multiply.
const MOST_COPIES: u32 = 1000;

/// The engine compiles by recursion.
const MOST_DEPTH: usize = 250;

/// The text that a pattern is going to search.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alphabet {
    /// Classes lose all other characters, which makes them far quicker to compile.
    Ascii,
    Unicode,
}

pub(super) struct Translation {
    pub hir: Hir,
    /// The name of each capturing group, in order. It is empty for a group that has none.
    pub groups: Vec<Str>,
    /// The number of characters and classes, with every count written out.
    pub size: usize,
}

pub(super) fn translate(pattern: &str, alphabet: Alphabet, context: &Context) -> Result<Translation, Fault> {
    let mut translator = Translator { reader: Reader::new(pattern, context), alphabet, groups: Vec::new() };
    let Piece { hir, size, .. } = translator.alternatives(Flags::default(), 0)?;
    if translator.reader.cursor.eat(")") {
        return Err(translator.reader.invalid("this `)` closes no group"));
    }
    Ok(Translation { hir, groups: translator.groups, size })
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    multi_line: bool,
    dot_takes_newline: bool,
    swaps_greed: bool,
}

/// A translated part of the pattern, with the measures that are limited.
struct Piece {
    hir: Hir,
    size: usize,
    copies: u32,
    depth: usize,
}

impl From<Hir> for Piece {
    fn from(hir: Hir) -> Self {
        Self { hir, size: 1, copies: 1, depth: 0 }
    }
}

impl Piece {
    fn combine(pieces: Vec<Piece>, combine: fn(Vec<Hir>) -> Hir) -> Self {
        Self {
            size: pieces.iter().map(|piece| piece.size).sum(),
            copies: pieces.iter().map(|piece| piece.copies).max().unwrap_or(1),
            depth: pieces.iter().map(|piece| piece.depth).max().unwrap_or(0),
            hir: combine(pieces.into_iter().map(|piece| piece.hir).collect()),
        }
    }

    fn repeated(self, min: u32, max: Option<u32>, greedy: bool) -> Self {
        let times = max.unwrap_or(min.max(1));
        Self {
            hir: Hir::repetition(Repetition { min, max, greedy, sub: Box::new(self.hir) }),
            size: self.size.saturating_mul(times as usize),
            copies: self.copies.saturating_mul(times).max(1),
            depth: self.depth + 1,
        }
    }

    fn captured(self, index: usize) -> Self {
        let hir = Hir::capture(Capture { index: index as u32, name: None, sub: Box::new(self.hir) });
        Self { hir, depth: self.depth + 1, ..self }
    }
}

struct Translator<'a> {
    reader: Reader<'a>,
    alphabet: Alphabet,
    groups: Vec<Str>,
}

impl Translator<'_> {
    /// Reads up to a `)` or the end. Flags that are set on the way last that long.
    fn alternatives(&mut self, mut flags: Flags, depth: usize) -> Result<Piece, Fault> {
        self.check_depth(depth)?;
        let mut alternatives = vec![self.sequence(&mut flags, depth)?];
        while self.reader.cursor.eat("|") {
            alternatives.push(self.sequence(&mut flags, depth)?);
        }
        Ok(Piece::combine(alternatives, Hir::alternation))
    }

    fn sequence(&mut self, flags: &mut Flags, depth: usize) -> Result<Piece, Fault> {
        let mut pieces = Vec::new();
        while self.reader.cursor.peek().is_some_and(|c| c != '|' && c != ')') {
            if let Some(counts) = self.reader.counts() {
                let repeated = self.repetition(pieces.pop(), counts, *flags)?;
                pieces.push(repeated);
            } else if self.reader.cursor.eat("(") {
                pieces.extend(self.group(flags, depth)?);
            } else if self.reader.cursor.eat(r"\Q") {
                for c in self.reader.quoted_text().chars() {
                    pieces.push(self.literal(c.into(), *flags)?.into());
                }
            } else {
                pieces.push(self.atom(*flags)?.into());
            }
        }
        Ok(Piece::combine(pieces, Hir::concat))
    }

    fn repetition(
        &mut self,
        operand: Option<Piece>,
        (min, max): (u32, Option<u32>),
        flags: Flags,
    ) -> Result<Piece, Fault> {
        let operand = operand.ok_or_else(|| self.reader.invalid("there is nothing to repeat"))?;
        if max.is_some_and(|max| max < min) {
            return Err(self.reader.invalid("the counts are in the wrong order"));
        }
        let greedy = self.reader.cursor.eat("?") == flags.swaps_greed;
        let piece = operand.repeated(min, max, greedy);
        if piece.copies > MOST_COPIES {
            return Err(self
                .reader
                .invalid("counts may ask for at most 1000 copies, nested ones multiplied"));
        }
        if self.reader.counts().is_some() {
            return Err(self.reader.invalid("a repetition needs parentheses to be repeated again"));
        }
        self.check_depth(piece.depth).map(|()| piece)
    }

    fn check_depth(&self, depth: usize) -> Result<(), Fault> {
        if depth > MOST_DEPTH { Err(self.reader.invalid("it nests too deeply")) } else { Ok(()) }
    }

    /// Reads what follows a `(`. That gives nothing if it only sets flags.
    fn group(&mut self, flags: &mut Flags, depth: usize) -> Result<Option<Piece>, Fault> {
        let mut inner = *flags;
        let name = if self.reader.cursor.eat("?P<") || self.reader.cursor.eat("?<") {
            Some(self.reader.group_name()?)
        } else if self.reader.cursor.eat("?") {
            self.change_flags(&mut inner)?;
            if self.reader.cursor.eat(")") {
                *flags = inner;
                return Ok(None);
            }
            self.reader.cursor.eat(":");
            None
        } else {
            Some("")
        };
        self.groups.extend(name.map(Str::normal));
        let index = self.groups.len();
        let piece = self.alternatives(inner, depth + 1)?;
        if !self.reader.cursor.eat(")") {
            return Err(self.reader.invalid("a group is not closed"));
        }
        Ok(Some(if name.is_some() { piece.captured(index) } else { piece }))
    }

    /// Reads flags such as `i-s`, up to a `:` or a `)`.
    fn change_flags(&mut self, flags: &mut Flags) -> Result<(), Fault> {
        let mut is_on = true;
        while !matches!(self.reader.cursor.peek(), Some(':' | ')')) {
            match self.reader.cursor.next() {
                Some('i') => flags.ignores_case = is_on,
                Some('m') => flags.multi_line = is_on,
                Some('s') => flags.dot_takes_newline = is_on,
                Some('U') => flags.swaps_greed = is_on,
                Some('-') if is_on && !matches!(self.reader.cursor.peek(), Some(':' | ')')) => is_on = false,
                Some('=' | '!') => return Err(self.reader.invalid("looking ahead is not supported")),
                _ => return Err(self.reader.invalid("the flags are `i`, `m`, `s` and `U`")),
            }
        }
        Ok(())
    }

    fn atom(&mut self, flags: Flags) -> Result<Hir, Fault> {
        let by_line = |line, text| if flags.multi_line { line } else { text };
        let anchors = [
            ("^", by_line(Look::StartLF, Look::Start)),
            ("$", by_line(Look::EndLF, Look::End)),
            (r"\A", Look::Start),
            (r"\z", Look::End),
            (r"\b", Look::WordAscii),
            (r"\B", Look::WordAsciiNegate),
        ];
        if let Some((_, look)) = anchors.into_iter().find(|(text, _)| self.reader.cursor.eat(text)) {
            return Ok(Hir::look(look));
        }
        let class = if self.reader.cursor.eat(".") {
            class::dot(flags.dot_takes_newline)
        } else if self.reader.cursor.eat("[") {
            self.reader.bracketed_class(flags.ignores_case)?
        } else if let Some(class) = self.reader.escaped_class(flags.ignores_case)? {
            class
        } else {
            let code = self.reader.character()?;
            return self.literal(code, flags);
        };
        self.class(class)
    }

    fn literal(&mut self, code: u32, flags: Flags) -> Result<Hir, Fault> {
        let class = self.reader.adjusted(class::span(code, code), flags.ignores_case, false)?;
        self.class(class)
    }

    fn class(&mut self, mut class: ClassUnicode) -> Result<Hir, Fault> {
        if self.alphabet == Alphabet::Ascii && !class.is_ascii() {
            class.intersect(&class::span(0, 0x7f));
        }
        self.reader.account_for(size_of::<Piece>() * 4 + size_of_val(class.ranges()))?;
        Ok(Hir::class(Class::Unicode(class)))
    }
}
