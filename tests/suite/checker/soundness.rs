//! The checker's two promises, on generated expressions and inputs.

use hclx::{Error, Inputs, Session, Source, Type, Value, View};

use crate::generator::Generator;
use crate::support::{assert_all, corpus, engine_in, folder_with};

/// A session in which the scope's required variables have random values, with no empty collection.
fn session(seed: u64) -> Session {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut one_of = |choices: &[&'static str]| *rng.choice(choices).unwrap();
    let inputs = [
        ("unknown", one_of(&["a", "1", "true"])),
        ("unknown_string", one_of(&["a", "1", "true", "web", ""])),
        ("unknown_number", one_of(&["0", "1", "2", "-1", "0.5"])),
        ("unknown_bool", one_of(&["true", "false"])),
        ("unknown_list", one_of(&[r#"["a"]"#, r#"["1", "b"]"#])),
        ("unknown_set", one_of(&[r#"["a"]"#, r#"["1", "b"]"#])),
        ("unknown_map", one_of(&["{ a = 1 }", "{ a = 0, b = 2, env = 3 }"])),
        ("unknown_object", one_of(&[r#"{ id = "a", ports = [1] }"#, r#"{ id = "1", ports = [0, 2] }"#])),
        (
            "unknown_objects",
            one_of(&[r#"[{ id = "a", size = 1 }]"#, r#"[{ id = "1", size = 0 }, { id = "b", size = 2 }]"#]),
        ),
    ];
    let inputs = inputs.into_iter().fold(Inputs::new(), |inputs, (name, text)| inputs.text(name, text));
    let engine = engine_in(&corpus("conformance/scope")).shortcuts(false).build().unwrap();
    engine.load(".").unwrap().session(&inputs).unwrap()
}

/// Null fits every type. So does a sensitive value, which cannot be looked into.
fn fits(value: &Value, inferred: &Type) -> bool {
    match (value.view(), inferred) {
        (View::Null | View::Hidden, _) | (_, Type::Any) => true,
        (_, Type::Union(alternatives)) => alternatives.iter().any(|ty| fits(value, ty)),
        (View::List(items), Type::List(element)) | (View::Set(items), Type::Set(element)) => {
            items.iter().all(|item| fits(item, element))
        }
        (View::Map(entries), Type::Map(element)) => entries.values().iter().all(|item| fits(item, element)),
        (View::Tuple(items), Type::Tuple(tuple)) => {
            items.len() >= tuple.items().len()
                && items.iter().enumerate().all(|(at, item)| tuple.get(at).is_some_and(|ty| fits(item, ty)))
        }
        (View::Object(entries), Type::Object(object)) => {
            object.attributes().all(|(name, _)| entries.get(name).is_some())
                && entries
                    .iter()
                    .all(|(name, part)| object.get(name).or(object.rest()).is_some_and(|ty| fits(part, ty)))
        }
        _ => value.ty() == *inferred,
    }
}

/// An expression, with its static type and its value for some inputs, or the errors in their place.
struct Trial {
    text: String,
    inferred: Result<Type, Error>,
    value: Result<Value, Error>,
}

impl Trial {
    fn run(session: &mut Session, text: String) -> Self {
        let source = Source::new("<input>", text.as_str());
        Self {
            inferred: session.type_of(&source),
            value: session.eval(&source).map(|answer| answer.value),
            text,
        }
    }
}

fn trials(mut generator: Generator) -> Vec<Trial> {
    let mut sessions = Vec::from_iter((0..8).map(session));
    let trial = |round: u32| {
        let text = generator.of_sort("any", 1 + round % 3).to_string();
        Trial::run(&mut sessions[round as usize % 8], text)
    };
    (0..2000).map(trial).collect()
}

fn assert_values_fit(mut trials: Vec<Trial>) {
    trials.retain(|trial| trial.inferred.is_ok() && trial.value.is_ok());
    assert_all(&trials, |trial| match (&trial.inferred, &trial.value) {
        (Ok(ty), Ok(value)) if !fits(value, ty) => {
            Err(format!("{}\n  inferred {ty}\n  but is   {}", trial.text, value.ty()))
        }
        _ => Ok(()),
    });
}

#[test]
fn a_value_fits_its_inferred_type() {
    assert_values_fit(trials(Generator::new(3)));
}

#[test]
fn a_value_fits_when_inputs_are_null_or_empty() {
    let variables = r#"
        variable "record" { type = object({ a = string }) }
        variable "pair" { type = tuple([string, string]) }
        variable "none" { type = list(string) }
        variable "counts" { type = map(number) }
        variable "text" { type = string }
    "#;
    let values = "record = null\npair = null\nnone = []\ncounts = { a = 1 }\ntext = \"x\"";
    let folder = folder_with([("main.tf", variables), ("inputs.tfvars", values)]);
    let module = engine_in(folder.path()).shortcuts(false).build().unwrap().load(".").unwrap();
    let mut session = module.session(&Inputs::new().file("inputs.tfvars")).unwrap();
    let operands = [
        "var.record",
        "var.pair",
        "var.none",
        "var.counts",
        "{ a = [1] }",
        "1",
        "[1]",
        "[null, true]",
        "[var.text, 1]",
        "[var.counts.a]",
        "[for s in var.none : s]",
        "[for s in var.none : { a = s }]",
        "[for n in var.counts : { a = n }]",
        "[for n in var.counts : n]",
        "[for x in [1, var.text] : x if x == 1]",
        "[for x in [[1], [var.text], null] : x if x != [var.text]]",
        "[for x in [1, var.none] : x if x != 1]",
    ];
    let calls = [
        "merge(A, B).a",
        "merge([A, B]...).a",
        "flatten([A, B])",
        "setunion(A, B)",
        "setsubtract(toset(A), B)",
        "setunion(A, B...)",
        "concat(tolist(A), tolist(B))",
        "setunion(toset(A), toset(B))",
        "var.text == \"\" ? tolist(A) : tolist(B)",
        "coalesce(A, B)",
        "coalesce(A, B...)",
        "coalesce(concat(A, B)...)",
    ];
    let mut trials = Vec::new();
    for call in calls {
        for (a, b) in operands.iter().flat_map(|a| operands.map(|b| (a, b))) {
            trials.push(Trial::run(&mut session, call.replace('A', a).replace('B', b)));
        }
    }
    assert_values_fit(trials);
}

/// A generator of expressions in which every part runs, and no collection is empty.
fn straight(seed: u64) -> Generator {
    let branches = ["?", "&&", "||", " if ", "%{ if"];
    let empties = [
        "[]",
        "{}",
        "empty",
        "null",
        "slice",
        "range",
        "setsub",
        "setinter",
        "matchkeys",
        "regexall",
        "compact",
        "disks",
        // A shape can end only in null, so without that it would never finish growing.
        "`shape`",
    ];
    branches.into_iter().chain(empties).fold(Generator::new(seed), Generator::without)
}

#[test]
fn a_reported_expression_fails_when_it_is_reached() {
    let mut trials = trials(straight(4));
    trials.retain(|trial| trial.inferred.is_err());
    assert_all(&trials, |trial| match (&trial.inferred, &trial.value) {
        (Err(error), Ok(_)) => Err(format!("{}\n  has a value, but got {error}", trial.text)),
        _ => Ok(()),
    });
}

/// Each form stands on a condition `C`, which is one of `CONDITIONS`, and on generated parts `X` and `B`.
const BRANCHING: [&str; 9] = [
    "C ? X : X",
    "C ? null : X",
    "C && B",
    "C || B",
    "B && C",
    "B || C",
    "[for item in [1] : X if C]",
    "{ for item in [1] : item => X if C }",
    "\"%{ if C }${X}%{ else }${X}%{ endif }\"",
];

/// Conditions that are constant, or that the inputs make true and false.
const CONDITIONS: [&str; 10] = [
    "true",
    "false",
    "(1 > 2)",
    "(length([1]) == 1)",
    "can(tonumber(\"a\"))",
    "var.unknown_bool",
    "!var.unknown_bool",
    "(var.unknown_bool && false)",
    "(var.unknown_bool || true)",
    "(var.unknown_bool || var.unknown_number > 0)",
];

#[test]
fn a_reported_branch_fails_for_some_input() {
    let (mut generator, mut rng) = (straight(5), fastrand::Rng::with_seed(5));
    let mut sessions = Vec::from_iter((0..16).map(session));
    let mut reported = Vec::new();
    for round in 0..1500 {
        let part = |letter| match letter {
            'C' => rng.choice(CONDITIONS).unwrap().to_owned(),
            // A part that fails unseen is dropped where it is not needed, and then never shows its wrong type.
            // One that is unknown shows it only at apply.
            'X' | 'B' => {
                let sort = if letter == 'B' && round % 2 == 0 { "bool" } else { "any" };
                std::iter::repeat_with(|| format!("({})", generator.of_sort(sort, 1 + round % 2)))
                    .map(|text| Trial::run(&mut sessions[0], text))
                    .find_map(|trial| {
                        let is_known = trial.value.is_ok_and(|value| value.is_wholly_known());
                        (trial.inferred.is_err() || is_known).then_some(trial.text)
                    })
                    .unwrap()
            }
            _ => letter.to_string(),
        };
        let source =
            Source::new("<input>", String::from_iter(BRANCHING[round as usize % 9].chars().map(part)));
        if let Err(error) = sessions[0].type_of(&source) {
            reported.push((error, sessions.iter_mut().any(|session| session.eval(&source).is_err())));
        }
    }
    assert!(reported.len() > 100, "only {} expressions are reported", reported.len());
    assert_all(
        &reported,
        |(error, fails)| if *fails { Ok(()) } else { Err(format!("it never fails, but got {error}")) },
    );
}
