//! Functions on strings.

mod case;

use foldhash::HashSet;

use crate::diagnostic::{Code, Fault};
use crate::function::{Call, Query, Rest};
use crate::text::{Str, grapheme_count, reverse_graphemes, split_graphemes};
use crate::types::Type;
use crate::value::Value;

builtins! {
    /// Turns every letter into upper case. A letter with no single capital, such as `ß`, stays.
    #[example(r#"upper("Zürich")"# => r#""ZÜRICH""#)]
    #[total]
    fn upper(#[untyped] text: &Str) -> Str {
        Ok(text.map_ascii(str::make_ascii_uppercase).unwrap_or_else(|| map_chars(text, case::upper)))
    }

    /// Turns every letter into lower case.
    #[example(r#"lower("EU-West")"# => r#""eu-west""#)]
    #[total]
    fn lower(#[untyped] text: &Str) -> Str {
        Ok(text.map_ascii(str::make_ascii_lowercase).unwrap_or_else(|| map_chars(text, case::lower)))
    }

    /// Capitalises the first letter of each word. A word starts after white space, or after ASCII
    /// punctuation other than `_`.
    #[example(r#"title("read-only db_user")"# => r#""Read-Only Db_user""#)]
    fn title(text: &str) -> String {
        let pairs = text.chars().zip(std::iter::once(' ').chain(text.chars()));
        Ok(pairs.map(|(c, before)| if separates_words(before) { case::title(c) } else { c }).collect())
    }

    /// Removes all line breaks from the end of `text`.
    #[example(r#"chomp("done\r\n\n")"# => r#""done""#)]
    fn chomp(text: &Str) -> Str {
        Ok(part(text, text.trim_end_matches(['\r', '\n'])))
    }

    /// Puts `spaces` spaces in front of every line but the first.
    #[example(r#"indent(2, "a:\nb")"# => r#""a:\n  b""#)]
    fn indent(call: &Call, spaces: i64, text: &str) -> String {
        let spaces = usize::try_from(spaces)
            .map_err(|_| Fault::argument(0, "the number of spaces must not be negative"))?;
        let added = spaces.saturating_mul(memchr::memchr_iter(b'\n', text.as_bytes()).count());
        call.context.ensure_room(added)?;
        Ok(if added == 0 { text.into() } else { text.replace('\n', &format!("\n{}", " ".repeat(spaces))) })
    }

    /// Joins the strings of one or more lists, with `separator` between them.
    #[example(r#"join("-", ["eu", "west"], [1])"# => r#""eu-west-1""#)]
    #[returns(join_rule)]
    fn join(
        call: &Call,
        separator: &str,
        #[of(Type::list(Type::String)), wholly_known, elements] lists: Rest<&[Value]>,
    ) -> String {
        join_lists(call, separator, &lists)
    }

    /// Cuts `text` at every `separator`. An empty separator cuts it into code points.
    #[example(r#"split(",", "a,b,")"# => r#"tolist(["a", "b", ""])"#)]
    #[gives(Type::list(Type::String))]
    fn split(call: &Call, separator: &str, text: &str) -> Value {
        match separator.as_bytes() {
            [] => list_of_parts(call, text.split_inclusive(|_| true)),
            [byte] => list_of_parts(call, split_at_byte(text, *byte)),
            _ => list_of_parts(call, text.split(separator)),
        }
    }

    /// Reverses the characters of `text`. Accents stay with their letters.
    #[example(r#"strrev("café")"# => r#""éfac""#)]
    fn strrev(#[untyped] text: &str) -> String {
        Ok(reverse_graphemes(text))
    }

    /// Takes up to `length` characters, starting at `offset`. A negative offset counts from the end,
    /// and a negative length takes all the rest.
    #[example(r#"substr("eu-west-1", 3, 4)"# => r#""west""#)]
    fn substr(#[untyped] text: &Str, #[untyped] offset: i64, #[untyped] length: i64) -> Str {
        let size = |number: i64| usize::try_from(number.unsigned_abs()).unwrap_or(usize::MAX);
        let start = if offset < 0 { grapheme_count(text).saturating_sub(size(offset)) } else { size(offset) };
        let (_, rest) = split_graphemes(text, start);
        let takes_rest = length < 0 || (length == 0 && offset < 0);
        Ok(part(text, if takes_rest { rest } else { split_graphemes(rest, size(length)).0 }))
    }

    /// Removes every code point that is in `characters` from both ends of `text`.
    #[example(r#"trim("/a/b/.", "./")"# => r#""a/b""#)]
    fn trim(text: &Str, characters: &str) -> Str {
        const WORTH_A_SET: usize = 64;
        if characters.len() < WORTH_A_SET {
            return Ok(part(text, text.trim_matches(|c| characters.contains(c))));
        }
        let characters: HashSet<char> = characters.chars().collect();
        Ok(part(text, text.trim_matches(|c| characters.contains(&c))))
    }

    /// Removes `prefix` from the start of `text`, if it is there.
    #[example(r#"trimprefix("v1.2", "v")"# => r#""1.2""#)]
    #[total]
    fn trimprefix(text: &Str, prefix: &str) -> Str {
        Ok(part(text, text.strip_prefix(prefix).unwrap_or(text)))
    }

    /// Removes `suffix` from the end of `text`, if it is there.
    #[example(r#"trimsuffix("main.tf", ".tf")"# => r#""main""#)]
    #[total]
    fn trimsuffix(text: &Str, suffix: &str) -> Str {
        Ok(part(text, text.strip_suffix(suffix).unwrap_or(text)))
    }

    /// Removes white space, line breaks included, from both ends of `text`.
    #[example(r#"trimspace("  a b\n")"# => r#""a b""#)]
    #[total]
    fn trimspace(text: &Str) -> Str {
        Ok(part(text, text.trim()))
    }

    /// Tells whether `text` starts with `prefix`.
    #[example(r#"startswith("eu-west-1", "eu-")"# => "true")]
    #[gives(Type::Bool)]
    #[total]
    #[tests(|text, part| Some(text.as_str()?.starts_with(part.as_str()?)))]
    fn startswith(call: &Call, #[of(Type::String), unknown] text: &Value, prefix: &str) -> Value {
        let start = text.known_prefix();
        let is_decided = text.is_known() || start.len() >= prefix.len();
        if is_decided { Ok(start.starts_with(prefix).into()) } else { call.unknown() }
    }

    /// Tells whether `text` ends with `suffix`.
    #[example(r#"endswith("main.tf", ".tf")"# => "true")]
    #[total]
    #[tests(|text, part| Some(text.as_str()?.ends_with(part.as_str()?)))]
    fn endswith(text: &str, suffix: &str) -> bool {
        Ok(text.ends_with(suffix))
    }

    /// Tells whether `part` stands anywhere in `text`.
    #[example(r#"strcontains("eu-west-1", "west")"# => "true")]
    #[nullable]
    #[total]
    #[tests(|text, part| Some(text.as_str()?.contains(part.as_str()?)))]
    fn strcontains(text: &str, part: &str) -> bool {
        Ok(text.contains(part))
    }
}

/// A part of `whole`, which shares its memory when nothing was cut off.
fn part(whole: &Str, part: &str) -> Str {
    if part.len() == whole.len() { whole.clone() } else { Str::normal(part) }
}

fn separates_words(c: char) -> bool {
    if c.is_ascii() { !c.is_ascii_alphanumeric() && c != '_' } else { c.is_whitespace() }
}

fn list_of_parts<'a>(call: &Call, parts: impl Iterator<Item = &'a str>) -> Result<Value, Fault> {
    let mut items = Vec::with_capacity(8);
    for part in parts {
        call.context.ensure_room(size_of_val(items.as_slice()))?;
        items.push(Str::normal(part).into());
    }
    Ok(Value::list_of(Type::String, items))
}

/// Pieces are mostly short, and then a plain scan beats the setup of a search.
fn split_at_byte(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    text.as_bytes().split(move |byte| *byte == separator).scan(0, |start, piece| {
        let from = std::mem::replace(start, *start + piece.len() + 1);
        Some(&text[from..from + piece.len()])
    })
}

fn map_chars(text: &str, change: fn(char) -> char) -> Str {
    String::from_iter(text.chars().map(change)).into()
}

fn nothing_to_join() -> Fault {
    Fault::new(Code::ArgumentCount, "the call has too few arguments")
        .detail("a list must follow the separator")
}

fn join_rule(query: &Query) -> Result<Type, Fault> {
    if query.is_checking() && query.count() < 2 { Err(nothing_to_join()) } else { Ok(Type::String) }
}

fn join_lists(call: &Call, separator: &str, lists: &[&[Value]]) -> Result<String, Fault> {
    if lists.is_empty() {
        return Err(nothing_to_join());
    }
    let mut size = 0_usize;
    for (index, list) in lists.iter().enumerate() {
        for (position, item) in list.iter().enumerate() {
            let text = item.as_str().ok_or_else(|| {
                Fault::new(Code::NullValue, "the list must not hold null")
                    .detail(format_args!("element {position} is null"))
                    .blame(index + 1)
            })?;
            size = size.saturating_add(text.len() + separator.len());
        }
    }
    call.context.ensure_room(size)?;
    let mut joined = String::with_capacity(size);
    for text in lists.iter().copied().flatten().filter_map(Value::as_str) {
        joined.push_str(text);
        joined.push_str(separator);
    }
    joined.truncate(size.saturating_sub(separator.len()));
    Ok(joined)
}
