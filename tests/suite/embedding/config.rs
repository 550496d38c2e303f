//! Job files in the style of Nomad and Packer, read into Rust types.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::net::IpAddr;

use hclx::{Code, Engine, Error, Inputs, Located, Module, PlainFiles, Source, Value};
use serde::Deserialize;
use serde::de::DeserializeOwned;

fn load(text: &str) -> Module {
    let options = PlainFiles::new().variable_blocks().locals_blocks().dynamic_blocks();
    Engine::builder().plain_files(options).build().unwrap().load_plain(&Source::new("job.hcl", text))
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    load(text).deserialize(&Inputs::new())
}

/// Checks the line, the column and a part of the text of every error, in order.
#[track_caller]
fn assert_errors<T: DeserializeOwned + Debug>(text: &str, expected: &[(&str, &str)]) {
    let error = read::<T>(text).unwrap_err();
    let places = Vec::from_iter(error.diagnostics().iter().map(|it| it.location().unwrap().to_string()));
    assert_eq!(places, Vec::from_iter(expected.iter().map(|(at, _)| format!("job.hcl:{at}"))), "{error}");
    for (diagnostic, (_, part)) in error.diagnostics().iter().zip(expected) {
        assert!(diagnostic.render(false).contains(part), "expected {part:?} in {error}");
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Job {
    #[serde(default)]
    task: Vec<Task>,
    #[serde(default)]
    service: BTreeMap<String, Service>,
    #[serde(default)]
    rule: Vec<Service>,
    update: Option<Service>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Task {
    #[serde(rename = "$label")]
    name: String,
    cpu: u16,
    address: IpAddr,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Service {
    tls: Option<bool>,
}

fn task(name: &str, cpu: u16) -> Task {
    Task { name: name.into(), cpu, address: [127, 0, 0, 1].into() }
}

#[test]
fn blocks_keep_their_order_and_labels() {
    let text =
        ["b", "a", "b"].map(|name| format!("task \"{name}\" {{\n cpu = 1\n address = \"127.0.0.1\"\n}}\n"));
    assert_eq!(read::<Job>(&text.concat()).unwrap().task, [task("b", 1), task("a", 1), task("b", 1)]);
}

#[test]
fn a_label_or_a_kind_chooses_a_variant() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Step {
        Shell { run: String },
        File(Service),
        Pause,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(tag = "$label", rename_all = "lowercase")]
    enum Tagged {
        Shell { run: String },
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Origin {
        #[serde(rename = "$labels")]
        labels: (String, String),
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Build {
        source: Origin,
        provisioner: Vec<Step>,
        after: Vec<Tagged>,
        #[serde(rename = "$blocks")]
        steps: Vec<Step>,
    }
    let text = r#"
        source "qemu" "base" {}
        provisioner "shell" { run = "a" }
        pause {}
        provisioner "file" { tls = true }
        shell { run = "c" }
        provisioner "shell" { run = "b" }
        after "shell" { run = "d" }
        pause {}
    "#;
    let shell = |run: &str| Step::Shell { run: run.into() };
    let expected = Build {
        source: Origin { labels: ("qemu".into(), "base".into()) },
        provisioner: vec![shell("a"), Step::File(Service { tls: Some(true) }), shell("b")],
        after: vec![Tagged::Shell { run: "d".into() }],
        steps: vec![Step::Pause, shell("c"), Step::Pause],
    };
    assert_eq!(read::<Build>(text).unwrap(), expected);
    assert_errors::<Build>(
        &text.replace("\"file\"", "\"fiel\"").replace(" \"base\"", "").replace("shell {", "shel {"),
        &[("2:9", "wrong number of labels"), ("5:21", "did you mean `file`?"), ("6:9", "no such block")],
    );
}

#[test]
fn a_field_can_tell_its_place() {
    #[derive(Deserialize)]
    struct Listener {
        #[serde(rename = "$label")]
        name: Located<String>,
        ports: Located<Vec<Located<u16>>>,
    }
    let mut read: BTreeMap<String, Located<Listener>> =
        read("\nlisten \"web\" {\n  ports = [80, 443]\n}\n").unwrap();
    let listener = read.remove("listen").unwrap();
    let places =
        [&listener.location, &listener.name.location, &listener.ports.location, &listener.ports[1].location];
    assert_eq!(
        places.map(|at| at.as_ref().unwrap().to_string()),
        ["2:1", "2:8", "3:11", "3:16"].map(|at| format!("job.hcl:{at}"))
    );
    assert_eq!((listener.name.as_str(), *listener.ports[1]), ("web", 443));
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "driver", rename_all = "lowercase", deny_unknown_fields)]
enum Driver {
    Docker { mount: Vec<Mount>, auth: Option<Service> },
    Exec { mount: Mount },
}

#[derive(Debug, PartialEq, Deserialize)]
struct Mount {
    size: u8,
    #[serde(default)]
    task: Vec<Task>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Flattened {
    #[serde(default)]
    run: Vec<Driver>,
    #[serde(flatten)]
    job: BTreeMap<String, Vec<Service>>,
}

#[test]
fn a_buffered_block_fills_a_struct_that_describes_itself() {
    #[derive(Debug, Deserialize)]
    #[serde(expecting = "user settings")]
    struct User {
        name: String,
    }
    #[derive(Debug, Deserialize)]
    struct File {
        #[serde(flatten)]
        users: BTreeMap<String, User>,
    }
    assert_eq!(read::<File>("admin { name = \"root\" }").unwrap().users["admin"].name, "root");
}

#[test]
fn one_block_fills_a_list_where_serde_buffers() {
    let text = r#"
        rule { tls = true }
        run {
          driver = "docker"
          auth { tls = false }
          mount {
            size = 1
            task "a" {
              cpu     = 2
              address = "127.0.0.1"
            }
          }
        }
        run {
          driver = "exec"
          mount { size = 3 }
        }
    "#;
    let docker = Driver::Docker {
        mount: vec![Mount { size: 1, task: vec![task("a", 2)] }],
        auth: Some(Service { tls: Some(false) }),
    };
    let expected = Flattened {
        run: vec![docker, Driver::Exec { mount: Mount { size: 3, task: Vec::new() } }],
        job: [("rule".into(), vec![Service { tls: Some(true) }])].into(),
    };
    assert_eq!(read::<Flattened>(text).unwrap(), expected);
    assert_errors::<Flattened>(
        &text.replace("size = 3", "size = 300").replace("auth", "atuh"),
        &[("5:11", "did you mean `auth`?"), ("16:26", "from 0 to 255")],
    );
    assert_errors::<Flattened>(
        &text.replace("mount { size = 3 }", "mount { size = 3 }\nmount { size = 4 }"),
        &[("17:1", "written twice")],
    );
}

#[test]
fn mistakes_in_blocks_are_described_as_such() {
    let cases: [(&str, &[(&str, &str)]); 10] = [
        ("rule \"a\" { tls = true }", &[("1:6", "each `rule` block takes no label")]),
        ("update \"a\" { tls = true }", &[("1:8", "each `update` block takes no label")]),
        ("service \"a\" \"b\" {}", &[("1:13", "each `service` block takes one label")]),
        ("service { tls = true }", &[("1:1", "the block lacks a label")]),
        ("service \"a\" {}\nservice {}\nservice \"b\" {}", &[("2:1", "the block lacks a label")]),
        ("task {\n cpu = 1\n address = \"::1\"\n}", &[("1:1", "the block lacks a label")]),
        ("update {}\nupdate {}", &[("2:1", "only one `update` block")]),
        ("service \"a\" {}\nservice \"a\" {}", &[("2:1", "only one `service \"a\"` block")]),
        ("update {\n  tls {}\n}", &[("2:3", "write `tls = …`")]),
        ("tasks \"a\" {}", &[("1:1", "did you mean `task`?")]),
    ];
    for (text, expected) in cases {
        assert_errors::<Job>(text, expected);
    }
    assert_errors::<Mount>("", &[("1:1", "the file needs `size`")]);
}

#[test]
fn one_run_reports_every_mistake() {
    let text = r#"
task "a" {}
task "b" {
  cpu     = -1
  address = "nowhere"
  memroy  = 1
}
task "c" {
  cpu     = 1 + "x"
  address = "::1"
}
service "s" { tls = "maybe" }
"#;
    let expected = [
        ("2:1", "needs `cpu`"),
        ("2:1", "needs `address`"),
        ("4:13", "from 0 to 65535"),
        ("5:13", "invalid IP address"),
        ("6:3", "there is no such argument"),
        ("9:17", "invalid-operand"),
        ("12:21", "is not a bool"),
    ];
    assert_errors::<Job>(text, &expected);
}

#[test]
fn many_blocks_are_each_read_a_few_times() {
    thread_local!(static READS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
    #[derive(Deserialize)]
    struct Counted(#[serde(deserialize_with = "count")] Driver);
    fn count<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Driver, D::Error> {
        READS.set(READS.get() + 1);
        Driver::deserialize(deserializer)
    }
    let text = "run {\n driver = \"docker\"\n mount { size = 1 }\n}\n".repeat(300);
    let read: BTreeMap<String, Vec<Counted>> = read(&text).unwrap();
    assert!(read["run"].len() == 300 && matches!(read["run"][299].0, Driver::Docker { .. }));
    assert!(READS.get() < 300 * 6, "{} reads", READS.get());
}

const WITH_MODULE_BLOCKS: &str = r#"
variable "sizes" {
  type    = map(number)
  default = { web = 2, db = 4 }
  validation {
    condition     = length(var.sizes) < 3
    error_message = "Two at most."
  }
}
locals { address = "127.0.0.1" }
task "first" {
  cpu     = 1
  address = local.address
}
dynamic "task" {
  for_each = var.sizes
  labels   = [task.key]
  content {
    cpu     = task.value
    address = local.address
  }
}
dynamic "rule" {
  for_each = length(task) > 1 ? [task.web.cpu] : []
  iterator = cpu
  content { tls = cpu.value > 1 }
}
"#;

#[test]
fn a_plain_file_can_have_variables_locals_and_dynamic_blocks() {
    let file = load(WITH_MODULE_BLOCKS);
    assert_eq!(file.check(), []);
    let job: Job = file.deserialize(&Inputs::new()).unwrap();
    assert_eq!(job.task, [task("first", 1), task("db", 4), task("web", 2)]);
    assert_eq!(job.rule, [Service { tls: Some(true) }]);
    let outputs = file.session(&Inputs::new()).unwrap().eval(&"[keys(task), rule]".into()).unwrap().value;
    assert_eq!(outputs.brief(), r#"[["db", "first", "web"], [{tls = true}]]"#);

    let with = |sizes: &str| file.deserialize::<Job>(&Inputs::new().text("sizes", sizes));
    assert_eq!(with("{}").unwrap().rule, []);
    assert_eq!(with("{ web = -1 }").unwrap_err().location().unwrap().to_string(), "job.hcl:19:15");
    assert_eq!(with("{ a = 1, b = 1, c = 1 }").unwrap_err().code(), Code::ConditionFailed);
    assert_eq!(
        load(&WITH_MODULE_BLOCKS.replace("task.value", "task.valeu")).check()[0].code(),
        Code::MissingAttribute
    );
}

#[test]
fn those_blocks_are_ordinary_unless_turned_on() {
    let text = "locals { a = 1 }\ndynamic \"b\" { c = 2 }\nvariable \"d\" {}\n";
    let read: Value =
        Engine::default().load_plain(&Source::new("a.hcl", text)).deserialize(&Inputs::new()).unwrap();
    assert_eq!(read.brief(), "{dynamic = {b = {c = 2}}, locals = {a = 1}, variable = {d = {}}}");
}

#[test]
fn a_secret_collection_keeps_its_blocks_secret() {
    let text = "dynamic \"rule\" {\n for_each = var.x\n content { tls = rule.value }\n}\nvariable \"x\" { sensitive = true }";
    let (file, inputs) = (load(text), Inputs::new().value("x", vec!["hunter2"]));
    assert_eq!(file.deserialize::<Job>(&inputs).unwrap_err().code(), Code::SensitiveOutput);
    #[derive(Debug, Deserialize)]
    struct Buffered {
        #[serde(flatten)]
        _job: BTreeMap<String, Vec<Service>>,
    }
    for error in [
        file.deserialize_revealed::<Job>(&inputs).unwrap_err(),
        file.deserialize_revealed::<Buffered>(&inputs).unwrap_err(),
    ] {
        assert!(!error.to_string().contains("hunter2"), "{error}");
    }
}

#[test]
fn a_plain_file_is_checked_against_the_engines_variables() {
    let engine = Engine::builder()
        .variable("node", "object({ cores = number })")
        .variable("unused", "string")
        .plain_files(PlainFiles::new().engine_variables())
        .build()
        .unwrap();
    let load = |text| engine.load_plain(&Source::new("a.hcl", text));
    assert_eq!(load("size = var.node.corse").check()[0].code(), Code::MissingAttribute);
    assert_eq!(load("size = var.nod").check()[0].code(), Code::Undeclared);
    let file = load("size = var.node.cores * 2");
    let inputs = Inputs::new().value("node", Value::object([("cores", Value::from("4"))]));
    assert_eq!(file.deserialize::<Mount>(&inputs).unwrap().size, 8);
    assert_eq!(file.deserialize::<Mount>(&Inputs::new()).unwrap_err().code(), Code::MissingVariable);
}

#[test]
fn any_file_gives_a_value_or_errors_with_places() {
    #[derive(Debug, Deserialize)]
    #[serde(untagged)]
    #[expect(dead_code, reason = "only whether it can be read matters")]
    enum Either {
        One(Mount),
        Many(Vec<Driver>),
    }
    fn body(random: &mut fastrand::Rng, depth: usize) -> String {
        let mut lines =
            vec!["size = 1", "tls = 2", "cpu = []", "driver = \"docker\"", "address = x", "auth = {}"];
        random.shuffle(&mut lines);
        let mut text: String = lines.iter().take(random.usize(..4)).map(|line| format!("{line}\n")).collect();
        for _ in 0..random.usize(..=depth) {
            let kind = random.choice(["task", "run", "mount", "auth", "rule", "service"]).unwrap();
            let labels = random.choice(["", "", "", "\"a\"", "\"size\" \"b\""]).unwrap();
            text += &format!("{kind} {labels} {{\n{}}}\n", body(random, depth - 1));
        }
        text
    }
    let mut random = fastrand::Rng::with_seed(3);
    for text in (0..300).map(|_| body(&mut random, 3)) {
        let file = load(&text);
        let inputs = &Inputs::new();
        let errors = [
            file.deserialize::<Job>(inputs).err(),
            file.deserialize::<Flattened>(inputs).err(),
            file.deserialize::<Driver>(inputs).err(),
            file.deserialize::<BTreeMap<String, Either>>(inputs).err(),
            file.deserialize::<BTreeMap<String, Vec<Driver>>>(inputs).err(),
        ];
        for error in errors.into_iter().flatten() {
            let (found, shown) = (error.diagnostics(), error.to_string());
            assert!(!found.is_empty() && found.iter().all(|it| it.location().is_some()), "{text}\n{shown}");
            assert!(!shown.contains("probe") && !shown.contains('$'), "{text}\n{shown}");
        }
    }
}

#[test]
fn a_tagged_enum_can_be_flattened_beside_a_label() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Named {
        #[serde(rename = "$label")]
        name: String,
        #[serde(flatten)]
        driver: Driver,
    }
    let text = "run \"a\" {\n driver = \"docker\"\n mount { size = 1 }\n}\n";
    let driver = Driver::Docker { mount: vec![Mount { size: 1, task: Vec::new() }], auth: None };
    assert_eq!(
        read::<BTreeMap<String, Vec<Named>>>(text).unwrap()["run"],
        [Named { name: "a".into(), driver }]
    );
}
