//! Unknown values, and their refinements: not null, a prefix, or bounds on a number or a length.

use std::sync::Arc;

use unicode_segmentation::UnicodeSegmentation;

use super::repr::Repr;
use super::{Number, Value, View};
use crate::text::{Keys, Str};
use crate::types::Type;

/// An unknown's type and refinements. Converting it into a [`Value`] may find that only one value is left.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Unknown {
    ty: Type,
    not_null: bool,
    bounds: Bounds,
}

/// All bounds are inclusive.
#[derive(Clone, Debug, PartialEq)]
enum Bounds {
    None,
    Prefix(Str),
    Number(Number, Number),
    Length(usize, usize),
}

impl Unknown {
    pub fn of(ty: &Type) -> Self {
        Self { ty: ty.erased().required(), not_null: false, bounds: Bounds::None }
    }

    pub fn ty(&self) -> &Type {
        &self.ty
    }

    pub fn not_null(self) -> Self {
        self.not_null_if(true)
    }

    pub fn not_null_if(self, certain: bool) -> Self {
        Self { not_null: self.not_null || certain, ..self }
    }

    /// A string that starts with `text`.
    pub fn starting_with(self, text: &str) -> Self {
        Self { bounds: Bounds::Prefix(certain_prefix(text)), ..self }
    }

    pub fn between(self, least: Number, most: Number) -> Self {
        Self { bounds: Bounds::Number(least, most), ..self }
    }

    pub fn of_length(self, least: usize, most: usize) -> Self {
        Self { bounds: Bounds::Length(least, most), ..self }
    }

    fn only_value(&self) -> Option<Value> {
        match (&self.bounds, &self.ty) {
            _ if !self.not_null => None,
            (Bounds::Number(least, most), _) if least == most => Some(least.clone().into()),
            (Bounds::Length(least, most), ty) if least == most => {
                let element = ty.collection_element()?;
                let items = || vec![Value::unknown(element); *least];
                match (ty, least) {
                    (Type::List(_), _) => Some(Value::list_of(element.clone(), items())),
                    (Type::Set(_), 0 | 1) => Some(Value::set_of(element.clone(), items())),
                    (Type::Map(_), 0) => {
                        Some(Value::map_of(element.clone(), Keys::from_sorted(vec![]), vec![]))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// `text` without its last character, if what follows could combine with that.
fn certain_prefix(text: &str) -> Str {
    let text = Str::from(text);
    let never_combines = |last: &str| {
        matches!(last.as_bytes(), [byte] if matches!(byte, b' ' | b'\t')
            || (byte.is_ascii_punctuation() && !b"<=>`".contains(byte)))
    };
    match text.grapheme_indices(true).next_back() {
        Some((start, last)) if !never_combines(last) => Str::normal(&text[..start]),
        _ => text,
    }
}

impl From<Unknown> for Value {
    fn from(unknown: Unknown) -> Self {
        if unknown.ty == Type::Dynamic {
            return Value::UNKNOWN;
        }
        unknown.only_value().unwrap_or_else(|| Value(Repr::Unknown(Some(Arc::new(unknown)))))
    }
}

/// These ignore a value's own marks, and work on known and unknown values alike.
impl Value {
    /// A value of the given type that is not known yet, such as an attribute of a resource before apply.
    pub fn unknown(ty: &Type) -> Self {
        Unknown::of(ty).into()
    }

    /// An unknown that is known not to be null, as the results of operators are.
    pub(crate) fn unknown_not_null(ty: &Type) -> Self {
        Unknown::of(ty).not_null().into()
    }

    /// An unknown of no type that is not null, such as a resource whose provider's schema is missing.
    pub(crate) fn unknown_object() -> Self {
        Self(Repr::Unknown(Some(Arc::new(Unknown::of(&Type::Dynamic).not_null()))))
    }

    fn refinements(&self) -> Option<&Unknown> {
        if let Repr::Unknown(unknown) = &self.bare().0 { unknown.as_deref() } else { None }
    }

    /// The same value, promised not to be null.
    pub(crate) fn assume_not_null(self) -> Self {
        match self.refinements() {
            Some(unknown) if !unknown.not_null => {
                Value::from(unknown.clone().not_null()).with_marks(self.marks())
            }
            _ => self,
        }
    }

    /// The same string, promised to start with `prefix`, or `None` if what is known of it disagrees.
    pub(crate) fn assume_prefix(&self, prefix: &str) -> Option<Self> {
        let (prefix, known) = (certain_prefix(prefix), self.known_prefix());
        match self.refinements() {
            _ if known.starts_with(prefix.as_str()) => Some(self.clone()),
            _ if !prefix.starts_with(known) => None,
            Some(unknown) => Some(Unknown { bounds: Bounds::Prefix(prefix), ..unknown.clone() }.into()),
            None => Some(self.clone()),
        }
    }

    /// The same collection, promised to have a length in these bounds, or `None` if it cannot have one.
    pub(crate) fn assume_length(&self, least: usize, most: usize) -> Option<Self> {
        let (fewest, longest) = self.length_bounds();
        let (least, most) = (least.max(fewest), most.min(longest));
        let refined = |unknown: &Unknown| unknown.clone().of_length(least, most).into();
        (least <= most).then(|| self.refinements().map_or_else(|| self.clone(), refined))
    }

    pub(crate) fn is_certainly_not_null(&self) -> bool {
        if self.is_known() {
            !self.is_null()
        } else {
            self.refinements().is_some_and(|unknown| unknown.not_null)
        }
    }

    /// The text that a string certainly starts with.
    pub(crate) fn known_prefix(&self) -> &str {
        match self.refinements() {
            Some(Unknown { bounds: Bounds::Prefix(prefix), .. }) => prefix,
            _ => self.bare().as_str().unwrap_or_default(),
        }
    }

    /// The least and the most that a number can be.
    pub(crate) fn number_bounds(&self) -> (Number, Number) {
        match (self.refinements(), self.bare().as_number()) {
            (Some(Unknown { bounds: Bounds::Number(least, most), .. }), _) => (least.clone(), most.clone()),
            (_, Some(number)) => (number.clone(), number.clone()),
            _ => (Number::infinity(true), Number::infinity(false)),
        }
    }

    /// The fewest and the most elements that a container can have. `usize::MAX` stands for no bound.
    pub(crate) fn length_bounds(&self) -> (usize, usize) {
        match (self.refinements(), self.bare().view()) {
            (Some(Unknown { bounds: Bounds::Length(least, most), .. }), _) => (*least, *most),
            // Unknown elements may turn out to be equal.
            (_, View::Set(items)) if !self.is_wholly_known() => (1, items.len()),
            _ => {
                let length = self.bare().elements().map(<[Value]>::len).or_else(|| self.ty().length());
                length.map_or((0, usize::MAX), |length| (length, length))
            }
        }
    }

    /// The number of elements of a container, which is unknown where its bounds differ.
    pub(crate) fn element_count(&self) -> Value {
        match self.length_bounds() {
            (least, most) if least == most => least.into(),
            (least, most) => {
                let most = most.min(i64::MAX as usize);
                Unknown::of(&Type::Number).not_null().between(least.into(), most.into()).into()
            }
        }
    }

    /// Whether this unknown can turn out to be `known`, which is not null.
    pub(super) fn may_become(&self, known: &Value) -> bool {
        let Some(unknown) = self.refinements() else { return true };
        let ty = known.ty();
        let types_agree =
            if unknown.ty.has_placeholder() { ty.may_equal(&unknown.ty) } else { ty == unknown.ty };
        types_agree
            && match &unknown.bounds {
                Bounds::None => true,
                Bounds::Prefix(prefix) => known.known_prefix().starts_with(prefix.as_str()),
                Bounds::Number(least, most) => known
                    .as_number()
                    .is_none_or(|number| number.compare(least).is_ge() && number.compare(most).is_le()),
                Bounds::Length(least, most) => {
                    let (fewest, longest) = known.length_bounds();
                    longest >= *least && fewest <= *most
                }
            }
    }
}
