//! The character classes of RE2 syntax.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

use super::reader::Reader;
use crate::diagnostic::Fault;

/// The characters with codes from `first` to `last`. Surrogates are none.
pub(super) fn span(first: u32, last: u32) -> ClassUnicode {
    let first = char::from_u32(first).unwrap_or('\u{e000}');
    let last = char::from_u32(last).unwrap_or('\u{d7ff}');
    ClassUnicode::new((first <= last).then(|| ClassUnicodeRange::new(first, last)))
}

pub(super) fn dot(takes_newline: bool) -> ClassUnicode {
    let mut class = ascii(if takes_newline { "" } else { "\n\n" });
    class.negate();
    class
}

/// The class whose ranges `bounds` lists as pairs of a first and a last character.
fn ascii(bounds: &str) -> ClassUnicode {
    let (pairs, _) = bounds.as_bytes().as_chunks();
    ClassUnicode::new(pairs.iter().map(|&[first, last]| ClassUnicodeRange::new(first.into(), last.into())))
}

fn posix(name: &str) -> Option<ClassUnicode> {
    Some(ascii(match name {
        "alnum" => "09AZaz",
        "alpha" => "AZaz",
        "ascii" => "\0\x7f",
        "blank" => "\t\t  ",
        "cntrl" => "\0\x1f\x7f\x7f",
        "digit" => "09",
        "graph" => "!~",
        "lower" => "az",
        "print" => " ~",
        "punct" => "!/:@[`{~",
        "space" => "\t\r  ",
        "upper" => "AZ",
        "word" => "09AZ__az",
        "xdigit" => "09AFaf",
        _ => return None,
    }))
}

/// A general category by any of its names, or a script whose full name is one word.
fn unicode(name: &str) -> Option<ClassUnicode> {
    // Every other name of four letters is a script's abbreviation.
    const SHORT_SCRIPTS: [&str; 9] = ["ahom", "cham", "kawi", "lisu", "miao", "modi", "newa", "thai", "toto"];
    let plain = name.to_ascii_lowercase().replace(['_', '-', ' '], "");
    if plain.starts_with("is") || !plain.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    if plain == "cs" || plain == "surrogate" {
        return Some(ClassUnicode::empty());
    }
    let may_be_script = plain.len() == name.len() && (plain.len() != 4 || SHORT_SCRIPTS.contains(&&*plain));
    property("gc", &plain).or_else(|| property("sc", &plain).filter(|_| may_be_script))
}

fn property(property: &str, value: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(&format!(r"\p{{{property}={value}}}")).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Literal(only) => {
            str::from_utf8(&only.0).ok()?.chars().next().map(|only| span(only.into(), only.into()))
        }
        _ => None,
    }
}

/// Takes a leading `^` off a class's name, and tells whether there was one.
fn negation(name: &str) -> (&str, bool) {
    name.strip_prefix('^').map_or((name, false), |name| (name, true))
}

impl Reader<'_> {
    /// Reads what follows a `[`.
    pub fn bracketed_class(&mut self, ignores_case: bool) -> Result<ClassUnicode, Fault> {
        let is_negated = self.cursor.eat("^");
        let mut ranges = Vec::new();
        // The first member may be a `]`.
        loop {
            let member = self.member(ignores_case)?;
            self.account_for(size_of_val(member.ranges()))?;
            ranges.extend_from_slice(member.ranges());
            if self.cursor.eat("]") {
                return self.adjusted(ClassUnicode::new(ranges), false, is_negated);
            }
        }
    }

    fn member(&mut self, ignores_case: bool) -> Result<ClassUnicode, Fault> {
        if let Some(class) = self.posix_class(ignores_case)? {
            return Ok(class);
        }
        if let Some(class) = self.escaped_class(ignores_case)? {
            return Ok(class);
        }
        let first = self.character()?;
        let is_range = !self.cursor.rest().starts_with("-]") && self.cursor.eat("-");
        let last = if is_range { self.character()? } else { first };
        if last < first {
            return Err(self.invalid("the range runs backwards"));
        }
        self.adjusted(span(first, last), ignores_case, false)
    }

    /// Reads a class such as `[:alpha:]`, if one comes next.
    fn posix_class(&mut self, ignores_case: bool) -> Result<Option<ClassUnicode>, Fault> {
        let mut ahead = self.cursor;
        if !ahead.eat("[:") {
            return Ok(None);
        }
        self.context.spend_on_bytes(ahead.rest().len())?;
        let Some((name, is_negated)) = ahead.until(":]").map(negation) else { return Ok(None) };
        self.cursor = ahead;
        let class = posix(name).ok_or_else(|| self.invalid("there is no such class"))?;
        self.adjusted(class, ignores_case, is_negated).map(Some)
    }

    /// Reads a class such as `\d` or `\p{Greek}`, if one comes next.
    pub fn escaped_class(&mut self, ignores_case: bool) -> Result<Option<ClassUnicode>, Fault> {
        let mut ahead = self.cursor;
        let (true, Some(letter @ ('d' | 'D' | 's' | 'S' | 'w' | 'W' | 'p' | 'P'))) =
            (ahead.eat(r"\"), ahead.next())
        else {
            return Ok(None);
        };
        self.cursor = ahead;
        let (class, is_negated) = match letter {
            'd' | 'D' => (ascii("09"), false),
            's' | 'S' => (ascii("\t\n\x0c\r  "), false),
            'w' | 'W' => (ascii("09AZ__az"), false),
            _ => self.unicode_class().ok_or_else(|| self.invalid("there is no such category or script"))?,
        };
        self.adjusted(class, ignores_case, is_negated != letter.is_ascii_uppercase()).map(Some)
    }

    fn unicode_class(&mut self) -> Option<(ClassUnicode, bool)> {
        let letter = &mut [0; 4];
        let name = if self.cursor.eat("{") {
            self.cursor.until("}")?
        } else {
            self.cursor.next()?.encode_utf8(letter)
        };
        let (name, is_negated) = negation(name);
        Some((unicode(name)?, is_negated))
    }

    /// Adds the other cases of each letter, and only then negates.
    pub fn adjusted(
        &self,
        mut class: ClassUnicode,
        ignores_case: bool,
        is_negated: bool,
    ) -> Result<ClassUnicode, Fault> {
        if ignores_case {
            self.context.spend(class.iter().map(ClassUnicodeRange::len).sum())?;
            class.case_fold_simple();
        }
        if is_negated {
            class.negate();
        }
        Ok(class)
    }
}
