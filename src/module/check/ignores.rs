//! The comments that silence findings: `# hclx:ignore CODE` and `# hclx:ignore-file CODE`.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::diagnostic::{Code, Diagnostic, Fault, Help, Source, Span, closest, did_you_mean};
use crate::syntax::{self, TokenKind};

const MARKER: &str = "hclx:ignore";

/// The ignore comments of the files that one run has met, and which of them have silenced something.
#[derive(Default)]
pub(crate) struct Ignores(Mutex<foldhash::HashMap<String, Arc<Comments>>>);

#[derive(Default)]
struct Comments {
    rules: Vec<Arc<Rule>>,
    malformed: Vec<Diagnostic>,
}

/// One code in one comment.
pub(crate) struct Rule {
    pub code: Code,
    /// A finding is silenced if it starts in here.
    covers: Range<usize>,
    /// The code's name in the comment.
    name: Span,
    /// What to delete to be rid of the rule. `None` if the comment is mainly about something else.
    removal: Option<Span>,
    is_used: AtomicBool,
}

impl Rule {
    pub fn is_used(&self) -> bool {
        self.is_used.load(Ordering::Relaxed)
    }
}

impl Ignores {
    /// Drops the findings that a comment silences.
    pub fn silence(&self, findings: &mut Vec<Diagnostic>) {
        findings.retain(|finding| {
            let Some(at) = finding.location() else { return true };
            let comments = self.comments(&at.source);
            let covering = comments.rules.iter().filter(|rule| {
                rule.code == finding.code() && rule.covers.contains(&(at.span.start as usize))
            });
            covering.inspect(|rule| rule.is_used.store(true, Ordering::Relaxed)).count() == 0
        });
    }

    /// The warnings about the comments of a file that name no code, or one that does not exist.
    pub fn malformed(&self, source: &Source) -> Vec<Diagnostic> {
        self.comments(source).malformed.clone()
    }

    /// Each rule of a file, with the warning to give if it turns out to silence nothing.
    pub fn rules(&self, source: &Source) -> Vec<(Arc<Rule>, Diagnostic)> {
        let warning = |rule: &Arc<Rule>| {
            let help = Help::new("remove it").with_edit(source.at(rule.removal?), "");
            let fault = Fault::new(Code::UnusedIgnore, "the comment silences nothing")
                .detail(format_args!("there is no `{}` here", rule.code))
                .help(help);
            Some((rule.clone(), fault.at(source.at(rule.name)).into_warning()))
        };
        self.comments(source)
            .rules
            .iter()
            .filter(|rule| rule.code != Code::UnusedIgnore)
            .filter_map(warning)
            .collect()
    }

    fn comments(&self, source: &Source) -> Arc<Comments> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = known().get(source.name()).cloned();
        earlier.unwrap_or_else(|| {
            let read = Arc::new(Comments::read(source));
            known().entry(source.name().to_owned()).or_insert(read).clone()
        })
    }
}

impl Comments {
    fn read(source: &Source) -> Self {
        let (text, mut comments) = (source.text(), Self::default());
        if memchr::memmem::find(text.as_bytes(), MARKER.as_bytes()).is_none() {
            return comments;
        }
        let tokens = Vec::from_iter(syntax::tokens(text));
        for (at, &(kind, span)) in tokens.iter().enumerate() {
            if kind == TokenKind::Comment && source.slice(span).contains(MARKER) {
                comments.add(source, span, &tokens[at + 1..]);
            }
        }
        comments
    }

    fn add(&mut self, source: &Source, comment: Span, following: &[(TokenKind, Span)]) {
        let text = source.text();
        let Some((lead, rest)) = source.slice(comment).split_once(MARKER) else { return };
        let line = source.line_range(source.line_index(comment.start as usize));
        let before = text[line.start..comment.start as usize].trim_end();
        let (rest, covers) = match rest.strip_prefix("-file") {
            Some(rest) => (rest, 0..usize::MAX),
            None if before.is_empty() => (rest, line.start..end_of_item(text, following).max(line.end)),
            None => (rest, line.clone()),
        };
        // A comment that only mentions the marker further on is not held to the rules.
        let is_directive = lead.trim_matches(['#', '/', '*', ' ', '\t']).is_empty();
        let names = names(rest, comment.end as usize - rest.len());
        let ends_line = text.get(comment.end as usize..line.end).is_some_and(|after| after.trim().is_empty());
        let whole = match before.is_empty() && ends_line {
            true => Span::new(line.start, line.end),
            false => Span::new(line.start + before.len(), comment.end as usize),
        };
        let invalid = |summary| Fault::new(Code::InvalidIgnore, summary);
        let mut faults = Vec::new();
        for &(word, name) in &names {
            let Ok(code) = word.parse() else {
                let help = did_you_mean(word, Code::NAMES);
                let fault = invalid("the comment names a code that does not exist")
                    .detail(format_args!("there is no code `{word}`"));
                faults.push(fault.maybe_help(help).at(source.at(name)));
                continue;
            };
            let removal = is_directive.then_some(if names.len() == 1 { whole } else { name });
            self.rules.push(Arc::new(Rule {
                code,
                covers: covers.clone(),
                name,
                removal,
                is_used: false.into(),
            }));
        }
        if names.is_empty() {
            let fault =
                invalid("the comment names no code").help("write it as in `# hclx:ignore never-equal`");
            faults.push(fault.at(source.at(comment)));
        }
        self.malformed.extend(faults.into_iter().filter(|_| is_directive).map(Diagnostic::into_warning));
    }
}

/// The words that are meant as codes in `text`, which starts at `offset`. A reason may follow them.
fn names(text: &str, mut offset: usize) -> Vec<(&str, Span)> {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let mut names = Vec::new();
    for piece in text.split_inclusive(|c| !is_part(c)) {
        let word = piece.trim_end_matches(|c| !is_part(c));
        let span = Span::new(offset, offset + word.len());
        offset += piece.len();
        let may_be_code = || {
            word.trim_matches('-').contains('-')
                || closest(word, Code::NAMES).is_some_and(|code| code.len().abs_diff(word.len()) < 2)
        };
        if !word.is_empty() && (word.starts_with('-') || !(names.is_empty() || may_be_code())) {
            break;
        }
        names.extend((!word.is_empty()).then_some((word, span)));
        if !names.is_empty() && piece.ends_with([':', '(', '#', ';', '/']) {
            break;
        }
    }
    names
}

/// The end of the attribute, block or element that these tokens start: of the first line with no open bracket.
fn end_of_item(text: &str, tokens: &[(TokenKind, Span)]) -> usize {
    let (mut depth, mut end) = (0, None);
    for &(kind, span) in tokens.iter().filter(|(kind, _)| *kind != TokenKind::Comment) {
        if depth <= 0 && end.is_some_and(|end| text[end..span.start as usize].contains('\n')) {
            break;
        }
        if kind == TokenKind::Bracket {
            depth += if text[span.range()].ends_with([')', ']', '}']) { -1 } else { 1 };
        }
        end = Some(span.end as usize);
    }
    end.map_or(0, |end| end + 1)
}
