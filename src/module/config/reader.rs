//! Reads a document in as many passes as it takes to find every mistake.
//!
//! serde stops at the first error. So an entry that fails is marked, and the next pass gives a stand-in for it
//! or leaves it out. Lists and maps resume where they stopped, which keeps the total work linear.
//!
//! For `flatten` and tagged enums serde buffers a block's entries without telling what they must become, so
//! one nested block could be a struct or a list of one. A *probe* finds out: it is a string in place of the
//! block, and the error that it causes names what was expected.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;

use serde::de::{DeserializeOwned, DeserializeSeed, Unexpected};

use super::blocks::Blocks;
use super::mistakes;
use super::stand_in::StandIn;
use super::stop::{Clue, Stop};
use super::tree::{Content, Entry, Group, LABEL, LABELS, Shape, State};
use crate::diagnostic::{Code, Diagnostic, Fault};
use crate::module::model::document::{Block, Member, Word};
use crate::module::model::{SourceExpr, locate};
use crate::types::PathStep;
use crate::value::{Misfit, Value};

const MOST_ERRORS: usize = 100;

/// The start of a probe. A number follows.
const PROBE: &str = "hclx-probe-";

/// The document as a `T`, or else the `errors` of its evaluation together with all that is found here.
pub(super) fn read<T: DeserializeOwned>(
    document: &Block,
    reveals: bool,
    errors: Vec<Diagnostic>,
) -> Result<T, Vec<Diagnostic>> {
    let name = Word { text: "".into(), location: document.location.clone() };
    let root = Entry::new(name, Content::Blocks(Group::new(vec![document], 0)));
    let (errors, resumes) = (RefCell::new(errors), Cell::new(true));
    let reader = Reader { reveals, errors, resumes, gaps: Cell::new(0), probed: RefCell::default() };
    while root.state.get() == State::Untried && reader.errors.borrow().len() < MOST_ERRORS {
        reader.gaps.set(0);
        reader.probed.borrow_mut().clear();
        match reader.entry(&root, None, PhantomData::<T>, false) {
            Ok(_) if reader.has_errors() => break,
            Ok(result) if reader.gaps.get() == 0 => return Ok(result),
            Ok(_) => reader.resumes.set(false),
            Err(_) => {}
        }
    }
    let mut errors = reader.errors.take();
    errors.sort_by_key(|error| error.location().map(|at| (at.source.name().to_owned(), at.span.start)));
    Err(errors)
}

pub(super) struct Reader<'t, 'd> {
    reveals: bool,
    errors: RefCell<Vec<Diagnostic>>,
    /// Whether this pass may skip the elements that earlier ones have dealt with.
    pub resumes: Cell<bool>,
    /// How often this pass has left something out or replaced it. An objection after that may be a false one.
    gaps: Cell<usize>,
    /// The entries that have had a probe in this pass, each with the group that it is in.
    probed: RefCell<Vec<(&'t Entry<'d>, Option<&'t Group<'d>>)>>,
}

impl<'t, 'd> Reader<'t, 'd> {
    fn has_errors(&self) -> bool {
        !self.errors.borrow().is_empty()
    }

    pub fn note_gap(&self) {
        self.gaps.update(|gaps| gaps + 1);
    }

    /// Reports a mistake in an entry, which later passes will not read.
    pub fn fail(&self, entry: &Entry<'_>, state: State, error: Diagnostic) -> Stop {
        entry.state.set(state);
        self.errors.borrow_mut().push(error);
        self.resumes.set(true);
        Stop::Again
    }

    /// The text that stands in place of `entry`, to learn what the type wants there.
    pub fn probe(&self, entry: &'t Entry<'d>, parent: Option<&'t Group<'d>>) -> String {
        self.note_gap();
        let mut probed = self.probed.borrow_mut();
        probed.push((entry, parent));
        format!("{PROBE}{}", probed.len() - 1)
    }

    /// Reads one entry of `parent`. If `is_probing`, blocks that serde buffers give probes.
    pub fn entry<S: DeserializeSeed<'t>>(
        &self,
        entry: &'t Entry<'d>,
        parent: Option<&'t Group<'d>>,
        seed: S,
        is_probing: bool,
    ) -> Result<S::Value, Stop> {
        let group = match &entry.content {
            Content::Blocks(group) if entry.state.get() == State::Untried => group,
            Content::Attribute(value, written) if entry.state.get() == State::Untried => {
                return self.attribute(entry, parent, value, written, seed);
            }
            Content::Label(value) if entry.state.get() == State::Untried => {
                let read = value.decode_written(seed, &|_| entry.name.location.clone());
                return read
                    .map_err(|misfit| self.fail(entry, State::Failed, wrong_label(entry, parent, misfit)));
            }
            Content::Unknown if entry.state.get() == State::Untried => {
                return Err(self.fail(entry, State::Failed, mistakes::unknown_blocks(&entry.name)));
            }
            _ => return self.stand_in(seed).inspect_err(|_| entry.state.set(State::Omitted)),
        };
        let (gaps, probes) = (self.gaps.get(), self.probed.borrow().len());
        let outcome = seed.deserialize(Blocks { reader: self, entry, group, parent, is_probing });
        let has_probes = self.probed.borrow().len() > probes;
        match outcome {
            Ok(result) => {
                group.is_probed.update(|is_probed| is_probed || (has_probes && group.is_buffered.get()));
                return Ok(result);
            }
            Err(Stop::Again) => {}
            Err(Stop::Mistake(error)) => drop(self.fail(entry, State::Failed, error)),
            Err(Stop::Objection(_, clue)) if has_probes => {
                group.is_probed.set(!self.learn_from(&clue));
                self.resumes.set(true);
            }
            Err(Stop::Objection(fault, clue)) => {
                self.report_objection(fault, clue, entry, self.gaps.get() > gaps)
            }
        }
        Err(Stop::Again)
    }

    pub fn stand_in<S: DeserializeSeed<'t>>(&self, seed: S) -> Result<S::Value, Stop> {
        self.note_gap();
        seed.deserialize(StandIn::default()).map_err(|_| Stop::Again)
    }

    fn attribute<S: DeserializeSeed<'t>>(
        &self,
        entry: &'t Entry<'d>,
        parent: Option<&Group<'d>>,
        value: &'t Value,
        written: &SourceExpr,
        seed: S,
    ) -> Result<S::Value, Stop> {
        let place = |path: &[PathStep]| written.source.at(locate(&written.expr, path));
        let readable = if self.reveals { entry.revealed.get_or_init(|| value.revealed()) } else { value };
        readable.decode_written(seed, &place).map_err(|misfit| {
            if misfit.needs_object && misfit.path.is_empty() && parent.is_some_and(lacks_label) {
                return Stop::Objection(misfit.fault, Clue::MissingField(LABEL));
            }
            let misfit = if self.reveals { without_secrets(misfit, value) } else { misfit };
            let location = place(&misfit.path);
            let fault = Fault::from(misfit.within(PathStep::Attribute(entry.name.text.clone())));
            self.fail(entry, State::Failed, fault.at(location))
        })
    }

    /// Notes what a probe was expected to be, and tells whether the clue came from one.
    fn learn_from(&self, clue: &Clue) -> bool {
        let (found, expected) = match clue {
            Clue::WrongValue { found, expected } => (found, expected.as_str()),
            Clue::UnknownVariant(name) => (name, "enum"),
            _ => return false,
        };
        let number = found.split_once(PROBE).and_then(|(_, rest)| rest.trim_end_matches('"').parse().ok());
        let Some((entry, parent)) =
            number.and_then(|number: usize| self.probed.borrow().get(number).copied())
        else {
            return false;
        };
        let Some(group) = entry.group() else { return false };
        let starts = |starts: &[&str]| starts.iter().any(|start| expected.starts_with(start));
        let shape = match group.blocks.first() {
            _ if starts(&["a sequence", "an array", "a tuple", "a set"]) => Shape::List,
            _ if starts(&["struct ", "internally tagged", "adjacently tagged"]) => Shape::Struct,
            Some(block) if is_primitive(expected) && group.labels().is_empty() => {
                self.fail(entry, State::Omitted, mistakes::not_an_argument(block));
                Shape::Natural
            }
            _ => Shape::Natural,
        };
        // The elements of a list have one type.
        let list = parent.filter(|parent| parent.wanted.get() == Some(Shape::List)).map(Group::one_by_one);
        let alike = list.unwrap_or(std::slice::from_ref(entry)).iter().filter_map(Entry::group);
        alike.for_each(|group| group.wanted.set(Some(shape)));
        true
    }

    /// Reports an objection to the blocks of `entry`, as near to its cause as the clue allows.
    fn report_objection(&self, fault: Fault, clue: Clue, entry: &Entry<'d>, has_gaps: bool) {
        let Some(group) = entry.group() else { return };
        let block = group.blocks.first().copied();
        let has_secret = self.reveals && group.blocks.iter().copied().any(holds_secret);
        // For buffered entries serde gives only a name or a value. An entry is blamed if no other has the same.
        let buffered = |test: &dyn Fn(&Entry<'d>) -> bool| {
            let first = entry.find(&test).filter(|_| group.is_buffered.get())?;
            entry.find(&|other| test(other) && !std::ptr::eq(other, first)).is_none().then_some(first)
        };
        let (culprit, error) = match &clue {
            Clue::MissingField(name) => return self.report_missing(name, entry, group),
            Clue::UnknownField(name, fields)
                if let Some(culprit) = buffered(&|it| *it.name.text == *name) =>
            {
                (culprit, mistakes::unknown_field(culprit, block, fields))
            }
            Clue::WrongValue { found: text, .. } | Clue::UnknownVariant(text)
                if let Some(culprit) = buffered(&|it| has_value(it, text)) =>
            {
                (culprit, fault.withheld_if(has_secret).at(culprit.location()))
            }
            _ if has_gaps && self.has_errors() => return entry.state.set(State::Failed),
            _ if has_gaps => return self.resumes.set(false),
            _ => {
                return drop(self.fail(
                    entry,
                    State::Failed,
                    fault.withheld_if(has_secret).at(entry.location()),
                ));
            }
        };
        group.is_probed.set(false);
        self.fail(culprit, State::Omitted, error);
    }

    fn report_missing(&self, name: &'static str, entry: &Entry<'d>, group: &Group<'d>) {
        let is_left_out =
            |inner: &Entry<'_>| *inner.name.text == *name && inner.state.get() != State::Untried;
        let is_reported = group.missing.borrow().iter().any(|(known, _)| *known == name)
            || group.entries_so_far().any(is_left_out)
            || (group.is_buffered.get() && entry.find(&|it| has_inside(it, &is_left_out)).is_some());
        if is_reported {
            return entry.state.set(State::Failed);
        }
        group.missing.borrow_mut().push((name, true));
        let error = mistakes::missing_field(name, group.blocks.first().copied(), entry.location());
        // Without its label, the body of a block may be taken for something else.
        self.fail(entry, if name.starts_with('$') { State::Failed } else { State::Untried }, error);
    }
}

/// Whether serde's words for what it expects are those of a bool or a number, such as `u16`.
fn is_primitive(expected: &str) -> bool {
    let is_width = |width: &str| width == "size" || width.parse::<u8>().is_ok();
    expected == "a boolean" || expected.strip_prefix(['u', 'i', 'f']).is_some_and(is_width)
}

/// Whether a block that is read as a map of structs is more likely one of those structs.
fn lacks_label(group: &Group<'_>) -> bool {
    let is_object = |entry: &Entry<'_>| matches!(entry.content, Content::Attribute(value, _) if value.as_mapping().is_some());
    group.is_map.get() && !group.entries_so_far().any(is_object)
}

fn has_inside(entry: &Entry<'_>, test: &impl Fn(&Entry<'_>) -> bool) -> bool {
    entry.group().is_some_and(|group| group.entries_so_far().any(test))
}

fn holds_secret(block: &Block) -> bool {
    block.members.iter().any(|member| match member {
        Member::Attribute { value, .. } => value.as_ref().is_some_and(|value| value.deep_marks().any()),
        _ => member.as_block().is_some_and(holds_secret),
    })
}

/// Whether an attribute or a label holds the value that serde describes as `text`.
fn has_value(entry: &Entry<'_>, text: &str) -> bool {
    fn holds(value: &Value, text: &str) -> bool {
        let is_described = |found: Unexpected<'_>| found.to_string() == text;
        value.as_str() == Some(text)
            || value.as_unexpected().is_some_and(is_described)
            || value.elements().is_some_and(|elements| elements.iter().any(|element| holds(element, text)))
    }
    match &entry.content {
        Content::Attribute(value, _) => holds(value, text),
        Content::Label(value) => holds(value, text),
        _ => false,
    }
}

fn wrong_label(entry: &Entry<'_>, parent: Option<&Group<'_>>, misfit: Misfit) -> Diagnostic {
    let label = match misfit.path.first() {
        Some(PathStep::Index(index)) => parent.and_then(|parent| parent.labels().get(*index)),
        _ => None,
    };
    let is_count = *entry.name.text == *LABELS && misfit.path.is_empty();
    let summary =
        if is_count { "the block has the wrong number of labels" } else { "the label is not valid" };
    misfit.fault.restate(Code::InvalidBlock, summary).at(label.unwrap_or(&entry.name).location.clone())
}

fn without_secrets(misfit: Misfit, value: &Value) -> Misfit {
    let (path, part) = value.follow_unmarked(&misfit.path);
    // The name of a missing attribute tells nothing about the others' values.
    let marks = if misfit.fault.code() == Code::MissingAttribute { part.marks() } else { part.deep_marks() };
    Misfit { path: path.to_vec(), ..misfit.fault.withheld_if(marks.any()).into() }
}
