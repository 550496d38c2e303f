//! What loading promises beyond single cases: one result in any order, and broken files that are still checked.

use hclx::{Code, Diagnostic, Inputs, Limits, Survey};

use crate::support::{engine_in, folder_with};

fn call(name: &str) -> String {
    format!("module \"next\" {{ source = \"../{name}\" }}\n")
}

/// The findings of one survey that visits the folders in this order.
fn survey(files: &[(String, String)], limits: Limits, order: &[usize]) -> Vec<String> {
    let folder = folder_with(files.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    let survey = engine_in(folder.path()).limits(limits).build().unwrap().survey();
    let findings = order.iter().map(|index| survey.check(format!("m{index}"), &Inputs::new()));
    Survey::merge(findings).iter().map(Diagnostic::to_string).collect()
}

#[test]
fn the_order_of_a_survey_changes_no_finding() {
    let linked = |next: fn(usize) -> Option<usize>| -> Vec<(String, String)> {
        let text = |index| next(index).map_or(String::new(), |next| call(&format!("m{next}")));
        (0..8).map(|index| (format!("m{index}/main.tf"), text(index))).collect()
    };
    let mut shallow = Limits::default();
    shallow.nesting = 5;
    let ring = (linked(|index| Some((index + 1) % 8)), Limits::default(), 8);
    let chain = (linked(|index| (index < 7).then_some(index + 1)), shallow, 2);
    for (files, limits, count) in [ring, chain] {
        let (mut order, mut random) = (Vec::from_iter(0..8), fastrand::Rng::with_seed(1));
        let first = survey(&files, limits, &order);
        assert_eq!(first.len(), count, "{first:#?}");
        for _ in 0..10 {
            random.shuffle(&mut order);
            assert_eq!(survey(&files, limits, &order), first, "{order:?}");
        }
    }
}

fn codes(files: &[(&str, &str)]) -> Vec<Code> {
    let folder = folder_with(files.iter().copied());
    engine_in(folder.path())
        .build()
        .unwrap()
        .load(".")
        .unwrap()
        .check()
        .iter()
        .map(Diagnostic::code)
        .collect()
}

#[test]
fn a_syntax_error_hides_no_mistake_in_another_file() {
    let broken = "variable \"s\" { type = object({ name = string }) }\nlocals {\n  x = var.s.\n}\n";
    let other = "output \"o\" { value = [local.x, var.s.nmae] }\n";
    assert_eq!(codes(&[("a.tf", broken), ("b.tf", other)]), [Code::Syntax, Code::MissingAttribute]);
}

#[test]
fn a_name_that_unread_text_may_declare_is_not_called_undeclared() {
    let user = "output \"o\" { value = [var.region, var.absent] }\n";
    let json = "{\"variable\": {\"region\": {";
    assert_eq!(codes(&[("a.tf.json", json), ("b.tf", user)]), [Code::Syntax, Code::Undeclared]);
}

#[test]
fn a_block_from_a_newer_release_stops_only_whole_runs() {
    let folder = folder_with([("main.tf", "future \"a\" {}\nvaraible \"v\" {}\n")]);
    let module = engine_in(folder.path()).build().unwrap().load(".").unwrap();
    let are_errors = |found: Vec<Diagnostic>| Vec::from_iter(found.iter().map(Diagnostic::is_error));
    assert_eq!(are_errors(module.errors()), [true, true]);
    assert_eq!(are_errors(module.errors_for_expressions()), [false, true]);
}

#[test]
fn roots_that_share_a_child_each_get_their_own_templates() {
    let child = r#"
        locals { of_root = "motd.tftpl" }
        output "own" { value = templatefile("${path.module}/own.tftpl", { a = 1 }) }
        output "computed" { value = templatefile(local.of_root, { a = 1 }) }"#;
    let versions = |constraint| {
        format!("terraform {{\nrequired_providers {{\nx = {{ version = \"{constraint}\" }}\n}}\n}}\n")
    };
    let files = [
        ("m0/main.tf", call("child") + &versions(">= 1.0")),
        ("m0/motd.tftpl", "${a}".into()),
        ("m1/main.tf", call("child") + &versions(">= 1.2")),
        ("m1/motd.tftpl", "${in_m1}".into()),
        ("child/main.tf", child.into()),
        ("child/own.tftpl", "%{ if false }${in_child}%{ endif }".into()),
    ]
    .map(|(name, text)| (name.to_owned(), text));
    let named = |order: &[usize]| {
        let findings = survey(&files, Limits::default(), order).concat();
        ["in_child", "in_m1"].map(|name| findings.contains(name))
    };
    assert_eq!([named(&[0]), named(&[1]), named(&[0, 1])], [[true, false], [true, true], [true, true]]);
    assert_eq!(survey(&files, Limits::default(), &[0, 1]), survey(&files, Limits::default(), &[1, 0]));
}

#[test]
fn the_path_of_a_module_follows_the_sources_that_lead_to_it() {
    let passing_on =
        |source| format!("module \"m\" {{ source = \"{source}\" }}\noutput \"p\" {{ value = module.m.p }}");
    let folder = folder_with([
        ("modules/a/main.tf", passing_on("../..").as_str()),
        ("main.tf", &passing_on("./modules/b")),
        ("modules/b/main.tf", "output \"p\" { value = path.module }"),
    ]);
    let module = engine_in(folder.path()).build().unwrap().load("modules/a").unwrap();
    let path = module.session(&Inputs::new()).unwrap().eval(&"module.m.p".into()).unwrap().value;
    assert_eq!(path.as_str(), Some("../../modules/b"));
}
