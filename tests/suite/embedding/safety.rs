//! Sources and values that a stranger wrote: files, limits, cancellation and the stack.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hclx::{Code, Confined, Engine, Error, InMemory, Inputs, Limits, Session, Source, Value, eval};
use serde::Serialize;

use crate::embedding::engine::expect;
use crate::support::{assert_all, folder_with};

/// Runs `work` on a thread with the stack that Rust gives a new one by default.
fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn the_default_host_grants_no_files() {
    let cases =
        [r#"file("Cargo.toml")"#, r#"fileexists("Cargo.toml")"#, r#"fileset(".", "*")"#, r#"abspath(".")"#];
    assert_all(&cases, |expr| expect(eval(expr), "!grants no access to files"));
    assert_eq!(Engine::default().load(".").err().unwrap().code(), Code::Unreadable);
}

#[cfg(unix)]
#[test]
fn a_confined_host_stays_in_its_folder() {
    let folder = folder_with([("outside.txt", "out"), ("root/a.txt", "in"), ("root/sub/b.txt", "")]);
    let root = folder.path().join("root");
    for (link, target) in
        [("inner", "a.txt"), ("outer", "../outside.txt"), ("up", ".."), ("dangling", "../none")]
    {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    let (refused, absolute) =
        ("!leads out of the permitted folder", format!("file({:?})", root.join("a.txt")));
    let cases = [
        (r#"file("a.txt")"#, r#""in""#),
        (r#"file("sub/../inner")"#, r#""in""#),
        (r#"fileexists("none")"#, "false"),
        (r#"fileset("sub", "*")"#, r#"toset(["b.txt"])"#),
        (r#"file("../outside.txt")"#, refused),
        (r#"file("../root/a.txt")"#, refused),
        (r#"file("outer")"#, refused),
        (r#"file("up/outside.txt")"#, refused),
        (r#"fileexists("up/none")"#, refused),
        (r#"fileexists("dangling")"#, refused),
        (r#"fileset("..", "*")"#, refused),
        (r#"templatefile("outer", {})"#, refused),
        (&absolute, refused),
    ];
    let engine = Engine::builder().host(Confined::new(&root).unwrap()).build().unwrap();
    assert_all(&cases, |(expr, expected)| {
        expect(engine.compile(expr).and_then(|program| program.eval(&())), expected)
    });
    assert!(engine.load("..").is_err());
}

#[test]
fn modules_load_from_memory() {
    let files = InMemory::new()
        .file(
            "app/main.tf",
            "module \"m\" {\n  source = \"../app2\"\n}\noutput \"a\" { value = module.m.b }\n",
        )
        .file("app2/main.tf", r#"output "b" { value = [twice(2), fileset(path.module, "**")] }"#)
        .file("app2/data/x", "");
    let module =
        Engine::builder().host(files).function("twice", |n: i64| 2 * n).build().unwrap().load("app").unwrap();
    let outputs = module.session(&Inputs::new()).unwrap().outputs().map(|answer| answer.value);
    expect(outputs, r#"{ a = [4, toset(["data/x", "main.tf"])] }"#).unwrap();
}

#[test]
fn each_evaluation_has_its_own_limits() {
    let engine = Engine::builder().variable("n", "number").build().unwrap();
    let program = engine.compile("try(length([for i in range(n) : i * 2]), 0)").unwrap();
    let bound = program.bind_with(|_| Some(1000.into())).unwrap();
    let with_steps = |steps| {
        let mut limits = Limits::default();
        limits.steps = steps;
        bound.clone().limits(limits)
    };
    assert_eq!(with_steps(500).run().unwrap_err().code(), Code::Limit);
    let roomy = with_steps(50_000);
    assert!((0..100).all(|_| roomy.run() == Ok(1000.into())));
}

#[test]
fn comparing_long_strings_counts_as_work() {
    let mut limits = Limits::default();
    limits.steps = 100_000;
    let engine = Engine::builder().limits(limits).variable("text", "string").build().unwrap();
    let program = engine.compile("[for i in range(1000) : text == text]").unwrap();
    let run = |length| program.bind_with(|_| Some("a".repeat(length).into())).unwrap().run();
    assert!(run(100).is_ok());
    assert_eq!(run(100_000).unwrap_err().code(), Code::Limit);
}

#[test]
fn what_is_the_same_in_every_round_is_computed_once() {
    let mut limits = Limits::default();
    limits.steps = 100_000;
    let engine = Engine::builder().limits(limits).variable("n", "number").build().unwrap();
    let run = |expr: &str| engine.compile(expr).unwrap().bind_with(|_| Some(1000.into())).unwrap().run();
    assert_eq!(run("sum([for i in range(n) : [for j in range(n) : j * 2][i]])"), Ok(999_000.into()));
    assert_eq!(run("[for i in range(n) : [for j in range(n) : j * i][i]]").unwrap_err().code(), Code::Limit);
    assert_eq!(run("length(toset([for i in range(n / 10) : upper(uuid())]))"), Ok(100.into()));
}

#[test]
fn what_a_session_keeps_counts_towards_its_memory() {
    let mut limits = Limits::default();
    limits.memory = 250_000;
    let file = Source::new(
        "big.hcl",
        ["a", "b", "c"].map(|name| format!("{name} = format(\"%100000s\", var.x)\n")).concat(),
    );
    let module = Engine::builder().limits(limits).build().unwrap().load_plain(&file);
    let mut session = module.session(&Inputs::new().value("x", Value::from(""))).unwrap();
    let length = |session: &mut Session, name| {
        session
            .eval(&format!("length({name})").into())
            .map(|answer| answer.value)
            .map_err(|error| error.code())
    };
    assert!((0..5).all(|_| length(&mut session, "a") == Ok(100_000.into())));
    session.bind("kept", "-".repeat(100_000).into());
    assert_eq!(length(&mut session, "b"), Err(Code::Limit));
    session.bind("kept", Value::NULL);
    assert_eq!(length(&mut session, "b"), Ok(100_000.into()));
    assert_eq!(length(&mut session, "c"), Err(Code::Limit));
}

#[test]
fn a_running_evaluation_can_be_cancelled() {
    let flag = Arc::new(AtomicBool::new(false));
    let setter = flag.clone();
    let engine =
        Engine::builder().function("cancel", move || !setter.swap(true, Ordering::Relaxed)).build().unwrap();
    let program = engine.compile("can([for a in range(1000) : [for b in range(1000) : cancel()]])").unwrap();
    assert_eq!(program.bind(&()).unwrap().cancel_on(&flag).run().unwrap_err().code(), Code::Cancelled);
}

fn nest(before: &str, core: &str, after: &str, depth: usize) -> String {
    [&before.repeat(depth), core, &after.repeat(depth)].concat()
}

/// What comes before and after the core at each level. The last one makes the most nodes of a level.
const NESTINGS: [(&str, &str); 12] = [
    ("[", "]"),
    ("(", ")"),
    ("{a=", "}"),
    ("abs(", ")"),
    ("try(", ")"),
    ("\"a${", "}\""),
    ("\"%{if true}${", "}%{endif}\""),
    ("[for v in [x] : ", "]"),
    ("-", ""),
    ("x == 0 ? 0 : ", ""),
    ("", "[*]"),
    ("x == 0 || x == 1 && true == 0 < 1 + x * -[", "][0] ? 1 : 0"),
];

#[test]
fn sources_of_any_depth_are_safe() {
    on_small_stack(|| {
        let engine = Engine::builder().variable("x", "any").build().unwrap();
        let run = |expr: String| {
            let program = engine.compile(expr)?;
            assert!(!program.references().is_empty());
            // The stack must suit the program, whatever nesting the evaluation's own limits name.
            let mut limits = Limits::default();
            limits.nesting = 1;
            Ok::<_, Error>(program.bind_with(|_| Some(1.into()))?.limits(limits).run()?.to_string())
        };
        for (before, after) in NESTINGS {
            let is_refused = |depth: &usize| {
                run(nest(before, "x", after, *depth)).is_err_and(|error| error.code() == Code::Limit)
            };
            let deepest = Vec::from_iter(1..1000).partition_point(|depth| !is_refused(depth));
            assert!(deepest >= 50 && is_refused(&100_000), "{before} is refused after {deepest} levels");
            run(nest(before, "x", after, deepest)).unwrap();
            let text = format!("x = var.x\ny = {}\n", nest(before, "x", after, deepest - 1));
            let file = engine.load_plain(&Source::new("deep.hcl", text));
            file.session(&Inputs::new().value("x", 1)).unwrap().outputs().unwrap();
        }
    });
}

/// Locals that each apply `step` to the one before, which is written `@`.
fn chain(first: &str, step: &str, count: usize) -> String {
    let steps = (1..=count).map(|n| format!("v{n} = {}\n", step.replace('@', &format!("local.v{}", n - 1))));
    format!("local.v{count}\nv0 = {first}\n{}", steps.collect::<String>())
}

#[test]
fn runaway_modules_end_in_an_error() {
    let loops = nest("[for v in range(1000) : ", "v", "]", 4);
    let cases = [
        (chain("1", &nest("[", "@", "]", 50), 200), Code::Limit),
        (chain(r#""ab""#, r#""${@}${@}""#, 40), Code::Limit),
        (chain("[1]", "concat(@, @)", 40), Code::Limit),
        (chain("1", "[@, @]", 40), Code::Limit),
        (chain("3", "@ * @", 40), Code::InvalidOperand),
        ("[".repeat(100_000), Code::Limit),
        (format!("\"{}\"", nest("%{if true}", "a", "%{endif}", 10_000)), Code::Limit),
        (loops, Code::Limit),
        ("setproduct(range(1000), range(1000), range(1000), range(1000))".into(), Code::Limit),
        (r#"jsondecode(file("deep"))"#.into(), Code::Limit),
        #[cfg(feature = "yaml")]
        (r#"yamldecode(file("deep"))"#.into(), Code::Limit),
        #[cfg(feature = "yaml")]
        (r#"yamldecode(file("aliases"))"#.into(), Code::Limit),
        (r#"format("%999999999d", 1)"#.into(), Code::Limit),
        (r#"indent(1e9, "a\nb")"#.into(), Code::Limit),
        ("range(1e18)".into(), Code::CallFailed),
        (r#"regexall("((a{1000}){1000}){1000}", "a")"#.into(), Code::InvalidArgument),
        ("1e999999999".into(), Code::Syntax),
        ("1 + 1e-999999999".into(), Code::Syntax),
        ("local.y\ny = local.x".into(), Code::Cycle),
        (r#"templatefile("self", {})"#.into(), Code::CallFailed),
        (r#"file("huge")"#.into(), Code::Limit),
        (r#"file("latin1")"#.into(), Code::Encoding),
    ];
    let alias = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "));
    let files = InMemory::new()
        .file("deep", nest("[", "1", "]", 100_000))
        .file("aliases", format!("a0: &a0 [lol]\n{}", (1..13).map(alias).collect::<String>()))
        .file("self", r#"a${templatefile("self", {})}"#)
        .file("huge", vec![0; 2 << 20])
        .file("latin1", b"caf\xe9");
    let mut limits = Limits::default();
    (limits.source_size, limits.memory, limits.steps) = (1 << 20, 4 << 20, 1_000_000);
    on_small_stack(move || {
        assert_all(&cases, |(expr, code)| {
            let main = format!("output \"x\" {{ value = local.x }}\nlocals {{\nx = {expr}\n}}\n");
            let engine =
                Engine::builder().host(files.clone().file("main.tf", main)).limits(limits).build().unwrap();
            match engine.load(".").unwrap().session(&Inputs::new()).and_then(|mut session| session.outputs())
            {
                Err(error) if error.code() == *code && error.to_string().len() < 1 << 20 => Ok(()),
                outcome => Err(format!("{expr:.60}: {:?}", outcome.map(drop).map_err(|error| error.code()))),
            }
        });
    });
}

#[test]
fn a_host_can_build_values_of_any_depth() {
    let wrappers: [fn(Value) -> Value; 3] = [
        |inner| Value::tuple([inner]),
        |inner| Value::object([("a", inner)]),
        |inner| Value::from(vec![inner]),
    ];
    on_small_stack(move || {
        for wrap in wrappers {
            let make = || (0..50_000).fold(Value::NULL.sensitive(), |inner, _| wrap(inner));
            let (hidden, deep) = (make(), make().revealed());
            let hasher = RandomState::new();
            assert!(
                hidden.revealed() == deep && hasher.hash_one(hidden.revealed()) == hasher.hash_one(&deep)
            );
            assert!(hidden.ty() == deep.ty() && deep.fits(&deep.ty()));
            assert!(deep.ty().to_string().len() > 50_000 && deep.brief().len() < 200);
            let mut json = String::new();
            deep.write_json(&mut json).unwrap();
            assert!(serde_json::to_string(&deep).unwrap() == json);

            let result = deep.clone();
            let engine = Engine::builder()
                .variable("x", "any")
                .function("deep", move || result.clone())
                .build()
                .unwrap();
            let file = engine.load_plain(&Source::new("a.hcl", "a = var.x == var.x\n"));
            let mut session = engine.load_plain(&Source::new("b.hcl", "")).session(&Inputs::new()).unwrap();
            session.bind("x", deep.clone());
            let refusals = [
                deep.deserialize::<serde_json::Value>().err(),
                Value::from_serialize(&deep).err(),
                engine.compile("x").unwrap().bind_with(|_| Some(deep.clone())).err(),
                engine.compile("deep()").unwrap().eval(&()).err(),
                file.session(&Inputs::new().value("x", deep.clone())).err(),
                session.eval(&Source::from("x == x")).err(),
            ];
            assert_eq!(refusals.map(|error| error.map(|error| error.code())), [Some(Code::Limit); 6]);
        }
    });
}

#[test]
fn endless_rust_data_is_refused() {
    struct Endless;
    impl Serialize for Endless {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_some(self)
        }
    }
    on_small_stack(|| assert_eq!(Value::from_serialize(&Endless).unwrap_err().code(), Code::Limit));
}
