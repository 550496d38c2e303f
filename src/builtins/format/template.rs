//! Format strings: plain text, and verbs such as `%-8.2[1]f`.

use crate::builtins::cursor::Cursor;
use crate::diagnostic::{Code, Fault};
use crate::types::Type;

pub(super) enum Piece<'a> {
    Text(&'a str),
    Verb(Verb<'a>),
}

pub(super) struct Verb<'a> {
    /// The verb as it is written.
    pub source: &'a str,
    pub flags: Flags,
    pub width: usize,
    pub precision: Option<usize>,
    /// The position of its argument in the call, where the format string is 0.
    pub argument: usize,
    pub letter: char,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Flags {
    pub zero: bool,
    pub sharp: bool,
    pub minus: bool,
    pub plus: bool,
    pub space: bool,
}

impl Verb<'_> {
    /// The type that the argument is converted to.
    pub fn takes(&self) -> &'static Type {
        match self.letter {
            'v' => &Type::Dynamic,
            't' => &Type::Bool,
            's' | 'q' => &Type::String,
            _ => &Type::Number,
        }
    }

    /// Blames a fault on the verb's argument.
    pub fn refuse(&self, fault: Fault) -> Fault {
        fault.note(format_args!("its verb is `{:.40}`", self.source)).blame(self.argument)
    }

    pub fn lacks_argument(&self) -> Fault {
        Fault::new(Code::ArgumentCount, "the format string needs more arguments")
            .detail(format_args!("`{:.40}` needs value number {}", self.source, self.argument))
            .blame(0)
    }
}

/// Reads the pieces of a format string one by one, so that using it allocates nothing.
pub(super) struct Template<'a> {
    cursor: Cursor<'a>,
    latest_argument: usize,
    highest_argument: usize,
}

impl<'a> Template<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { cursor: Cursor::new(text), latest_argument: 0, highest_argument: 0 }
    }

    #[inline]
    pub fn next_piece(&mut self) -> Result<Option<Piece<'a>>, Fault> {
        Ok(match self.cursor.take_while(|c| c != '%') {
            "" if self.cursor.rest().is_empty() => None,
            "" if self.cursor.eat("%%") => Some(Piece::Text("%")),
            "" => Some(Piece::Verb(self.verb()?)),
            text => Some(Piece::Text(text)),
        })
    }

    /// After the last piece: fails if there are more `values` than the verbs reach.
    pub fn check_all_used(&self, values: usize) -> Result<(), Fault> {
        if values <= self.highest_argument {
            return Ok(());
        }
        Err(Fault::new(Code::ArgumentCount, "the format string has no verb for this argument")
            .detail(format_args!("it uses {} of the {values} values", self.highest_argument))
            .blame(self.highest_argument + 1))
    }

    fn verb(&mut self) -> Result<Verb<'a>, Fault> {
        let start = self.cursor.rest();
        self.cursor.eat("%");
        let flags = self.flags();
        let width = self.cursor.number().unwrap_or(0);
        let precision = self.cursor.eat(".").then(|| self.cursor.number().unwrap_or(0));
        let argument = self.argument();
        let letter = self.cursor.next().filter(is_verb);
        let source = &start[..start.len() - self.cursor.rest().len()];
        let (Some(argument), Some(letter)) = (argument, letter) else {
            return Err(no_such_verb(source));
        };
        self.latest_argument = argument;
        self.highest_argument = self.highest_argument.max(argument);
        Ok(Verb { source, flags, width, precision, argument, letter })
    }

    fn flags(&mut self) -> Flags {
        let mut flags = Flags::default();
        loop {
            match self.cursor.peek() {
                Some('0') => flags.zero = true,
                Some('#') => flags.sharp = true,
                Some('-') => flags.minus = true,
                Some('+') => flags.plus = true,
                Some(' ') => flags.space = true,
                _ => return flags,
            }
            self.cursor.next();
        }
    }

    /// Reads an index such as `[2]`. Without one, a verb takes the argument after the latest.
    fn argument(&mut self) -> Option<usize> {
        if !self.cursor.eat("[") {
            return Some(self.latest_argument.saturating_add(1));
        }
        if self.cursor.eat("0") { None } else { self.cursor.number().filter(|_| self.cursor.eat("]")) }
    }
}

fn is_verb(letter: &char) -> bool {
    matches!(letter, 'v' | 't' | 's' | 'q' | 'b' | 'd' | 'o' | 'x' | 'X' | 'e' | 'E' | 'f' | 'g' | 'G')
}

fn no_such_verb(source: &str) -> Fault {
    Fault::argument(0, "the format string has an invalid verb")
        .detail(format_args!("`{source:.40}` is not a verb"))
        .help("the usual verbs are `%s`, `%d`, `%f` and `%v`, and `%%` is a percent sign")
}
