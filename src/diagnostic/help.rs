//! Advice on a diagnostic, with the edits that follow it.

use std::fmt::Display;

use super::{Location, Span};

/// Advice on how to mend a fault. Anything that has `Display` converts to one with no edits.
#[derive(Clone, Debug, PartialEq)]
pub struct Help {
    message: String,
    fix: Fix,
    setting: Option<Setting>,
}

#[derive(Clone, Debug, PartialEq)]
enum Fix {
    Edits(Vec<Edit>),
    /// Becomes an edit once the fault has a place.
    Rename {
        wrong: String,
        right: String,
    },
}

/// A change to a source.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// The text to replace. An empty span inserts.
    pub location: Location,
    /// The new text.
    pub replacement: String,
}

/// A setting that a [`Help`] advises to change, so that a program can name its own option for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The field of [`Limits`](super::Limits) with this name.
    Limit(&'static str),
    /// The value of the variable with this name.
    Variable(String),
    /// How long a plugin may take to answer.
    PluginTimeout,
    /// The folders that are searched for plugins.
    PluginFolders,
    /// Whether the plugins in the module's own folder may run.
    ModulePlugins,
}

impl Help {
    /// Advice with no edits.
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), fix: Fix::Edits(Vec::new()), setting: None }
    }

    /// "Did you mean `right`?", with an edit that replaces the name `wrong` in the text at fault.
    pub(crate) fn did_you_mean(wrong: &str, right: &str) -> Self {
        Self::new(format_args!("did you mean `{right}`?")).renaming(wrong, right)
    }

    /// Offers to replace the name `wrong` in the text at fault, wherever the fault is placed later.
    pub(crate) fn renaming(self, wrong: &str, right: &str) -> Self {
        if !is_name(wrong) || !right.split('.').all(is_name) {
            return self;
        }
        Self { fix: Fix::Rename { wrong: wrong.into(), right: right.into() }, ..self }
    }

    /// Adds an edit. All the edits of one help are applied together.
    pub fn with_edit(mut self, location: Location, replacement: impl Into<String>) -> Self {
        let edit = Edit { location, replacement: replacement.into() };
        match &mut self.fix {
            Fix::Edits(edits) => edits.push(edit),
            Fix::Rename { .. } => self.fix = Fix::Edits(vec![edit]),
        }
        self
    }

    /// Names the setting that the advice is about.
    pub fn about(self, setting: Setting) -> Self {
        Self { setting: Some(setting), ..self }
    }

    /// The advice, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The edits that follow the advice. There are none unless the fix is known exactly.
    pub fn edits(&self) -> &[Edit] {
        match &self.fix {
            Fix::Edits(edits) => edits,
            Fix::Rename { .. } => &[],
        }
    }

    /// The setting that the advice is about, if any.
    pub fn setting(&self) -> Option<&Setting> {
        self.setting.as_ref()
    }

    /// Turns a rename into an edit of the text at `location`.
    pub(super) fn place(&mut self, location: &Location) {
        if let Fix::Rename { wrong, right } = &self.fix {
            let start = location.span.start as usize;
            let edit = find_name(location.source.slice(location.span), wrong).map(|at| Edit {
                location: location.source.at(Span::new(start + at, start + at + wrong.len())),
                replacement: right.clone(),
            });
            self.fix = Fix::Edits(Vec::from_iter(edit));
        }
    }
}

impl<T: Display> From<T> for Help {
    fn from(message: T) -> Self {
        Self::new(message)
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_name_part)
}

/// Where `text` has `name` as its first word, an attribute, a key or a function. If there are several such places,
/// only one at the very end counts. The `name` in `xs[name]` is a variable, and never does.
fn find_name(text: &str, name: &str) -> Option<usize> {
    let mut places = text.match_indices(name).map(|(at, _)| at).filter(|&at| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_key = after.trim_start().strip_prefix('=').is_some_and(|rest| !rest.starts_with(['=', '>']));
        !before.ends_with(is_name_part)
            && !after.starts_with(is_name_part)
            && (before.is_empty() || before.ends_with(['.', '"', ':']) || is_key)
    });
    let first = places.next()?;
    places.last().map_or(Some(first), |last| (last + name.len() == text.len()).then_some(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_name_that_is_at_fault() {
        assert_eq!(find_name("var.zon", "zon"), Some(4));
        assert_eq!(find_name("local.local", "local"), Some(6));
        assert_eq!(find_name(r#"["zon"]"#, "zon"), Some(2));
        assert_eq!(find_name("{ zones = 1, zon = 2 }", "zon"), Some(13));
        assert_eq!(find_name("[zon]", "zon"), None);
        assert_eq!(find_name("[{ zon = 1 }, { zon = 2 }]", "zon"), None);
    }
}
