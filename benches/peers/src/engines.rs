//! Runs a rule in each crate, in the fastest way that the crate documents.
//!
//! Each function gives three contenders: for an input already in the crate's own values, for a
//! `serde_json::Value`, and for a struct. It gives none if the crate cannot express the rule. Compiling is
//! never timed, and contexts and virtual machines are reused.

use std::hint::black_box;
use std::rc::Rc;
use std::sync::Arc;

use hcl::eval::{Evaluate, FuncArgs, FuncDef, ParamType};
use serde::Serialize;
use serde_json::Value as Json;
use zen_expression::vm::VM;

use crate::Outcome;
use crate::data::Input;
use crate::timing::{Batch, batch};

pub struct Contender<'a> {
    pub result: Json,
    pub batch: Batch<'a>,
}

type Contenders<'a> = Outcome<Vec<Contender<'a>>>;

fn contender<'a, T>(mut work: impl FnMut() -> T + 'a, to_json: impl Fn(T) -> Json) -> Contender<'a> {
    Contender { result: to_json(work()), batch: batch(work) }
}

fn serialized(value: impl Serialize) -> Json {
    serde_json::to_value(value).unwrap()
}

pub fn hclx<'a, I: Input>(text: &str, input: &'a I, json: &'a Json) -> Contenders<'a> {
    let declare = |builder: hclx::EngineBuilder, &(name, ty): &(&str, &str)| builder.variable(name, ty);
    let engine = I::VARIABLES.iter().fold(hclx::Engine::builder(), declare).build()?;
    let program: &hclx::Program = Box::leak(Box::new(engine.compile(text)?));
    // Whole variables, as the peers get them, and not only the parts that this rule reads.
    let mut values = std::collections::HashMap::new();
    for (name, _) in I::VARIABLES {
        values.insert(*name, engine.compile(*name)?.eval(input)?);
    }
    let bound = program.bind_with(|name| values.get(name).cloned())?;
    Ok(vec![
        contender(move || black_box(&bound).run().unwrap(), serialized),
        contender(move || program.eval(black_box(json)).unwrap(), serialized),
        contender(move || program.eval(black_box(input)).unwrap(), serialized),
    ])
}

pub fn zen<'a>(text: &str, input: &'a impl Input, json: &'a Json) -> Contenders<'a> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let expression = zen_expression::compile_expression(text)?;
    let runner = || {
        let (expression, mut vm) = (expression.clone(), VM::new());
        move |scope: &zen_expression::Scope| expression.evaluate_with_scope(scope, &mut vm).unwrap()
    };
    let (mut prepared, mut from_json, mut from_struct) = (runner(), runner(), runner());
    let scope = zen_expression::Scope::new(json.into());
    Ok(vec![
        contender(move || prepared(black_box(&scope)), Json::from),
        contender(move || from_json(&zen_expression::Variable::from(black_box(json)).into()), Json::from),
        contender(move || from_struct(&black_box(input).to_variable().into()), Json::from),
    ])
}

pub fn cel<'a>(text: &str, input: &'a impl Input, json: &'a Json) -> Contenders<'a> {
    fn scope<'a>(root: &'a cel::Context<'a, 'a>, input: &impl Serialize) -> cel::Context<'a, 'a> {
        let mut scope = root.new_inner_scope();
        let cel::Value::Map(variables) = cel::to_value(input).unwrap() else { panic!("inputs are maps") };
        for (name, value) in Arc::unwrap_or_clone(variables.map) {
            scope.add_variable_from_value(name.to_string(), value);
        }
        scope
    }
    fn to_json(value: cel::Value) -> Json {
        match value {
            cel::Value::Bool(flag) => flag.into(),
            cel::Value::Int(number) => number.into(),
            cel::Value::UInt(number) => number.into(),
            cel::Value::Float(number) => number.into(),
            cel::Value::String(text) => text.as_str().into(),
            cel::Value::List(items) => items.iter().cloned().map(to_json).collect(),
            cel::Value::Map(map) => {
                map.map.iter().map(|(key, value)| (key.to_string(), to_json(value.clone()))).collect()
            }
            _ => Json::Null,
        }
    }
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let mut env = cel::Env::stdlib();
    env.add_extension(cel::extensions::two_var_comprehensions)?;
    env.add_extension(cel::extensions::strings)?;
    env.add_extension(cel::extensions::math)?;
    let program: &cel::Program = Box::leak(Box::new(env.compile(text)?));
    let root: &cel::Context = Box::leak(Box::new(cel::Context::with_env(Arc::new(env))));
    let prepared = scope(root, input);
    let mut contenders = vec![
        contender(move || program.execute(black_box(&prepared)).unwrap(), to_json),
        contender(move || program.execute(&scope(root, black_box(input))).unwrap(), to_json),
    ];
    // serde_json gives whole numbers as unsigned ones, which CEL does not mix with signed ones.
    let signed = Signed(json);
    let from_json = move || program.execute(&scope(root, black_box(&signed))).unwrap();
    contenders.insert(1, contender(from_json, to_json));
    Ok(contenders)
}

struct Signed<'a>(&'a Json);

impl Serialize for Signed<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Json::Array(items) => serializer.collect_seq(items.iter().map(Signed)),
            Json::Object(map) => serializer.collect_map(map.iter().map(|(key, value)| (key, Signed(value)))),
            other => match other.as_i64() {
                Some(number) => serializer.serialize_i64(number),
                None => other.serialize(serializer),
            },
        }
    }
}

pub fn rhai<'a>(text: &str, input: &'a impl Input, json: &'a Json) -> Contenders<'a> {
    fn scope(input: &impl Serialize) -> rhai::Scope<'static> {
        let mut scope = rhai::Scope::new();
        for (name, value) in rhai::serde::to_dynamic(input).unwrap().cast::<rhai::Map>() {
            scope.push_dynamic(name, value);
        }
        scope
    }
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let engine = Rc::new(rhai::Engine::new());
    let tree = Rc::new(engine.compile(text)?);
    let run =
        move |scope: &mut rhai::Scope| engine.eval_ast_with_scope::<rhai::Dynamic>(scope, &tree).unwrap();
    let (from_json, from_struct, mut prepared) = (run.clone(), run.clone(), scope(input));
    let variables = prepared.len();
    Ok(vec![
        contender(move || run(black_box(prepared.rewind(variables))), serialized),
        contender(move || from_json(&mut scope(black_box(json))), serialized),
        contender(move || from_struct(&mut scope(black_box(input))), serialized),
    ])
}

pub fn hcl_rs<'a>(text: &str, input: &'a impl Input, json: &'a Json) -> Contenders<'a> {
    fn declare(context: &mut hcl::eval::Context, input: &impl Serialize) {
        let hcl::Value::Object(variables) = hcl::to_value(input).unwrap() else { panic!("inputs are maps") };
        variables.into_iter().for_each(|(name, value)| context.declare_var(name, value));
    }
    let expression: &hcl::Expression = Box::leak(Box::new(text.parse()?));
    let mut prepared = hcl_rs_functions();
    declare(&mut prepared, input);
    if expression.evaluate(&prepared).is_err() {
        return Ok(Vec::new());
    }
    let (mut for_json, mut for_struct) = (prepared.clone(), prepared.clone());
    let from_json = move || {
        declare(&mut for_json, black_box(json));
        expression.evaluate(&for_json).unwrap()
    };
    let from_struct = move || {
        declare(&mut for_struct, black_box(input));
        expression.evaluate(&for_struct).unwrap()
    };
    Ok(vec![
        contender(move || expression.evaluate(black_box(&prepared)).unwrap(), serialized),
        contender(from_json, serialized),
        contender(from_struct, serialized),
    ])
}

/// hcl-rs has no functions of its own. A rule that needs more than these has no figure for it.
fn hcl_rs_functions() -> hcl::eval::Context<'static> {
    fn items(arguments: &FuncArgs) -> &[hcl::Value] {
        arguments[0].as_array().unwrap()
    }
    fn text(arguments: &FuncArgs, index: usize) -> &str {
        arguments[index].as_str().unwrap()
    }
    let functions: [(&str, hcl::eval::Func); 9] = [
        ("length", |it| Ok(items(&it).len().into())),
        ("contains", |it| Ok(items(&it).contains(&it[1]).into())),
        ("anytrue", |it| Ok(items(&it).contains(&true.into()).into())),
        ("alltrue", |it| Ok((!items(&it).contains(&false.into())).into())),
        ("sum", |it| Ok(items(&it).iter().filter_map(hcl::Value::as_f64).sum::<f64>().into())),
        ("lookup", |it| Ok(it[0].as_object().unwrap().get(text(&it, 1)).unwrap_or(&it[2]).clone())),
        ("lower", |it| Ok(text(&it, 0).to_lowercase().into())),
        ("startswith", |it| Ok(text(&it, 0).starts_with(text(&it, 1)).into())),
        ("endswith", |it| Ok(text(&it, 0).ends_with(text(&it, 1)).into())),
    ];
    let mut context = hcl::eval::Context::new();
    for (name, function) in functions {
        context.declare_func(name, FuncDef::builder().variadic_param(ParamType::Any).build(function));
    }
    context
}
