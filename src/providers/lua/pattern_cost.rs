//! Counts the work of a pattern search before Lua does it.
//!
//! No hook can interrupt Lua's matcher, and a short pattern can backtrack for years. So each search is
//! first walked through here, by the same rules and under the step limit. The result still comes from Lua.

use mlua::{FromLua, Lua};

/// Lua refuses a pattern that nests deeper.
const MOST_DEPTH: usize = 200;

/// A plain search looks through this many bytes in the time of one step.
const BYTES_PER_STEP: usize = 16;

const BATCH: u64 = 1 << 16;

/// The string function that is about to run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Search {
    Plain,
    Find,
    Match,
    Gmatch,
    Gsub,
}

impl FromLua for Search {
    fn from_lua(value: mlua::Value, lua: &Lua) -> mlua::Result<Self> {
        Ok(match &*mlua::BorrowedBytes::from_lua(value, lua)? {
            b"plain" => Self::Plain,
            b"find" => Self::Find,
            b"match" => Self::Match,
            b"gmatch" => Self::Gmatch,
            _ => Self::Gsub,
        })
    }
}

impl Search {
    /// Walks through the search for `most` matches from Lua's position `start`, and gives the steps
    /// that it has not paid for yet. It gives up as soon as `pay` refuses a batch of steps.
    pub fn count_steps(
        self,
        text: &[u8],
        pattern: &[u8],
        start: i64,
        most: i64,
        pay: &dyn Fn(u64) -> bool,
    ) -> u64 {
        let start = match usize::try_from(start) {
            Ok(start) => start.saturating_sub(1),
            Err(_) => text.len().saturating_sub(start.unsigned_abs() as usize),
        };
        let mut walk = Walk { text, captures: Vec::new(), unpaid: 0, pay };
        let is_plain = || !pattern.iter().any(|byte| b"^$*+?.([%-".contains(byte));
        if self == Self::Plain || self == Self::Find && is_plain() {
            walk.find_plainly(pattern, start).ok();
        } else {
            let anchored = pattern.strip_prefix(b"^").filter(|_| self != Self::Gmatch);
            walk.find(anchored.unwrap_or(pattern), start, anchored.is_some(), most).ok();
        }
        walk.unpaid
    }
}

/// A limit is passed, or Lua will raise an error at this very point.
struct Stop;

/// Where a match ends, if there is one.
type End = Result<Option<usize>, Stop>;

struct Walk<'a> {
    text: &'a [u8],
    /// Where each capture starts, and where it ends once it is closed.
    captures: Vec<(usize, Option<usize>)>,
    unpaid: u64,
    pay: &'a dyn Fn(u64) -> bool,
}

impl Walk<'_> {
    fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.unpaid += steps as u64;
        if self.unpaid < BATCH || (self.pay)(std::mem::take(&mut self.unpaid)) { Ok(()) } else { Err(Stop) }
    }

    fn find_plainly(&mut self, needle: &[u8], start: usize) -> Result<(), Stop> {
        let (Some(first), Some(text)) = (needle.first(), self.text.get(start..)) else { return Ok(()) };
        for at in memchr::memchr_iter(*first, text) {
            let same = text[at..].iter().zip(needle).take_while(|(a, b)| a == b).count();
            if same == needle.len() {
                return self.spend((at + same) / BYTES_PER_STEP);
            }
            self.spend(1 + same / 4)?;
        }
        self.spend(text.len() / BYTES_PER_STEP)
    }

    fn find(&mut self, pattern: &[u8], mut at: usize, is_anchored: bool, mut most: i64) -> Result<(), Stop> {
        let mut last_end = None;
        while most > 0 && at <= self.text.len() {
            self.captures.clear();
            match self.matches(at, pattern, 0)? {
                Some(end) if Some(end) != last_end => (at, last_end, most) = (end, Some(end), most - 1),
                _ => at += 1,
            }
            if is_anchored {
                break;
            }
        }
        Ok(())
    }

    fn matches(&mut self, mut at: usize, mut pattern: &[u8], depth: usize) -> End {
        if depth > MOST_DEPTH {
            return Err(Stop);
        }
        loop {
            self.spend(1)?;
            let (end, rest) = match pattern {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == self.text.len()).then_some(at)),
                [b'(', b')', rest @ ..] => return self.open(at, Some(usize::MAX), rest, depth),
                [b'(', rest @ ..] => return self.open(at, None, rest, depth),
                [b')', rest @ ..] => return self.close(at, rest, depth),
                [b'%', b'b', open, close, rest @ ..] => (self.balanced(at, *open, *close)?, rest),
                [b'%', b'f', set @ ..] if set.starts_with(b"[") => {
                    let (set, rest) = split_class(set)?;
                    (self.frontier(at, set)?, rest)
                }
                [b'%', b'b' | b'f', ..] => return Err(Stop),
                [b'%', digit @ b'0'..=b'9', rest @ ..] => (self.back_reference(at, digit - b'0')?, rest),
                _ => {
                    let (class, rest) = split_class(pattern)?;
                    match (self.is_at(at, class)?, rest) {
                        (false, [b'*' | b'?' | b'-', rest @ ..]) => (Some(at), rest),
                        (false, _) => return Ok(None),
                        (true, [b'?', rest @ ..]) => match self.matches(at + 1, rest, depth + 1)? {
                            None => (Some(at), rest),
                            end => return Ok(end),
                        },
                        (true, [b'+', rest @ ..]) => return self.longest(at + 1, class, rest, depth),
                        (true, [b'*', rest @ ..]) => return self.longest(at, class, rest, depth),
                        (true, [b'-', rest @ ..]) => return self.shortest(at, class, rest, depth),
                        (true, _) => (Some(at + 1), rest),
                    }
                }
            };
            let Some(end) = end else { return Ok(None) };
            (at, pattern) = (end, rest);
        }
    }

    fn is_at(&mut self, at: usize, class: &[u8]) -> Result<bool, Stop> {
        self.spend(1 + class.len() / 4)?;
        Ok(self.text.get(at).is_some_and(|byte| is_in(class, *byte)))
    }

    fn longest(&mut self, start: usize, class: &[u8], rest: &[u8], depth: usize) -> End {
        let mut end = start;
        while self.is_at(end, class)? {
            end += 1;
        }
        (start..=end).rev().find_map(|at| self.matches(at, rest, depth + 1).transpose()).transpose()
    }

    fn shortest(&mut self, mut at: usize, class: &[u8], rest: &[u8], depth: usize) -> End {
        loop {
            let end = self.matches(at, rest, depth + 1)?;
            if end.is_some() || !self.is_at(at, class)? {
                return Ok(end);
            }
            at += 1;
        }
    }

    fn open(&mut self, at: usize, end: Option<usize>, rest: &[u8], depth: usize) -> End {
        self.captures.push((at, end));
        let end = self.matches(at, rest, depth + 1);
        self.captures.pop();
        end
    }

    fn close(&mut self, at: usize, rest: &[u8], depth: usize) -> End {
        let index = self.captures.iter().rposition(|(_, end)| end.is_none()).ok_or(Stop)?;
        self.captures[index].1 = Some(at);
        let end = self.matches(at, rest, depth + 1);
        self.captures[index].1 = None;
        end
    }

    /// `%1` to `%9`. The capture of a position, which ends past the text, never matches.
    fn back_reference(&mut self, at: usize, number: u8) -> End {
        let Some(&(start, Some(end))) = self.captures.get(usize::from(number).wrapping_sub(1)) else {
            return Err(Stop);
        };
        let Some(captured) = self.text.get(start..end) else { return Ok(None) };
        self.spend(captured.len() / BYTES_PER_STEP)?;
        Ok(self.text[at..].starts_with(captured).then_some(at + captured.len()))
    }

    /// `%b()`
    fn balanced(&mut self, at: usize, open: u8, close: u8) -> End {
        if self.text.get(at) != Some(&open) {
            return Ok(None);
        }
        let mut level = 1usize;
        let length = self.text[at + 1..].iter().position(|&byte| {
            level = if byte == close { level - 1 } else { level + usize::from(byte == open) };
            level == 0
        });
        self.spend(length.unwrap_or(self.text.len() - at))?;
        Ok(length.map(|length| at + length + 2))
    }

    /// `%f[set]`
    fn frontier(&mut self, at: usize, set: &[u8]) -> End {
        self.spend(set.len())?;
        let is_in_set = |at: usize| is_in(set, self.text.get(at).copied().unwrap_or(0));
        Ok((!is_in_set(at.wrapping_sub(1)) && is_in_set(at)).then_some(at))
    }
}

/// Splits off what matches one byte: a literal, `.`, `%a` or `[set]`.
fn split_class(pattern: &[u8]) -> Result<(&[u8], &[u8]), Stop> {
    let length = match pattern {
        [b'%', ..] => 2,
        [b'[', rest @ ..] => {
            let mut at = if rest.starts_with(b"^") { 2 } else { 1 };
            loop {
                at += if *pattern.get(at).ok_or(Stop)? == b'%' { 2 } else { 1 };
                if pattern.get(at) == Some(&b']') {
                    break at + 1;
                }
            }
        }
        _ => 1,
    };
    pattern.split_at_checked(length).ok_or(Stop)
}

fn is_in(class: &[u8], byte: u8) -> bool {
    match class {
        [b'.'] => true,
        [b'%', letter] => is_in_named(*letter, byte),
        [b'[', b'^', set @ .., b']'] => !is_in_set(set, byte),
        [b'[', set @ .., b']'] => is_in_set(set, byte),
        _ => class == [byte],
    }
}

fn is_in_set(mut set: &[u8], byte: u8) -> bool {
    loop {
        let (is_member, rest) = match set {
            [] => return false,
            [b'%'] => return byte == b']',
            [b'%', letter, rest @ ..] => (is_in_named(*letter, byte), rest),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [literal, rest @ ..] => (*literal == byte, rest),
        };
        if is_member {
            return true;
        }
        set = rest;
    }
}

fn is_in_named(letter: u8, byte: u8) -> bool {
    let is_member = match letter.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => matches!(byte, b' ' | b'\t'..=b'\r'),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return letter == byte,
    };
    is_member == letter.is_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The count bounds Lua's work only if both take the same path, and so end at the same place.
    #[test]
    fn walks_as_lua_does() {
        const PIECES: &str =
            "a b . %a %A %d %s %p [ab] [^a] [a-c] []] [%d-] [ ] % * + - ? ( ) () %1 %b() %f[a] $";
        let pieces: Vec<&str> = PIECES.split(' ').collect();
        let lua = Lua::new();
        let find: mlua::Function =
            lua.load("function(s, p) return (select(2, s:find('^' .. p))) end").eval().unwrap();
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..20_000 {
            let pattern: String =
                (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let text: Vec<u8> =
                (0..random.usize(..7)).map(|_| *random.choice(b"aaab1 ()]-").unwrap()).collect();
            let Ok(expected) = find.call::<Option<usize>>((str::from_utf8(&text).unwrap(), &*pattern)) else {
                continue;
            };
            let mut walk = Walk { text: &text, captures: Vec::new(), unpaid: 0, pay: &|_| true };
            assert_eq!(walk.matches(0, pattern.as_bytes(), 0).ok(), Some(expected), "{pattern} on {text:?}");
        }
    }
}
