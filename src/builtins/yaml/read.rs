use std::borrow::Cow;

use foldhash::HashMap;
use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, Span, StructureStyle, Tag};

use super::scalar::{self, Scalar, standard_name, unsupported};
use super::{dialect, invalid};
use crate::diagnostic::{Fault, Limit, Limits};
use crate::value::{Assembler, DecodeError, Value};

/// Each rewrite of the text means parsing it again, so only a few are allowed.
const MOST_REWRITES: usize = 16;

/// The value of the one document in a YAML text, which may take `room` bytes.
pub(crate) fn read_yaml(text: &str, limits: &Limits, room: usize) -> Result<Value, DecodeError> {
    dialect::check_characters(text)?;
    let mut rewritten = Cow::Borrowed(text);
    let mut rewrites_left = MOST_REWRITES;
    loop {
        let outcome = read_document(&rewritten, limits, room);
        let Err(error) = outcome else { return outcome };
        match dialect::rewrite(&rewritten, error.offset) {
            Some(better) if rewrites_left > 0 && !error.fault.is_fatal() => rewritten = better.into(),
            _ => {
                return Err(DecodeError {
                    offset: error.offset.saturating_sub(rewritten.len() - text.len()),
                    ..error
                });
            }
        }
        rewrites_left -= 1;
    }
}

pub(super) fn events<'a>(
    text: &'a str,
    limits: &Limits,
) -> impl Iterator<Item = Result<(Event<'a>, Span), ScanError>> + use<'a> {
    let options = granit_parser::options! {
        bom_inside_document_as_content: true,
        block_scalar_eof_without_line_feed: true,
        block_scalar_indent_at_least_one: true,
        emit_anchor_events: true,
        flow_nesting_limit: limits.depth,
        block_nesting_limit: limits.depth,
    };
    Parser::new_from_str_with_options(text, options)
}

fn read_document(text: &str, limits: &Limits, room: usize) -> Result<Value, DecodeError> {
    let assembler = Assembler::new(limits, room);
    let mut document =
        Document { assembler, open: Vec::new(), anchors: HashMap::default(), has_started: false };
    for item in events(text, limits) {
        let (event, span) = item.map_err(|error| malformed(&error, limits))?;
        dialect::check_event(&event, &span, text, document.is_in_flow())
            .and_then(|()| document.add(event))
            .map_err(|fault| at(&span.start, fault))?;
    }
    Ok(document.assembler.last())
}

fn at(marker: &Marker, fault: Fault) -> DecodeError {
    DecodeError { offset: marker.byte_offset().unwrap_or_default(), fault }
}

fn malformed(error: &ScanError, limits: &Limits) -> DecodeError {
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => at(error.marker(), limits.exceeded(Limit::Depth)),
        _ => at(error.marker(), invalid(error.info())),
    }
}

/// What the next node is to the collection that holds it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Element,
    Key,
    Value,
    /// The value of a `<<` key.
    Merged,
}

struct Collection {
    next: Role,
    anchor: usize,
    is_flow: bool,
}

/// The parser's number for a node that has no anchor.
const NO_ANCHOR: usize = 0;

struct Document<'a> {
    assembler: Assembler<'a>,
    open: Vec<Collection>,
    anchors: HashMap<usize, Value>,
    has_started: bool,
}

impl<'a> Document<'a> {
    fn is_in_flow(&self) -> bool {
        self.open.last().is_some_and(|collection| collection.is_flow)
    }

    fn next_role(&self) -> Role {
        self.open.last().map_or(Role::Element, |collection| collection.next)
    }

    fn expect(&mut self, role: Role) {
        if let Some(collection) = self.open.last_mut() {
            collection.next = role;
        }
    }

    #[inline]
    fn add(&mut self, event: Event<'a>) -> Result<(), Fault> {
        let is_key = self.next_role() == Role::Key;
        match event {
            Event::DocumentStart { .. } if self.has_started => Err(invalid("a second document starts here")),
            Event::DocumentStart { .. } => {
                self.has_started = true;
                Ok(())
            }
            Event::StreamEnd { .. } if !self.has_started => Err(invalid("there is no document")),
            Event::Scalar { value, style, tag, .. } if is_key => self.key(value, style, tag.as_deref()),
            Event::Alias { .. } | Event::SequenceStart { .. } | Event::MappingStart { .. } if is_key => {
                Err(invalid("a key cannot be an alias, a sequence or a mapping"))
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.assembler.push(scalar::value(&value, style, tag.as_deref())?)?;
                self.finish_node(anchor_id)
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id),
            Event::SequenceStart { style, anchor_id, tag, .. } => {
                self.start(Role::Element, style, anchor_id, tag.as_deref())
            }
            Event::MappingStart { style, anchor_id, tag, .. } => {
                self.start(Role::Key, style, anchor_id, tag.as_deref())
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(),
            _ => Ok(()),
        }
    }

    fn key(&mut self, text: Cow<'a, str>, style: ScalarStyle, tag: Option<&Tag>) -> Result<(), Fault> {
        if tag.map_or(text == "<<", |tag| standard_name(tag).as_deref() == Some("merge")) {
            self.expect(Role::Merged);
            return Ok(());
        }
        let name = match scalar::resolve(&text, style, tag)? {
            Scalar::Text => text,
            other => other.spelled(&text).ok_or_else(|| invalid("a key cannot be null"))?.into(),
        };
        self.assembler.key(name);
        self.expect(Role::Value);
        Ok(())
    }

    fn alias(&mut self, anchor: usize) -> Result<(), Fault> {
        let value = self.anchors.get(&anchor).cloned();
        self.assembler
            .push(value.ok_or_else(|| invalid("an alias must name a finished value, and not a key"))?)?;
        self.finish_node(NO_ANCHOR)
    }

    fn start(
        &mut self,
        next: Role,
        style: StructureStyle,
        anchor: usize,
        tag: Option<&Tag>,
    ) -> Result<(), Fault> {
        let fitting = if next == Role::Key { "map" } else { "seq" };
        if let Some(tag) = tag.filter(|tag| standard_name(tag).as_deref() != Some(fitting)) {
            return Err(unsupported(tag));
        }
        self.open.push(Collection { next, anchor, is_flow: style == StructureStyle::Flow });
        self.assembler.open()
    }

    fn end(&mut self) -> Result<(), Fault> {
        let Some(Collection { next, anchor, .. }) = self.open.pop() else { return Ok(()) };
        if next == Role::Element {
            self.assembler.close_tuple()?;
        } else {
            self.assembler.close_object(|_, _, _| Ok(()))?;
        }
        self.finish_node(anchor)
    }

    /// Deals with the node that the assembler has just been given.
    #[inline]
    fn finish_node(&mut self, anchor: usize) -> Result<(), Fault> {
        if anchor != NO_ANCHOR {
            self.anchors.insert(anchor, self.assembler.last());
        }
        match self.next_role() {
            Role::Element => return Ok(()),
            Role::Merged => self.merge()?,
            Role::Key | Role::Value => {}
        }
        self.expect(Role::Key);
        Ok(())
    }

    /// Replaces the last node, a mapping or a sequence of them, with the entries. Later ones overwrite earlier ones.
    fn merge(&mut self) -> Result<(), Fault> {
        let merged = self.assembler.take_last();
        for mapping in merged.as_sequence().unwrap_or(std::slice::from_ref(&merged)) {
            let entries =
                mapping.as_mapping().ok_or_else(|| invalid("`<<` takes a mapping or a sequence of them"))?;
            for (name, value) in entries.iter() {
                self.assembler.key(name.to_string().into());
                self.assembler.push(value.clone())?;
            }
        }
        Ok(())
    }
}
