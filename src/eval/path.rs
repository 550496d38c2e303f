//! The steps that follow a term: attributes, indices, slices and splats.

use std::sync::atomic::Ordering::Relaxed;

use super::evaluator::{Evaluator, Loops};
use super::failure::Checkpoint;
use crate::check::{Node, Step, StepKind, splat_of_null};
use crate::diagnostic::{Code, Fault, Span};
use crate::function::Function;
use crate::types::Type;
use crate::value::{Unknown, Value, View};

impl<'a> Evaluator<'a> {
    /// Follows plain steps through plain values. It gives up on anything else, failures included.
    #[inline]
    pub fn peek_steps<'v>(
        &self,
        mut value: &'v Value,
        steps: &'v [Step],
        loops: Loops<'v>,
    ) -> Option<&'v Value>
    where
        'a: 'v,
    {
        for step in steps {
            value = match &step.kind {
                StepKind::Attribute { name, hint } => {
                    let (entries, mut position) = (value.as_mapping()?, hint.load(Relaxed) as usize);
                    if entries.keys().get(position) != Some(name) {
                        position = entries.shared_keys().position(name)?;
                        hint.store(position as u32, Relaxed);
                    }
                    entries.values().get(position)?
                }
                StepKind::Index(key) => self.peek_element(value, key, loops)?,
                StepKind::Slice(..) | StepKind::Splat(_) => return None,
            };
        }
        Some(value)
    }

    #[inline(never)]
    fn peek_element<'v>(&self, value: &'v Value, key: &'v Node, loops: Loops<'v>) -> Option<&'v Value>
    where
        'a: 'v,
    {
        value.plain_index(self.peek(key, loops)?)
    }

    pub fn path(&mut self, path: &Node, base: &Node, steps: &[Step], loops: Loops<'_>) -> Value {
        let before = self.failures.checkpoint();
        let base = self.operand(base, loops);
        self.follow_since(before, path, &base, steps, loops)
    }

    fn follow(&mut self, path: &Node, start: &Value, steps: &[Step], loops: Loops<'_>) -> Value {
        self.follow_since(self.failures.checkpoint(), path, start, steps, loops)
    }

    /// A splat after any failure since `before` has no type.
    fn follow_since(
        &mut self,
        before: Checkpoint,
        path: &Node,
        start: &Value,
        steps: &[Step],
        loops: Loops<'_>,
    ) -> Value {
        let mut reached = None;
        for step in steps {
            let value = reached.as_ref().unwrap_or(start);
            reached = Some(match &step.kind {
                StepKind::Attribute { name, .. } => value.attribute(name).unwrap_or_else(|| {
                    self.fail(step.span, Some(path), loops, || value.attribute_fault(name))
                }),
                StepKind::Index(key) => {
                    let key = self.operand(key, loops);
                    value.index(&key).unwrap_or_else(|| {
                        self.fail(step.span, Some(path), loops, || value.index_fault(&key))
                    })
                }
                StepKind::Slice(function, bounds) => self
                    .slice(function, value, bounds, loops)
                    .unwrap_or_else(|fault| self.fail_in(step.span, Some(path), loops, fault)),
                StepKind::Splat(_) if self.failures.any_since(before) => return Value::UNKNOWN,
                StepKind::Splat(each) => {
                    let was_secret = self.context.is_secret.get();
                    self.context.is_secret.set(was_secret || value.marks().any());
                    let result = self.splat(path, value, each, step.span, loops);
                    self.context.is_secret.set(was_secret);
                    if value.is_null() && !result.is_known() {
                        result
                    } else {
                        result.with_marks(value.marks())
                    }
                }
            });
        }
        reached.unwrap_or_else(|| start.clone())
    }

    fn slice(
        &mut self,
        slice: &Function,
        of: &Value,
        bounds: &[Option<Node>; 2],
        loops: Loops<'_>,
    ) -> Result<Value, Fault> {
        let start = bounds[0].as_ref().map_or(0.into(), |start| self.value(start, loops));
        let end = bounds[1].as_ref().map_or_else(|| of.element_count(), |end| self.value(end, loops));
        slice.call(&mut [of.clone(), start, end], self.context, &self.compiled.registry)
    }

    fn splat(&mut self, path: &Node, marked: &Value, each: &[Step], span: Span, loops: Loops<'_>) -> Value {
        let source = marked.bare();
        let items = match source.view() {
            View::List(items) | View::Set(items) | View::Tuple(items) => items,
            View::Null if source.ty().is_sequence() => {
                return self.fail(span, Some(path), loops, splat_of_null);
            }
            View::Null => &[],
            View::Unknown if *source == Value::UNKNOWN => return Value::UNKNOWN,
            View::Unknown if source.ty().is_sequence() => {
                return self.splat_of_unknown(path, source, each, loops);
            }
            _ => std::slice::from_ref(marked),
        };
        if let Err(fault) = self.context.spend(items.len() * (each.len() + 1)) {
            return self.fail_with(span, fault);
        }
        let before = self.failures.checkpoint();
        let mut results = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            results.push(match self.peek_steps(item, each, loops) {
                Some(found) => found.clone(),
                None => self.follow(path, item, each, loops),
            });
            if self.failures.any_since(before) {
                let sequence = match source.as_sequence() {
                    Some(_) => {
                        self.note_element(before, &index.into());
                        source.clone()
                    }
                    None if source.is_certainly_not_null() => Value::tuple([source.clone()]),
                    None => return Value::UNKNOWN,
                };
                let (shape, _) =
                    self.attempt(|evaluator| evaluator.splat_of_unknown(path, &sequence, each, loops));
                return Value::unknown(&shape.ty());
            }
        }
        let result = match source.view() {
            View::Unknown if !source.is_certainly_not_null() => return Value::UNKNOWN,
            View::List([]) | View::Set([]) => return self.splat_of_unknown(path, source, each, loops),
            View::List(_) | View::Set(_) => match Value::share_type(&mut results) {
                Ok(element) => Value::list_of(element, results),
                Err(_) => return self.fail(span, Some(path), loops, uneven_splat),
            },
            _ => Value::tuple(results),
        };
        self.made(result, span)
    }

    /// The result as far as the type and the length of `source` tell it.
    fn splat_of_unknown(&mut self, path: &Node, source: &Value, each: &[Step], loops: Loops<'_>) -> Value {
        let mut result_for = |item: &Type| self.follow(path, &Value::unknown(item), each, loops).ty();
        let ty = source.ty();
        match ty.collection_element() {
            Some(element) => {
                let (least, most) = source.length_bounds();
                Unknown::of(&Type::list(result_for(element))).not_null().of_length(least, most).into()
            }
            None => Value::unknown_not_null(&ty.map_parts(result_for)),
        }
    }
}

fn uneven_splat() -> Fault {
    Fault::new(Code::TypeMismatch, "the splat gives elements of different types, which a list cannot hold")
        .help("use a `for` expression instead")
}
