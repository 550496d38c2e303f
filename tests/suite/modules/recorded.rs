//! What the recorded cases cannot show: example modules, plain files, fetched modules, places and limits.

use hclx::{Code, Error, Inputs, Limits, Value};

use crate::support::{assert_all, corpus, engine_in, folder_with};

pub type Files<'a> = &'a [(&'a str, &'a str)];

/// The outputs of the module or plain file at `path`.
pub fn outputs_in(folder: &std::path::Path, path: &str, inputs: &Inputs) -> Result<Value, Error> {
    let mut limits = Limits::default();
    limits.memory = 64 << 20;
    Ok(engine_in(folder).limits(limits).build()?.load(path)?.session(inputs)?.outputs()?.value)
}

fn outputs(files: Files<'_>, path: &str, inputs: &Inputs) -> Result<Value, Error> {
    outputs_in(folder_with(files.iter().copied()).path(), path, inputs)
}

/// Compares a value, printed without white space, or else the drawn error, with a part of it.
pub fn shows(outcome: Result<Value, Error>, wanted: &str) -> Result<(), String> {
    let shown = match outcome {
        Ok(value) => value.to_console(&Limits::default()).unwrap().split_whitespace().collect(),
        Err(error) => error.to_string(),
    };
    if shown.contains(wanted) { Ok(()) } else { Err(format!("want {wanted}\n got {shown}")) }
}

#[test]
fn the_examples_do_what_they_say() {
    let cases = [
        ("amis", Inputs::new(), r#""eu-west-1"=tolist(["ami-0def5678",])"#),
        ("amis", Inputs::new().file("amis/invalid.tfvars"), "8 to 17 hexadecimal digits"),
        ("network", Inputs::new(), r#""shop-db-b"="10.0.17.0/24""#),
        ("typed-output", Inputs::new(), "output `id` is declared as string"),
        ("typo", Inputs::new().text("servers", r#"[{ id = "a" }]"#), "did you mean `id`?"),
        (
            "service.hcl",
            Inputs::new().text("environment", "production"),
            r#""api"={"port"=8002"replicas"=6}"#,
        ),
    ];
    assert_all(&cases, |(path, inputs, wanted)| shows(outputs_in(&corpus("examples"), path, inputs), wanted));
}

#[test]
fn plain_files_are_objects() {
    let cases = [
        ("b = a + 1\na = 1", r#"{"a"=1"b"=2}"#),
        ("", "{}"),
        (
            "s \"x\" \"y\" { p = 1 }\ns \"x\" \"z\" { p = s.x.y.p + 1 }",
            r#"{"s"={"x"={"y"={"p"=1}"z"={"p"=2}}}}"#,
        ),
        ("s \"a b\" { p = 1 }\ns \"c\" { p = s[\"a b\"].p }", r#""c"={"p"=1}"#),
        ("r { p = 1 }\nr { p = r[0].p + 1 }", r#"{"r"=[{"p"=1},{"p"=2},]}"#),
        ("s \"x\" { p = 1 }\ns \"x\" { p = 2 }", r#"{"s"={"x"=[{"p"=1},{"p"=2},]}}"#),
        ("each = { z = 1 }\ncount = each.z", r#""count"=1"#),
        ("a = var.given", r#"{"a"="yes"}"#),
        ("a = b\nb = a", "b → a → b"),
        ("x = 1\na = resource.x", "the name is not declared"),
        ("a = 1\na {}", "an attribute and a block have the same name"),
        ("s {}\ns \"x\" {}", "must have the same number"),
    ];
    let inputs = Inputs::new().text("given", "yes");
    assert_all(&cases, |(text, wanted)| shows(outputs(&[("a.hcl", text)], "a.hcl", &inputs), wanted));
}

#[test]
fn one_mistake_gives_one_error_and_hides_no_other() {
    let child = ("c/main.tf", "variable \"a\" {}");
    let cases: [(&str, &[Code]); 3] = [
        ("module \"m\" {\nsource = \"./c\"\na = [1] x\n}", &[Code::Syntax]),
        ("module \"m\" { source = \"./c\", a = 1 }", &[Code::Syntax]),
        (
            "module \"m\" { source = \"./c\" }\nvariable \"v\" {}\nlocals { l = local.nope }",
            &[Code::InvalidModuleCall, Code::MissingVariable, Code::Undeclared],
        ),
    ];
    assert_all(&cases, |&(main, codes)| match outputs(&[("main.tf", main), child], ".", &Inputs::new()) {
        Err(error) if error.diagnostics().iter().map(|it| it.code()).eq(codes.iter().copied()) => Ok(()),
        other => Err(format!("{main}\n got {other:?}")),
    });
}

#[test]
fn a_name_with_an_underscore_is_a_resource_unless_a_namespace_has_it() {
    let cases =
        [("my_db.port", "did you mean `local.my_db`?"), ("aws_db.main", r#"no `resource "aws_db" "main"`"#)];
    assert_all(&cases, |(reference, wanted)| {
        let main = format!("locals {{ my_db = {{ port = 1 }} }}\noutput \"o\" {{ value = {reference} }}");
        shows(outputs(&[("main.tf", &main)], ".", &Inputs::new()), wanted)
    });
}

#[test]
fn an_undeclared_output_makes_no_cycle() {
    let main =
        "module \"m\" {\nsource = \"./c\"\na = try(module.m.nope, 1)\n}\noutput \"o\" { value = module.m }";
    let child = "variable \"a\" {}\noutput \"b\" { value = var.a }";
    let outcome = outputs(&[("main.tf", main), ("c/main.tf", child)], ".", &Inputs::new());
    assert_eq!(shows(outcome, r#"{"o"={"b"=1}}"#), Ok(()));
}

#[test]
fn an_expression_runs_only_the_outputs_that_it_reads() {
    let child =
        "variable \"a\" {}\noutput \"good\" { value = var.a + 1 }\noutput \"bad\" { value = var.a[0] }";
    let folder =
        folder_with([("main.tf", "module \"m\" {\nsource = \"./c\"\na = 1\n}"), ("c/main.tf", child)]);
    let module = engine_in(folder.path()).build().unwrap().load(".").unwrap();
    let mut session = module.session(&Inputs::new()).unwrap();
    session.bind("ten", 10.into());
    let mut eval = |expr: &str| session.eval(&expr.into()).map(|answer| answer.value).map_err(|it| it.code());
    assert_eq!(eval("module.m.good * ten + module.m.good"), Ok(22.into()));
    assert_eq!([eval("module.m.bad"), eval("module.m")], [Err(Code::InvalidIndex), Err(Code::InvalidIndex)]);
}

#[test]
fn a_remote_module_is_read_if_it_has_been_fetched() {
    let manifest = r#"{"Modules": [{"Key": "", "Source": "", "Dir": "."},
        {"Key": "m", "Source": "git::https://example.com/m.git?ref=v1", "Dir": ".terraform/modules/m"},
        {"Key": "m.n", "Source": "registry.opentofu.org/acme/n/aws", "Dir": ".terraform/modules/m.n"}]}"#;
    let cases = [
        ("git::https://example.com/m.git?ref=v1", r#"{"a"=".terraform/modules/m.n"}"#),
        ("git::https://example.com/m.git?ref=v2", r#"{"a"=(knownafterapply)}"#),
    ];
    assert_all(&cases, |(source, wanted)| {
        let root =
            format!("module \"m\" {{ source = \"{source}\" }}\noutput \"a\" {{ value = module.m.path }}");
        let files = [
            ("main.tf", root.as_str()),
            (".terraform/modules/modules.json", manifest),
            (
                ".terraform/modules/m/a.tf",
                "module \"n\" { source = \"acme/n/aws\" }\noutput \"path\" { value = module.n.path }",
            ),
            (".terraform/modules/m.n/a.tf", "output \"path\" { value = path.module }"),
        ];
        shows(outputs(&files, ".", &Inputs::new()), wanted)
    });
}

#[test]
fn blocks_that_need_a_provider_are_evaluated_without_one() {
    let nested_json = r#"{"resource": {"x_y": {"z": {"outer": [{"dynamic": {"rule": {
        "for_each": [1, "a"], "iterator": "it", "content": {"port": "${it.value + 1}"}}}}]}}}}"#;
    let unreached = |items| {
        format!(
            "resource \"x\" \"y\" {{\ndynamic \"d\" {{\nfor_each = {items}\ncontent {{ a = each.key }}\n}}\n}}"
        )
    };
    let cases = [
        ("a.tf.json", nested_json, "a number"),
        ("a.tf.json", &nested_json.replace(r#""a""#, "2"), "{}"),
        (
            "a.tf",
            "data \"x\" \"y\" {}\nresource \"x\" \"y\" { count = data.x.y.n }\noutput \"a\" { value = x.y[3].id }",
            "(knownafterapply)",
        ),
        (
            "a.tf",
            "ephemeral \"x\" \"y\" {}\noutput \"a\" { value = ephemeral.x.y.token }",
            "cannot be ephemeral",
        ),
        ("a.tf", "module \"a\" {\nsource = \"x/y/z\"\nin = module.a.out\n}", "{}"),
        ("a.tf", "resource \"x\" \"y\" {\na = [][0]\nb = {}.z\n}", "a.tf:3"),
        ("a.tf", &unreached("[]"), "{}"),
        ("a.tf", &unreached("[1]"), "`each` exists only"),
        (
            "a.tf",
            "locals { value = x.y.id }\nresource \"x\" \"y\" {\ndynamic \"local\" {\nfor_each = [1]\ncontent { a = local.value }\n}\n}",
            "{}",
        ),
    ];
    assert_all(&cases, |&(name, text, wanted)| shows(outputs(&[(name, text)], ".", &Inputs::new()), wanted));
}

/// Modules `0` to `levels`, each with `calls` to the next one, which `NEXT` stands for.
fn chain(levels: usize, calls: &str) -> Result<Value, Error> {
    let text = |level| match level == levels {
        true => "output \"n\" { value = 0 }".to_owned(),
        false => calls.replace("NEXT", &format!("\"../{}\"", level + 1)),
    };
    let files = Vec::from_iter((0..=levels).map(|level| (format!("{level}/main.tf"), text(level))));
    outputs(
        &Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))),
        "0",
        &Inputs::new(),
    )
}

#[test]
fn calls_nest_deeply() {
    let outcome = chain(200, "module \"m\" { source = NEXT }\noutput \"n\" { value = module.m.n + 1 }");
    assert_eq!(shows(outcome, r#"{"n"=200}"#), Ok(()));
}

#[test]
fn instances_without_end_are_refused() {
    let cases = [
        (1, "resource \"x\" \"y\" { count = 1e9 }", Code::Limit),
        (1, "module \"m\" {\nsource = NEXT\ncount = 1e9\n}", Code::Limit),
        (1, "module \"m\" { source = \"./\" }", Code::InvalidModuleCall),
        (70, "module \"a\" { source = NEXT }\nmodule \"b\" { source = NEXT }", Code::Limit),
        (9, "module \"m\" {\nsource = NEXT\ncount = 100\n}", Code::Limit),
        (300, "module \"m\" { source = NEXT }", Code::Limit),
    ];
    assert_all(&cases, |&(levels, calls, code)| match chain(levels, calls) {
        Err(error) if error.code() == code => Ok(()),
        other => Err(format!("{calls}\n got {other:?}")),
    });
}
