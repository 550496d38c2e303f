//! The body of a block whose provider's schema is known, compiled to give the object that it configures.

use std::sync::Arc;

use super::source_expr::Argument;
use super::variable::locate;
use crate::check::Compiled;
use crate::diagnostic::{Code, Diagnostic, Fault, Location};
use crate::schema::{BlockSchema, NestedBlock, Nesting, Presence};
use crate::text::Str;
use crate::types::{Mismatch, PathStep, Type};

/// The arguments and nested blocks that the schema knows.
pub(crate) struct Configuration {
    pub schema: Arc<BlockSchema>,
    pub arguments: Vec<TypedArgument>,
    pub groups: Vec<BlockGroup>,
    /// The first misplaced or missing part. In a `dynamic` block, it fails a run only if a block is made.
    pub error: Option<Diagnostic>,
}

pub(crate) struct TypedArgument {
    pub written: Argument,
    pub value: Compiled,
    /// Its position among the attributes of the block's object.
    pub position: usize,
    pub constraint: Type,
    pub presence: Presence,
    pub is_sensitive: bool,
    /// Whether it is saved in the state, and so cannot be ephemeral.
    pub is_stored: bool,
}

/// All nested blocks of one kind.
pub(crate) struct BlockGroup {
    pub kind: Str,
    pub schema: NestedBlock,
    /// Its position among the attributes of the outer block's object.
    pub position: usize,
    /// The place of the outer block.
    pub outer: Location,
    pub members: Vec<GroupMember>,
}

/// One nested block as it is written, or one `dynamic` block.
pub(crate) struct GroupMember {
    pub location: Location,
    /// Its key, if the blocks make a map.
    pub label: Str,
    pub dynamic: Option<DynamicHead>,
    pub content: Configuration,
}

pub(crate) struct DynamicHead {
    pub for_each: Compiled,
    /// The position of the iterator among the extra slots.
    pub iterator: usize,
    pub labels: Option<Compiled>,
}

/// The checker and the evaluator make the same errors, so that a mistake which both find is reported once.
impl TypedArgument {
    pub fn misfit(&self, mismatch: Mismatch, is_secret: bool) -> Diagnostic {
        let Argument { name, value, .. } = &self.written;
        let is_secret = is_secret || self.is_sensitive;
        let span = if is_secret { value.expr.span } else { locate(&value.expr, mismatch.path()) };
        let detail = format!("{}{}: {}", name.text, PathStep::spell(mismatch.path()), mismatch.problem());
        let whole =
            (!mismatch.path().is_empty()).then(|| format!("`{}` is {}", name.text, self.constraint.brief()));
        mismatch
            .into_fault(Code::TypeMismatch, "the value does not fit the argument's type")
            .detail(detail)
            .preceded_by_notes(Vec::from_iter(whole))
            .withheld_if(is_secret)
            .at(value.source.at(span))
    }

    pub fn null_refused(&self) -> Diagnostic {
        Fault::new(Code::NullValue, "a required argument is null")
            .detail(format_args!("`{}` must have a value", self.written.name.text))
            .at(self.written.value.location())
    }
}

/// The fault of a value for an attribute that only the provider sets.
pub(crate) fn only_computed(name: &str) -> Fault {
    Fault::new(Code::InvalidBlock, "the attribute cannot be set")
        .detail(format_args!("only the provider gives `{name}` a value"))
        .help("remove it")
}

impl BlockGroup {
    pub fn too_few(&self, count: usize) -> Option<Diagnostic> {
        let (least, kind) = (self.schema.min_items, &self.kind);
        (count < least).then(|| {
            let fault = Fault::new(Code::InvalidBlock, "the block lacks a required block");
            match least {
                1 => fault.detail(format_args!("the `{kind}` block is missing")),
                _ => fault.detail(format_args!("it needs {least} `{kind}` blocks, and has {count}")),
            }
            .at(self.outer.clone())
        })
    }

    /// The error if `member` brings the number of blocks to `count`, and that is too many.
    pub fn too_many(&self, count: usize, member: &GroupMember) -> Option<Diagnostic> {
        let is_single = matches!(self.schema.nesting, Nesting::Single | Nesting::Group);
        let most = self.schema.max_items.or(is_single.then_some(1)).filter(|most| count > *most)?;
        let fault = Fault::new(Code::InvalidBlock, "there are too many blocks of this kind");
        let fault = match most {
            1 => fault.detail(format_args!("there can be only one `{}` block", self.kind)),
            _ => fault.detail(format_args!("there can be at most {most} `{}` blocks", self.kind)),
        };
        Some(fault.at(member.location.clone()))
    }
}
