use std::fmt::{self, Display, Formatter, Write};

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// Shows text in double quotes, escaped as Go's `strconv.Quote` and so OpenTofu's console do.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        let mut rest = self.0;
        while let Some((at, escaped)) = rest.char_indices().find(|(_, c)| needs_escape(*c)) {
            f.write_str(&rest[..at])?;
            match escaped {
                '"' | '\\' => write!(f, "\\{escaped}"),
                '\x07'..='\r' => write!(f, "\\{}", b"abtnvfr"[escaped as usize - 7] as char),
                '\0'..='\x7f' => write!(f, "\\x{:02x}", escaped as u32),
                '\u{80}'..='\u{ffff}' => write!(f, "\\u{:04x}", escaped as u32),
                _ => write!(f, "\\U{:08x}", escaped as u32),
            }?;
            rest = &rest[at + escaped.len_utf8()..];
        }
        f.write_str(rest)?;
        f.write_char('"')
    }
}

/// Whether a character is a quote, a backslash or one that Go does not count as printable.
#[inline]
pub(crate) fn needs_escape(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_control() || c == '"' || c == '\\';
    }
    matches!(c.general_category_group(), GeneralCategoryGroup::Separator | GeneralCategoryGroup::Other)
}
