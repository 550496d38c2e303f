//! The type rules of functions on unions, expansions, partly known lengths and literal patterns.

use crate::support::{assert_all, console};

#[test]
fn results_keep_what_the_arguments_tell() {
    let console = console();
    let cases = [
        ("concat([1], [for z in var.zones : z])[0]", "number"),
        ("concat(var.grid...)", "list(number)"),
        ("concat(var.zones, var.unknown)", "list(any) | tuple(any...)"),
        (
            "concat(var.zones, [for row in var.grid : var.grid]...)",
            "list(string) | tuple((string | list(number))...)",
        ),
        ("slice(concat([1, true], var.zones), 1, 4)[0]", "bool"),
        ("flatten([for s in var.servers : s.up ? [{ id = s.id }] : []])", "tuple(object({id = string})...)"),
        ("merge(var.tags, { a = 1 }).a", "number"),
        ("merge({ a = 1 }, var.tags).a", "number | string"),
        ("merge({ a = 1 }, var.unknown, null, { b = true }).b", "bool"),
        ("merge({ a = 1 }, var.unknown_bool ? { a = true } : null).a", "bool | number"),
        ("merge([for s in var.servers : var.tags]...)", "map(string)"),
        ("coalesce(var.zones...)", "string"),
        ("coalescelist([], var.zones, [1])", "list(string) | tuple([number])"),
        ("one([for s in var.servers : s.id])", "string"),
        ("setunion(var.grid...)", "set(number)"),
        ("setproduct([for s in var.servers : s.id], [1])", "list(tuple([string, number]))"),
        (r#"regexall("(?P<a>.)", var.name)"#, "list(object({a = string}))"),
        (r#"regex(var.name, "a")"#, "any"),
        (r#"format("%s %s %s", var.name, var.zones...)"#, "string"),
        (r#"format("%d", var.unknown_bool ? var.name : null)"#, "string"),
        (r#"formatlist("%s %d", var.zones, var.unknown)"#, "list(string)"),
        (r#"formatlist("%z", [], var.name)"#, "list(string)"),
        (r#"replace(var.name, "(", "")"#, "string"),
        // In these the branch that would fail is dead.
        ("length([var.name]) > 0 ? 1 : var.zones.x", "number"),
        (r#"contains(keys(var.unknown_object), "k") ? var.unknown_object.k : 1"#, "number"),
        (r#"lookup(var.unknown_object, "k", false) ? var.unknown_object.k : 1"#, "number"),
    ];
    assert_all(&cases, |(expr, wanted)| match console.type_of(expr) {
        Ok(ty) if ty.to_string() == *wanted => Ok(()),
        other => Err(format!("{expr}\n  want {wanted}\n  got  {other:?}")),
    });
}

#[test]
fn calls_that_always_fail_are_reported() {
    let console = console();
    let cases = [
        ("concat(var.zones, var.ports)", "`tolist(…)`"),
        ("merge(var.servers)", "`merge(list...)`"),
        (r#"contains(var.tags, "a")"#, "`keys(…)`"),
        (r#"lookup(var.unknown_object, "idd")"#, "did you mean `id`?"),
        (r#"lookup(var.tags, "a", [])"#, "the default must convert"),
        ("coalesce(var.zones, var.name)", "must have a common type"),
        ("setunion(var.zones, var.servers)", "must have a common type"),
        ("index(var.zones, 1)", "no element of the list equals"),
        ("one([var.name, var.name])", "at most one element"),
        ("slice([var.name], 0, 2)", "must lie within the list"),
        (r#"zipmap(["a", "b"], [var.name])"#, "as many keys as values"),
        ("sum(var.servers)", "a number is needed"),
        ("join(var.name)", "a list must follow"),
        (r#"format("%s %s", var.name)"#, "needs value number 2"),
        (r#"format("%s", var.name, 1, var.zones...)"#, "no verb for this argument"),
        (r#"format("%d %s", "ten", var.name)"#, "its verb is `%d`"),
        (r#"formatlist("%s", var.grid)"#, "does not suit its verb"),
        (r#"formatlist("%s%s", [var.name], [1, 2])"#, "the same length"),
        (r#"replace(var.name, "/(/", "")"#, "a group is not closed"),
        (r#"formatdate("YYYY-MM-DDThh", var.name)"#, "`T` is not a field"),
        (r#"timeadd(var.name, "1d")"#, "one of the units"),
        (r#"cidrhost("10.0.0.0", var.unknown_number)"#, "must be a prefix"),
    ];
    assert_all(&cases, |(expr, wanted)| match console.type_of(expr) {
        Err(error) if error.to_string().contains(wanted) => Ok(()),
        other => Err(format!("{expr}\n  want {wanted}\n  got  {other:?}")),
    });
}
