//! Reading the small languages that functions take as strings: formats, patterns and times.

/// The text that is still to be read. Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text)
    }

    pub fn rest(self) -> &'a str {
        self.0
    }

    #[inline]
    pub fn peek(self) -> Option<char> {
        self.0.chars().next()
    }

    #[inline]
    pub fn next(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.0 = &self.0[c.len_utf8()..])
    }

    /// Passes `expected`, if it comes next.
    #[inline]
    pub fn eat(&mut self, expected: &str) -> bool {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest).is_some()
    }

    #[inline]
    pub fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(|c| !accepts(c)).unwrap_or(self.0.len()));
        taken
    }

    /// Passes the next `end`, if there is one, and gives the text before it.
    pub fn until(&mut self, end: &str) -> Option<&'a str> {
        let taken;
        (taken, self.0) = self.0.split_once(end)?;
        Some(taken)
    }

    #[inline]
    pub fn digit(&mut self, radix: u32) -> Option<u32> {
        self.peek()?.to_digit(radix).inspect(|_| self.0 = &self.0[1..])
    }

    /// Reads one or more decimal digits. Too large a number becomes the largest there is.
    #[inline]
    pub fn number(&mut self) -> Option<usize> {
        let mut number = self.digit(10)? as usize;
        while let Some(digit) = self.digit(10) {
            number = number.saturating_mul(10).saturating_add(digit as usize);
        }
        Some(number)
    }
}
