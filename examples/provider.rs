//! A provider written in Rust, with a generic function whose result's type follows its arguments.
//!
//! Run it with `cargo run --example provider`.

use std::collections::BTreeMap;

use hclx::{Arity, Engine, Error, Fault, Function, Inputs, Namespace, Parameter, Query, Source, Type, Value};

fn main() -> Result<(), Error> {
    let engine = Engine::builder().provider("util", Namespace::new().with(deepmerge())).build()?;
    let merged = r#"provider::util::deepmerge(
        { name = "web", limits = { cpu = 1, memory = "1Gi" } },
        { limits = { cpu = 4 } },
    )"#;

    let mut session = engine.load_plain(&Source::new("scope.hcl", "")).session(&Inputs::new())?;
    let source = Source::new("example", merged);
    println!("{}\n{}", session.type_of(&source)?, session.eval(&source)?.value);

    // The checker knows the merged type, so it finds this slip without running anything.
    if let Err(error) = session.type_of(&Source::new("slip", format!("{merged}.limits.cpus"))) {
        println!("{error}");
    }
    Ok(())
}

fn deepmerge() -> Function {
    let layers = Parameter::new("layers", Type::Dynamic).with_arity(Arity::Variadic).wholly_known();
    Function::new("deepmerge", [layers], Type::Any, |call| {
        call.return_type()?;
        Ok(call.arguments().iter().fold(Value::object::<&str>([]), |base, layer| merge(&base, layer)))
    })
    .returns(result_type)
    .documented("Merges maps and objects at every depth. Anywhere else, the later value wins.")
}

fn merge(base: &Value, layer: &Value) -> Value {
    // The rule promises the attributes of an object's type, even where that object is null.
    if let (true, Type::Object(object)) = (base.is_null(), base.ty()) {
        return merge(
            &Value::object(object.attributes().map(|(name, ty)| (name.clone(), Value::null(ty)))),
            layer,
        );
    }
    let (Some(base), Some(layer)) = (base.as_mapping(), layer.as_mapping()) else { return layer.clone() };
    let merged = layer.iter().map(|(name, value)| {
        (name.clone(), base.get(name).map_or_else(|| value.clone(), |earlier| merge(earlier, value)))
    });
    Value::object(base.iter().map(|(name, value)| (name.clone(), value.clone())).chain(merged))
}

/// The rule serves the checker, and gives the type of the result when an argument is unknown.
fn result_type(query: &Query<'_>) -> Result<Type, Fault> {
    let may_be_mapping = |ty: &Type| ty.is_mapping() || matches!(ty, Type::Any | Type::Dynamic);
    match query.types().position(|ty| !may_be_mapping(ty)) {
        Some(index) => Err(query.wrong(index, "each layer must be a map or an object")),
        None => Ok(query.types().fold(Type::object::<&str>([]), |base, layer| merge_types(&base, layer))),
    }
}

/// What [`merge`] does, on types. Where they do not tell the keys, as a map's does not, it is `any`.
fn merge_types(base: &Type, layer: &Type) -> Type {
    match (base, layer) {
        (Type::Object(base), Type::Object(layer)) if base.rest().is_none() && layer.rest().is_none() => {
            let mut merged: BTreeMap<_, _> =
                base.attributes().map(|(name, ty)| (name.clone(), ty.clone())).collect();
            for (name, ty) in layer.attributes() {
                merged.insert(
                    name.clone(),
                    base.get(name).map_or_else(|| ty.clone(), |earlier| merge_types(earlier, ty)),
                );
            }
            Type::object(merged)
        }
        _ if [base, layer].iter().any(|ty| ty.is_primitive() || ty.is_sequence()) => layer.clone(),
        _ => Type::Any,
    }
}
