//! Evaluates the same rules in each crate. Each gets its input in its own value form beforehand.

use std::collections::BTreeMap;
use std::sync::Arc;

use hcl::eval::Evaluate;
use hclx::Engine;
use serde::Serialize;

use crate::Outcome;
use crate::table::{batch, print_row, show_time};

/// The name of some work, and how HCL and CEL spell it.
type Work = (&'static str, &'static str, &'static str);

const POLICY: &str = r#"request.user.role == "admin" && request.user.age >= 18 && request.resource.region == "eu-west-1" && request.resource.size < 1000"#;
const ARITHMETIC: &str = "(a + b) * c - a % 7 + b * 2";

const WORKS: [Work; 5] = [
    ("a policy of four clauses over nested attributes", POLICY, POLICY),
    ("integer arithmetic", ARITHMETIC, ARITHMETIC),
    (
        "a template with three interpolations",
        r#""${request.user.name}-${request.resource.region}-${request.resource.size}""#,
        r#"request.user.name + "-" + request.resource.region + "-" + string(request.resource.size)"#,
    ),
    (
        "filter and map over 1,000 objects",
        "[for item in items : item.name if item.active && item.price > 50]",
        "items.map(item, item.active && item.price > 50, item.name)",
    ),
    (
        "a map built from 1,000 objects",
        "{ for item in items : item.name => item.price }",
        "items.transformMapEntry(i, item, {item.name: item.price})",
    ),
];

const VARIABLES: [(&str, &str); 5] = [
    (
        "request",
        "object({
            user     = object({ name = string, role = string, age = number })
            resource = object({ region = string, size = number })
        })",
    ),
    ("items", "list(object({ name = string, price = number, active = bool }))"),
    ("a", "number"),
    ("b", "number"),
    ("c", "number"),
];

#[derive(Serialize)]
struct Input {
    request: Request,
    items: Vec<Item>,
    a: i64,
    b: i64,
    c: i64,
}

#[derive(Serialize)]
struct Request {
    user: User,
    resource: Resource,
}

#[derive(Serialize)]
struct User {
    name: &'static str,
    role: &'static str,
    age: i64,
}

#[derive(Serialize)]
struct Resource {
    region: &'static str,
    size: i64,
}

#[derive(Serialize)]
struct Item {
    name: String,
    price: i64,
    active: bool,
}

fn input() -> Input {
    let user = User { name: "ada", role: "admin", age: 36 };
    // 387 and 1,000 have no common factor, so the names are distinct and come in no order.
    let item =
        |n: i64| Item { name: format!("item-{}", n * 387 % 1000), price: n * 37 % 100, active: n % 3 != 0 };
    let request = Request { user, resource: Resource { region: "eu-west-1", size: 250 } };
    Input { request, items: (0..1000).map(item).collect(), a: 1234, b: 56, c: 789 }
}

pub fn compare() -> Outcome {
    let input = input();
    let engine = VARIABLES
        .iter()
        .fold(Engine::builder(), |builder, (name, ty)| builder.variable(name, *ty))
        .build()?;
    let mut cel_env = cel::Env::stdlib();
    cel_env.add_extension(cel::extensions::two_var_comprehensions)?;
    let cel_env = Arc::new(cel_env);

    let (mut hcl_input, mut cel_input) = (hcl::eval::Context::new(), cel::Context::with_env(cel_env.clone()));
    let mut our_input = BTreeMap::new();
    for (name, _) in VARIABLES {
        let value = engine.compile(name)?.eval(&input)?;
        hcl_input.declare_var(name, hcl::to_value(&value)?);
        cel_input.add_variable(name, &value)?;
        our_input.insert(name, value);
    }
    let lookup = |name: &str| our_input.get(name).cloned();

    for (work, hcl_text, cel_text) in WORKS {
        let (hcl, cel, ours) =
            (hcl_text.parse::<hcl::Expression>()?, cel_env.compile(cel_text)?, engine.compile(hcl_text)?);
        let bound = ours.bind_with(lookup)?;
        let result = bound.run()?;
        assert_eq!(serde_json::to_value(hcl.evaluate(&hcl_input)?)?, serde_json::to_value(&result)?);
        assert_eq!(cel.execute(&cel_input)?, cel::to_value(&result)?);
        assert_eq!(ours.eval(&input)?, result);
        let sides = [
            batch(|| hcl.evaluate(&hcl_input).unwrap()),
            batch(|| cel.execute(&cel_input).unwrap()),
            batch(|| bound.run().unwrap()),
            batch(|| ours.eval(&input).unwrap()),
        ];
        print_row(work, sides, show_time);
    }

    let sides = [
        batch(|| POLICY.parse::<hcl::Expression>().unwrap().evaluate(&hcl_input).unwrap()),
        batch(|| cel_env.compile(POLICY).unwrap().execute(&cel_input).unwrap()),
        batch(|| engine.compile(POLICY).unwrap().bind_with(lookup).unwrap().run().unwrap()),
        batch(|| engine.compile(POLICY).unwrap().eval(&input).unwrap()),
    ];
    print_row("compile the policy and evaluate it once", sides, show_time);
    Ok(())
}
