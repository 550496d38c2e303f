use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use ecow::EcoString;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// A string of the language: always in Unicode's normal form C, and cheap to clone.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Str(EcoString);

impl Str {
    /// Takes text that is already normal, such as ASCII or a part of another `Str`.
    #[inline]
    pub(crate) fn normal(text: &str) -> Self {
        debug_assert!(unicode_normalization::is_nfc(text));
        Self(copy(text))
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// `EcoString::from` copies long text byte by byte, and `push_str` in one go.
#[inline]
fn copy(text: &str) -> EcoString {
    if text.len() <= EcoString::INLINE_LIMIT {
        return text.into();
    }
    let mut copy = EcoString::with_capacity(text.len());
    copy.push_str(text);
    copy
}

#[inline]
fn normalized(text: &str) -> Option<Str> {
    let is_normal = text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes;
    (!is_normal).then(|| Str(text.nfc().collect::<String>().into()))
}

impl From<&str> for Str {
    #[inline]
    fn from(text: &str) -> Self {
        normalized(text).unwrap_or_else(|| Self(copy(text)))
    }
}

impl From<String> for Str {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&EcoString> for Str {
    #[inline]
    fn from(text: &EcoString) -> Self {
        normalized(text).unwrap_or_else(|| Self(text.clone()))
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Str {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Str {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
