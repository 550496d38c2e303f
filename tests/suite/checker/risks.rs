//! Nulls and missing instances: what is reported, with which witness and which fix.

use hclx::{Code, Diagnostic, Engine, Inputs, Survey};

use crate::support::{assert_all, engine_in, folder_with};

const VARIABLES: &str = r#"
variable "on" { default = true }
variable "off" { default = false }
variable "name" {
  type    = string
  default = null
}
variable "site" {
  type    = object({ port = optional(number), tags = optional(list(string)), kind = optional(string, "web") })
  default = {}
}
variable "extra" {
  type    = object({ size = number })
  default = null
}
variable "pools" {
  type    = map(object({ gpu = optional(object({ model = string })) }))
  default = {}
}
"#;

const TEMPLATE: &str = "%{ if name != null }${name}%{ endif } on ${site.port}";

const CHILD: &str = r#"
variable "ship" { default = false }
variable "bucket" { default = null }
variable "size" {
  default  = 1
  nullable = false
}
output "url" { value = var.ship ? "s3://${var.bucket}/${var.size}" : "" }
"#;

fn risks(text: &str, is_strict: bool) -> Vec<Diagnostic> {
    let folder = folder_with([
        ("main.tf", text),
        ("variables.tf", VARIABLES),
        ("child/main.tf", CHILD),
        ("motd.tftpl", TEMPLATE),
    ]);
    let findings =
        engine_in(folder.path()).strict_risks(is_strict).build().unwrap().load(".").unwrap().check();
    assert!(!findings.iter().any(Diagnostic::is_error), "{text}\n{}", findings[0]);
    findings
        .into_iter()
        .filter(|found| matches!(found.code(), Code::PossibleNull | Code::MissingInstance))
        .collect()
}

fn triggers(text: &str, is_strict: bool) -> Vec<String> {
    let trigger = |risk: &Diagnostic| risk.notes().last().unwrap().replace("it fails with ", "");
    risks(text, is_strict).iter().map(trigger).collect()
}

fn assert_triggers(cases: &[(&str, &[&str])], is_strict: bool) {
    assert_all(cases, |(text, wanted)| match triggers(text, is_strict) {
        found if found == *wanted => Ok(()),
        found => Err(format!("{text}\n  want {wanted:?}\n  got  {found:?}")),
    });
}

#[test]
fn a_risk_names_the_inputs_that_trigger_it() {
    assert_triggers(
        &[
            ("locals { a = upper(var.name) }", &["the defaults"]),
            ("locals { a = [for p in var.pools : p.gpu.model] }", &["`pools = { x = {} }`"]),
            ("locals { a = upper(var.on ? \"a\" : null) }", &["`on = false`"]),
            ("locals { a = merge(var.extra, { b = 1 }).size }", &["the defaults"]),
            ("locals { a = merge({ size = 1 }, var.extra).size }", &[]),
            ("locals { a = join(\"-\", [\"a\", var.name]) }", &["the defaults"]),
            ("locals { a = join(\"-\", compact([\"a\", var.name])) }", &[]),
            ("locals { a = [format(\"%v\", var.name), format(\"%d\", var.site.port)] }", &["the defaults"]),
            ("locals { a = try(var.extra.size, var.site.port + 1) }", &["the defaults"]),
            ("locals { a = var.extra.size > 1 && var.extra != null }", &[]),
            (
                "locals { a = upper(lookup({ default = \"a\" }, terraform.workspace, null)) }",
                &["`terraform.workspace = \"x\"`"],
            ),
        ],
        false,
    );
}

#[test]
fn a_null_is_followed_into_a_template_file_and_through_reshaping() {
    let rendered = |site: &str| {
        format!(
            "locals {{ a = templatefile(\"${{path.module}}/motd.tftpl\", {{ name = var.name, site = {site} }}) }}"
        )
    };
    assert_triggers(
        &[
            (&rendered("var.site"), &["the defaults"]),
            (&rendered("{ port = 80 }"), &[]),
            (
                "locals { a = [for p in setproduct(values(var.pools), [1]) : p[0].gpu.model] }",
                &["`pools = { x = {} }`"],
            ),
            (
                "locals { a = [for p in zipmap(keys(var.pools), values(var.pools)) : p.gpu.model] }",
                &["`pools = { x = {} }`"],
            ),
        ],
        false,
    );
}

#[test]
fn one_origin_gives_one_report_in_a_definition() {
    assert_triggers(
        &[
            ("locals { a = [var.extra.size, var.extra.size + 1] }", &["the defaults"]),
            ("locals { a = var.extra.size }\nlocals { b = local.a + 1 }", &["the defaults"]),
            ("resource \"a\" \"b\" {\ncount = var.extra.size\nsize = var.extra.size\n}", &["the defaults"]),
        ],
        false,
    );
}

#[test]
fn an_instance_is_followed_through_the_keys_that_it_shares() {
    let filtered =
        "resource \"a\" \"b\" { for_each = { for k, p in var.pools : k => p if p.gpu != null } }\n";
    let reader = |over: &str| {
        format!("{filtered}resource \"a\" \"c\" {{\nfor_each = {over}\nid = a.b[each.key].id\n}}")
    };
    let counted = "resource \"a\" \"b\" { count = var.on ? 2 : 0 }\n";
    assert_triggers(
        &[
            (&reader("var.pools"), &["`pools = { x = {} }`"]),
            (&reader("a.b"), &[]),
            (&reader("{ for k, p in var.pools : k => 1 if try(p.gpu.model, null) != null }"), &[]),
            (&format!("{counted}locals {{ a = element(a.b[*].id, 0) }}"), &["`on = false`"]),
            (&format!("{counted}locals {{ a = var.on ? a.b[1].id : null }}"), &[]),
            (&format!("{counted}locals {{ a = var.on ? a.b[2].id : null }}"), &["the defaults"]),
        ],
        false,
    );
}

#[test]
fn a_child_is_checked_as_it_is_called() {
    let call = |inputs: &str| format!("module \"m\" {{\nsource = \"./child\"\n{inputs}\n}}");
    assert_triggers(
        &[
            (&call(""), &[]),
            (&call("ship = true"), &["the defaults"]),
            (&call("ship = true\nbucket = \"logs\"\nsize = var.site.port"), &[]),
            (&call("ship = var.name != null\nbucket = var.name"), &[]),
        ],
        false,
    );
}

#[test]
fn strict_withholds_the_benefit_of_the_doubt() {
    let cases = [
        ("locals { a = var.off ? upper(var.name) : \"\" }", "`off = true`"),
        ("locals { a = var.site.kind == \"db\" ? var.site.port + 1 : 0 }", "`site = { kind = \"db\" }`"),
        (
            "data \"a\" \"b\" {}\nlocals { a = data.a.b.ok ? upper(var.name) : \"\" }",
            "it can fail with the defaults, depending on values that only a run can tell",
        ),
    ];
    for (text, trigger) in cases {
        assert_triggers(&[(text, &[])], false);
        assert_triggers(&[(text, &[trigger])], true);
    }
}

#[test]
fn a_null_that_a_dynamic_block_wraps_gets_no_benefit_of_the_doubt() {
    let block = |over: &str, content: &str| {
        format!(
            "resource \"a\" \"b\" {{\ncount = var.off ? 1 : 0\ndynamic \"c\" {{\nfor_each = {over}\ncontent {{ d = {content} }}\n}}\n}}"
        )
    };
    assert_triggers(
        &[
            (&block("[var.extra]", "c.value.size"), &["`off = true`"]),
            (&block("[var.site]", "c.value.port + 1"), &[]),
            (&block("var.extra[*]", "c.value.size"), &[]),
        ],
        false,
    );
}

#[test]
fn the_offered_edit_removes_the_risk() {
    let cases = [
        ("locals { a = var.extra.size }", "try(var.extra.size, null)"),
        ("locals { a = [for t in var.site.tags : t] }", "coalesce(var.site.tags, [])"),
        ("resource \"a\" \"b\" { count = var.on ? 1 : 0 }\nlocals { a = a.b[0].id }", "try(a.b[0].id, null)"),
    ];
    for (text, wanted) in cases {
        let mut mended = text.to_owned();
        for edit in risks(text, false)[0].help()[0].edits().iter().rev() {
            mended.replace_range(edit.location.span.range(), &edit.replacement);
        }
        assert!(mended.contains(wanted), "{mended}");
        assert_eq!(triggers(&mended, true), [""; 0]);
    }
}

#[test]
fn a_witness_gives_an_attribute_that_a_loop_also_meets() {
    let text = r#"
        variable "lb" {}
        resource "terraform_data" "pool" { count = try(var.lb.pool, null) == null ? 0 : 1 }
        locals { a = [for name, _ in var.lb : terraform_data.pool[0].id] }
    "#;
    assert_triggers(&[(text, &["`lb = { pool = null }`"])], false);
}

#[test]
fn a_witness_leaves_out_what_only_a_validation_looks_at() {
    let text = r#"
        variable "lb" {
          validation {
            condition     = length(try(var.lb.rules, [])) < 6
            error_message = "Too many rules."
          }
        }
        locals { a = upper(try(var.lb.name, null)) }
    "#;
    assert_triggers(&[(text, &["`lb = {}`"])], false);
}

#[test]
fn a_validation_that_fails_on_null_refuses_it() {
    let module = |condition: &str| {
        format!(
            r#"
            variable "probes" {{
              type    = map(number)
              default = {{ http = 80 }}
              validation {{
                condition     = {condition}
                error_message = "The port is too high."
              }}
            }}
            resource "terraform_data" "probe" {{ count = var.probes == null ? 0 : 1 }}
            locals {{ a = terraform_data.probe[0].id }}
            "#
        )
    };
    let cases: [(&str, &[&str]); 4] = [
        (&module("alltrue([for port in var.probes : port < 9000])"), &[]),
        (&module("var.probes.http < 9000"), &[]),
        (&module("length(keys(var.probes)) < 9000"), &[]),
        (&module("try(var.probes.http < 9000, true)"), &["`probes = null`"]),
    ];
    assert_triggers(&cases, false);
}

#[test]
fn a_risk_that_several_roots_meet_has_one_report_in_any_order_of_checks() {
    let caller =
        "variable \"pet\" { default = null }\nmodule \"m\" {\n  source = \"../child\"\n  name = var.pet\n}";
    let child = "variable \"name\" { default = null }\nlocals { a = upper(var.name) }";
    let folder = folder_with([("a/main.tf", caller), ("b/main.tf", caller), ("child/main.tf", child)]);
    let survey = engine_in(folder.path()).build().unwrap().survey();
    let places = |roots: &[&str]| {
        let merged = Survey::merge(roots.iter().map(|root| survey.check(root, &Inputs::new())));
        let [risk] = &merged[..] else { panic!("{merged:?}") };
        Vec::from_iter(risk.related().iter().map(|label| label.location.source.name().to_owned()))
    };
    for roots in [["a", "b"], ["b", "a"]] {
        assert_eq!(places(&roots), ["a/main.tf", "a/main.tf"]);
    }
    for roots in [["a", "child"], ["child", "a"]] {
        assert_eq!(places(&roots), ["child/main.tf"]);
    }
}

#[test]
fn a_witness_shows_no_secret() {
    let text = r#"
        variable "key" {
          type      = string
          sensitive = true
        }
        locals { a = var.key == "hunter2" ? upper(var.name) : "" }
    "#;
    assert_triggers(&[(text, &["`key = (sensitive value)`"])], false);
}

#[test]
fn long_chains_and_wide_loops_are_cut_short() {
    let chain: String =
        (1..3000).rev().map(|n| format!("l{n} = var.on ? local.l{} : \"{n}\"\n", n - 1)).collect();
    let loops = (0..3).fold("var.name".to_owned(), |body, n| format!("[for x{n} in local.row : {body}]"));
    let row = Vec::from_iter((0..20).map(|n| format!("\"${{var.on}}{n}\""))).join(", ");
    let text = format!("locals {{\n{chain}l0 = \"\"\nrow = [{row}]\nwide = {loops}\na = upper(var.name)\n}}");
    assert_triggers(&[(&text, &["the defaults"])], false);
}

const RECORD: &str = "object({
    on = bool, flag = optional(bool), s = optional(string), t = optional(string), n = optional(number),
    xs = optional(list(string)), o = optional(object({ name = optional(string) })),
    items = list(object({ tag = optional(string) })),
})";

/// The forms of each sort. `S`, `N`, `B` and `L` stand for a string, a number, a bool and a list of strings,
/// and `P` for a path that may be null. Those before the first with a capital are the leaves.
const FORMS: [(char, &[&str]); 5] = [
    ('P', &["v.s", "v.t", "v.n", "v.xs", "v.o", "v.o.name", "v.flag", "try(v.o.name, null)"]),
    (
        'S',
        &[
            "\"a\"",
            "\"b\"",
            "v.s",
            "v.t",
            "v.o.name",
            "upper(S)",
            "\"${S}-\"",
            "(B ? S : S)",
            "(P == null ? S : S)",
            "(v.s != null ? v.s : S)",
            "(B ? S : null)",
            "try(S, S)",
            "coalesce(S, \"z\")",
            "join(\",\", L)",
            "lookup({ a = S }, S, S)",
            "\"%{ if B }${S}%{ endif }\"",
            "{ k = S }.k",
            "merge({ s = S }, v).s",
            "tostring(N)",
        ],
    ),
    (
        'N',
        &["1", "0", "v.n", "(N + N)", "length(L)", "(B ? N : N)", "try(N, 0)", "max(N, 1)", "length(v.o[*])"],
    ),
    (
        'B',
        &[
            "v.on",
            "true",
            "v.flag",
            "v.s != null",
            "(P != null)",
            "(P == null)",
            "(B && B)",
            "(B || B)",
            "!(B)",
            "(N > 0)",
            "(S == \"a\")",
            "can(S)",
            "alltrue([B, B])",
            "anytrue([for i in v.items : i.tag != null])",
            "contains(L, \"a\")",
        ],
    ),
    (
        'L',
        &[
            "[\"a\"]",
            "v.xs",
            "v.items[*].tag",
            "[S]",
            "compact(L)",
            "concat(L, L)",
            "(B ? L : [])",
            "coalesce(v.xs, [])",
            "[for x in L : upper(x)]",
            "[for x in L : x if x != null]",
            "[for i in v.items : S if B]",
            "v.s[*]",
            "[for i in v.items : upper(i.tag) if i.tag != null]",
            "flatten([L, L])",
        ],
    ),
];

fn generate(rng: &mut fastrand::Rng, sort: char, depth: u32) -> String {
    let forms = FORMS.iter().find(|(own, _)| *own == sort).unwrap().1;
    let leaves = forms.iter().take_while(|form| !form.contains(char::is_uppercase)).count();
    let form = forms[rng.usize(..if depth == 0 { leaves } else { forms.len() })];
    let part = |c: char| if c.is_uppercase() { generate(rng, c, depth - 1) } else { c.into() };
    form.chars().map(part).collect()
}

/// Values for `v`. The elements of one list are alike, as the analysis takes them to be.
fn record(rng: &mut fastrand::Rng) -> String {
    let attributes: [(&str, &[&str]); 8] = [
        ("on", &["true", "false"]),
        ("flag", &["null", "true", "false"]),
        ("s", &["null", "\"a\"", "\"c\""]),
        ("t", &["null", "\"a\""]),
        ("n", &["null", "0", "2"]),
        ("xs", &["null", "[]", "[\"a\"]"]),
        ("o", &["null", "{}", "{ name = \"a\" }"]),
        ("items", &["[]", "[{}]", "[{ tag = \"a\" }, { tag = \"a\" }]"]),
    ];
    format!(
        "{{ {} }}",
        attributes.map(|(name, values)| format!("{name} = {}", rng.choice(values).unwrap())).join(", ")
    )
}

/// Each generated expression that compiles, with its risks.
fn programs(is_strict: bool) -> Vec<(hclx::Program, Vec<Diagnostic>)> {
    let engine = Engine::builder().variable("v", RECORD).strict_risks(is_strict).build().unwrap();
    let mut rng = fastrand::Rng::with_seed(15);
    let texts = (0..1500)
        .map(|round: u32| generate(&mut rng, ['S', 'N', 'B', 'L'][round as usize % 4], 1 + round % 3));
    let with_risks = |program: hclx::Program| {
        let risks =
            program.warnings().iter().filter(|found| found.code() == Code::PossibleNull).cloned().collect();
        (program, risks)
    };
    texts.filter_map(|text| engine.compile(text).ok()).map(with_risks).collect()
}

fn input(record: &str) -> hclx::Value {
    hclx::eval(&format!("{{ v = {record} }}")).unwrap()
}

#[test]
fn an_expression_with_no_risk_never_fails_on_an_announced_null() {
    let mut rng = fastrand::Rng::with_seed(5);
    let inputs = Vec::from_iter((0..60).map(|_| input(&record(&mut rng))));
    let mut quiet = programs(true);
    quiet.retain(|(_, risks)| risks.is_empty());
    assert!(quiet.len() > 300, "only {} expressions have no risk", quiet.len());
    assert_all(&quiet, |(program, _)| {
        inputs.iter().try_for_each(|input| match program.eval(input) {
            Err(error) if error.code() == Code::NullValue => Err(format!("{error}\n  with {input}")),
            _ => Ok(()),
        })
    });
}

#[test]
fn a_witness_makes_the_expression_fail() {
    let mut risky = programs(false);
    risky.retain(|(_, risks)| !risks.is_empty());
    assert!(risky.len() > 200, "only {} expressions have a risk", risky.len());
    assert_all(&risky, |(program, risks)| {
        risks.iter().try_for_each(|risk| {
            let witness =
                risk.notes().last().unwrap().split('`').nth(1).unwrap_or("v = { on = true, items = [] }");
            match program.eval(&input(witness.trim_start_matches("v = "))) {
                Ok(value) => Err(format!("{risk}\n  but it gives {value}")),
                Err(_) => Ok(()),
            }
        })
    });
}

#[test]
fn a_search_that_runs_out_of_steps_says_so() {
    let level = |next: usize| {
        let call = |name| format!("module \"{name}\" {{\n  source = \"../m{next}\"\n}}\n");
        let values = Vec::from_iter((0..200).map(|n| format!("v{n} = {n}\n"))).concat();
        format!("{}{}locals {{\n{values}}}\n", call("a"), call("b"))
    };
    let mut files = Vec::from_iter((0..14).map(|at| (format!("m{at}/main.tf"), level(at + 1))));
    files.push(("m14/main.tf".into(), String::new()));
    let folder = folder_with(files.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    let engine = engine_in(folder.path()).build().unwrap();
    let unchecked = |path| Vec::from_iter(engine.load(path).unwrap().unchecked().iter().map(|it| it.kind));
    assert_eq!(unchecked("m0"), [hclx::UncheckedKind::Risks]);
    assert_eq!(unchecked("m10"), []);
}

#[test]
fn instances_are_followed_through_functions_that_reshape_them() {
    let with_blocks = |expr: &str| {
        format!(
            r#"resource "terraform_data" "a" {{ count = var.on ? 1 : 0 }}
            resource "terraform_data" "b" {{ count = var.off ? 1 : 0 }}
            resource "terraform_data" "not_a" {{ count = var.on ? 0 : 1 }}
            resource "terraform_data" "pool" {{ for_each = var.pools }}
            locals {{ x = {expr} }}"#
        )
    };
    let cases: [(&str, &[&str]); 9] = [
        ("values(terraform_data.pool)[0].id", &["the defaults"]),
        ("length(var.pools) > 0 ? values(terraform_data.pool)[0].id : null", &[]),
        ("tolist(terraform_data.b[*].id)[0]", &["the defaults"]),
        ("concat(terraform_data.a[*].id, terraform_data.b[*].id)[0]", &["`on = false`"]),
        ("concat(terraform_data.a[*].id, terraform_data.not_a[*].id)[0]", &[]),
        (r#"concat(terraform_data.b[*].id, [""])[0]"#, &[]),
        ("coalescelist(terraform_data.a[*].id, terraform_data.b[*].id)", &["`on = false`"]),
        ("coalescelist(terraform_data.a[*].id, terraform_data.not_a[*].id)[0]", &[]),
        (r#"coalescelist(terraform_data.b[*].id, [""])[0]"#, &[]),
    ];
    for (expr, expected) in cases {
        assert_eq!(triggers(&with_blocks(expr), false), expected, "{expr}");
    }
}
