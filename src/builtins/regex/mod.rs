//! Searching and replacing, with regular expressions in RE2 syntax.

mod class;
mod pattern;
mod reader;
mod replacement;
mod search;
mod shape;
mod syntax;

use self::pattern::Pattern;
use self::replacement::Part;
use self::search::Search;
use self::shape::Shape;
use self::syntax::{Alphabet, translate};
use crate::diagnostic::Fault;
use crate::function::{Call, Context, Query};
use crate::text::Str;
use crate::types::Type;
use crate::value::Value;

builtins! {
    /// Gives the first match of a regular expression in RE2 syntax, and fails if there is none.
    ///
    /// The result is the matched text if the pattern has no groups, a tuple if it has unnamed ones,
    /// and an object if it has named ones. A group that took no part in the match is null.
    #[example(r#"regex("(\\w+)-(\\d+)", "node-12")"# => r#"["node", "12"]"#)]
    #[returns(match_type)]
    fn regex(call: &Call, pattern: &str, text: &str) -> Value {
        let pattern = Pattern::for_searching(pattern, text, call.context)?;
        let shape = pattern.shape.as_ref().map_err(Fault::clone)?;
        let mut search = Search::new(&pattern, text, true);
        if search.advance(call.context)?.is_none() {
            return Err(Fault::argument(1, "the pattern matches no part of the text"));
        }
        shape.value(&search, call.context)
    }

    /// Lists all matches of a regular expression that do not overlap, each as `regex` gives it.
    #[example(r#"regexall("\\d+", "1.22.3")"# => r#"tolist(["1", "22", "3"])"#)]
    #[gives(Type::list(Type::Any))]
    #[returns(|query| match_type(query).map(Type::list))]
    fn regexall(call: &Call, pattern: &str, text: &str) -> Value {
        all_matches(pattern, text, call.context)
    }

    /// Replaces every occurrence of `search` in `text`.
    ///
    /// Between slashes, `search` is a regular expression. Then `$1` or `$name` in the replacement stands
    /// for a group, as does `${1}` where a letter or a digit follows, and `$$` for a dollar sign.
    #[example(r#"replace("web-12", "/(\\w+)-(\\d+)/", "$2.$1")"# => r#""12.web""#)]
    #[returns(replace_rule)]
    fn replace(call: &Call, text: &Str, search: &str, replacement: &str) -> Str {
        match between_slashes(search) {
            Some(pattern) => replace_matches(text, pattern, replacement, call.context),
            None => replace_text(text, search, replacement, call.context),
        }
    }
}

fn groups_of(pattern: &str, context: &Context) -> Result<Vec<Str>, Fault> {
    context.limits.with_stack(|| Ok(translate(pattern, Alphabet::Ascii, context)?.groups))
}

fn match_type(query: &Query) -> Result<Type, Fault> {
    let Some(pattern) = query.text(0) else { return Ok(Type::Any) };
    Ok(Shape::of(&groups_of(pattern, query.context)?)?.ty())
}

fn replace_rule(query: &Query) -> Result<Type, Fault> {
    let groups =
        |search| between_slashes(search).map(|pattern| groups_of(pattern, query.context)).transpose();
    query.check_literal(1, groups).map_err(|fault| fault.blame(1))?;
    Ok(Type::String)
}

fn between_slashes(search: &str) -> Option<&str> {
    search.strip_prefix('/')?.strip_suffix('/')
}

fn all_matches(pattern: &str, text: &str, context: &Context) -> Result<Value, Fault> {
    let pattern = Pattern::for_searching(pattern, text, context)?;
    let shape = pattern.shape.as_ref().map_err(Fault::clone)?;
    let mut search = Search::new(&pattern, text, true);
    let (mut matches, mut bytes) = (Vec::new(), 0);
    while search.advance(context)?.is_some() {
        let found = shape.value(&search, context)?;
        bytes += found.weight();
        context.ensure_room(bytes)?;
        matches.push(found);
    }
    Ok(Value::list_of(shape.ty(), matches))
}

fn replace_matches(text: &Str, pattern: &str, replacement: &str, context: &Context) -> Result<Str, Fault> {
    let pattern = Pattern::for_searching(pattern, text, context).map_err(|fault| fault.blame(1))?;
    context.spend_on_bytes(replacement.len().saturating_mul(pattern.groups.len()))?;
    let parts = replacement::parse(replacement, &pattern.groups);
    let mut search = Search::new(&pattern, text, parts.iter().any(|part| matches!(part, Part::Group(_))));
    let (mut replaced, mut copied) = (String::with_capacity(text.len()), 0);
    while let Some(found) = search.advance(context)? {
        context.spend(parts.len())?;
        replaced.push_str(&text[copied..found.start]);
        for piece in parts.iter().map(|part| part.text(&search)) {
            context.ensure_room(replaced.len() + piece.len())?;
            replaced.push_str(piece);
        }
        copied = found.end;
    }
    replaced.push_str(&text[copied..]);
    Ok(replaced.into())
}

fn replace_text(text: &Str, search: &str, replacement: &str, context: &Context) -> Result<Str, Fault> {
    if !text.contains(search) {
        return Ok(text.clone());
    }
    // Counting the matches is a second pass, which only a result that may not fit is worth.
    let growth = replacement.len().saturating_sub(search.len());
    if growth.saturating_mul(text.len() + 1) > context.memory_left() {
        context.ensure_room(growth.saturating_mul(text.matches(search).count()))?;
    }
    Ok(text.replace(search, replacement).into())
}
