//! The Lua provider: conversions, determinism, and limits that the code cannot get past.

use hclx::{Code, Engine};

use crate::providers::functions::{Expect, assert_outcomes};
use Expect::{Fails, Gives};

/// Each case is the body of a function of `x`, the argument, and the outcome.
fn assert_bodies(cases: &[(&str, &str, Expect)]) {
    let call = |body, argument| {
        format!("provider::lua::exec(<<LUA\nreturn function(x) {body} end\nLUA\n, {argument})")
    };
    let cases: Vec<_> =
        cases.iter().map(|(body, argument, expect)| (call(body, argument), *expect)).collect();
    assert_outcomes(&Engine::default(), &cases);
}

const fn fails(text: &'static str) -> Expect {
    Fails(Code::CallFailed, text)
}

#[test]
fn values_cross_and_come_back() {
    assert_bodies(&[
        ("return x", "{ a = null, b = [null], c = {} }", Gives("{ a = null, b = [null], c = {} }")),
        (
            "return x",
            "[9223372036854775807, 0.1, 1e30, -1/0]",
            Gives("[9223372036854775807, 0.1, 1e30, -1/0]"),
        ),
        ("return #x", "[null, 1, null]", Gives("3")),
        ("x[#x + 1] = 2 return x", "[1, null]", Gives("[1, null, 2]")),
        ("table.remove(x) return x", "[1]", Gives("[]")),
        ("x[2] = nil return x", "[1, 2, 3]", Gives("[1, null, 3]")),
        ("x.a = nil return x", "{ a = 1 }", Gives("{}")),
        ("x.a = 1 return x", "{ a = null }", Gives("{ a = 1 }")),
        ("x.name = 1 return x", "[5]", Gives("{ 1 = 5, name = 1 }")),
        ("x[1e15] = 1 return x", "[]", Gives("{ 1000000000000000 = 1 }")),
        ("return { {}, { [0] = 1, [1.5] = 2 } }", "0", Gives(r#"[[], { 0 = 1, "1.5" = 2 }]"#)),
        ("error('never run')", "[{ a = unknown }]", Gives("unknown")),
        ("return x.a", "{ a = 1, b = sensitive(2) }", Gives("sensitive(1)")),
        ("return 0 / 0", "0", fails("NaN")),
        ("return '\\255'", "0", fails("not UTF-8")),
        ("return { [true] = 1 }", "0", fails("a boolean as a key")),
        ("return { [1] = 1, ['1'] = 2 }", "0", fails("both become \"1\"")),
    ]);
}

#[test]
fn errors_name_the_line_and_keep_secrets() {
    assert_bodies(&[
        ("\n\nerror('no ' .. x)", "7", fails("line 3: no 7")),
        ("\nlocal s = ('a'):rep({})", "0", fails("line 2: bad argument #2 to 'rep'")),
        ("for _ in pairs(x) do end", "0", fails("line 1: bad argument #1 to 'pairs'")),
        ("error({})", "0", fails("the error is a table")),
        ("error(x)", "sensitive(upper(\"hunter2\"))", fails("withheld")),
        ("return { pcall(error, 'a') }", "0", Gives(r#"[false, "a"]"#)),
        ("return { xpcall(error, string.upper, 'a') }", "0", Gives(r#"[false, "A"]"#)),
    ]);
}

#[test]
fn nothing_reaches_outside_or_differs_between_runs() {
    assert_bodies(&[
        (
            "return { os, io, require, package, debug, coroutine, dofile, loadfile, load, print, warn, \
             collectgarbage, math.random, math.randomseed, string.dump }",
            "0",
            Gives("[]"),
        ),
        (
            "local keys = {} for k in pairs({ z = 1, [10] = 1, B = 1, [true] = 1, [2] = 1, a = 1 }) do \
             keys[#keys + 1] = k end return keys",
            "0",
            Gives(r#"[2, 10, "B", "a", "z", true]"#),
        ),
        (
            "local s = '' for k in next, x do s = s .. k x[k], x.c = nil end return { s, next(x) == nil }",
            "{ d = 1, c = 1, b = 1, a = 1 }",
            Gives(r#"["abd", true]"#),
        ),
        ("for _ in pairs({ [{}] = 1 }) do end", "0", fails("has no order")),
        (
            "return { tostring({}), ('%s %5s'):format(type, {}) }",
            "0",
            Gives(r#"["table", "function table"]"#),
        ),
        ("return ('%p'):format('a')", "0", fails("not available")),
        (
            "table.sort(x, function(a, b) return a % 2 < b % 2 end) return x",
            "range(301)",
            Gives("[for n in concat(range(0, 301, 2), range(1, 301, 2)) : n]"),
        ),
    ]);
}

#[test]
fn the_wrapped_library_works_as_usual() {
    assert_bodies(&[
        (
            "table.insert(x, 1, 0) table.insert(x, 4, 3) table.insert(x, 4) return x",
            "[1, 2]",
            Gives("[0, 1, 2, 3, 4]"),
        ),
        (
            "return { table.remove(x, 1), table.remove(x, 3) == nil, x }",
            "[1, 2, 3]",
            Gives("[1, true, [2, 3]]"),
        ),
        ("table.insert(x, 3, 0)", "[1]", fails("out of bounds")),
        ("table.sort(x) return table.concat(x, '-', 2)", r#"["c", "a", "b"]"#, Gives(r#""b-c""#)),
        ("return { x:find('.', 1, true) }", r#""a.b""#, Gives("[2, 2]")),
        ("return { x:match('(%a+)=(%d+)', -4) }", r#""a=1 b=22""#, Gives(r#"["b", "22"]"#)),
        ("return { x:gsub('%s+', '_', 1) }", r#""a  b c""#, Gives(r#"["a_b c", 1]"#)),
        (
            "local t = {} for w in x:gmatch('[^,]+') do t[#t + 1] = w end return t",
            r#""a,b""#,
            Gives(r#"["a", "b"]"#),
        ),
        ("return ('%d%%p %s'):format(5, nil) .. utf8.len(x)", r#""żó""#, Gives(r#""5%p nil2""#)),
        ("return x:find('[a')", r#""a""#, fails("malformed pattern")),
    ]);
}

/// Each of these would never end. The run's step limit is low, so that they are stopped soon.
#[test]
fn no_loop_escapes_the_step_limit() {
    let mut limits = hclx::Limits::default();
    limits.steps = 1_000_000;
    let engine = Engine::builder().limits(limits).build().unwrap();
    let bodies = [
        "while true do pcall(function() while true do end end) end",
        "local function spin() while true do end end xpcall(spin, spin)",
        "local function f() local a <close>, b = setmetatable({}, { __close = f }) while true do end end f()",
        "error(setmetatable({}, { __tostring = function() while true do end end }))",
        "return ('a'):rep(40):find(('a*'):rep(40) .. 'b')",
        "return ('a'):rep(40):gsub(('a-'):rep(40) .. 'b', '')",
        "return ('a'):rep(2e6):find(('a'):rep(1e6) .. 'b', 1, true)",
        "table.move({}, 1, 1e15, 2)",
        "table.insert(setmetatable({}, { __len = function() return 1e15 end }), 1, 1)",
        "table.remove(setmetatable({}, { __len = function() return 1e15 end }), 1)",
    ];
    let call = |body| format!("try(provider::lua::exec(\"return function() {body} end\"), 0)");
    assert_outcomes(&engine, &bodies.map(|body| (call(body), Fails(Code::Limit, "step"))));
}

#[test]
fn memory_and_depth_are_limited() {
    assert_bodies(&[
        ("pcall(string.rep, 'x', 1 << 30) return 1", "0", fails("too much memory")),
        ("return (''):rep(1e18)", "0", Gives(r#""""#)),
        ("setmetatable({}, { __gc = function() while true do end end })", "0", fails("not available")),
        ("local function f() return 1 + f() end f()", "0", fails("stack overflow")),
        ("for _ = 1, 1e5 do x = { x } end return x", "0", Fails(Code::Limit, "depth")),
        ("for _ = 1, 100 do x = { x, x } end return x", "0", Fails(Code::Limit, "memory")),
    ]);
}

/// The calls of one run share a state.
#[test]
fn no_call_sees_a_trace_of_another() {
    let changes = [
        "leak = 1",
        "pairs = nil",
        "string.leak, string.upper = 1, nil",
        "math.mininteger = -2.0 ^ 63",
        "getmetatable('').__index = { leak = 1 }",
        "setmetatable(_G, { __index = function() return 1 end })",
        "setmetatable(string, { __index = { leak = 1 }, __metatable = false })",
        "_ENV = { leak = 1 }",
        "leak = 1 error('failed')",
    ];
    let look = "local seen = leak or ('').leak or not pairs or not ('').upper or math.type(math.mininteger) == 'float'";
    let calls = |change| {
        let code = format!("{look} return function(n) if n % 2 == 0 then {change} end return seen end");
        format!(r#"anytrue([for n in range(4) : try(provider::lua::exec("{code}", n), n % 2 == 1)])"#)
    };
    assert_outcomes(&Engine::default(), &changes.map(|change| (calls(change), Gives("false"))));
}

#[test]
fn try_does_not_hide_steps_that_take_too_long() {
    let body = "local a, b = ('x'):rep(2e7), ('x'):rep(2e7) while a == b do end";
    let expr =
        format!(r#"[for n in range(1000) : try(provider::lua::exec("return function() {body} end", n), 0)]"#);
    assert_outcomes(&Engine::default(), &[(expr, Fails(Code::Limit, "too long for its steps"))]);
}
