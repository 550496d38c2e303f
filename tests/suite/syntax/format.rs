//! The formatter, and `hclx fmt`.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use hclx::syntax::{self, TokenKind};
use hclx::{Code, Limits, Source};

use super::native::{body, show_body};
use crate::generator::Generator;
use crate::program::shell;
use crate::support::{assert_all, folder_with};

fn format(text: &str) -> String {
    syntax::format(&Source::new("test", text), &Limits::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn check(cases: &[(&str, &str)]) {
    assert_all(cases, |(text, wanted)| match format(text) {
        found if found == *wanted => Ok(()),
        found => Err(format!("{text:?} gives {found:?}")),
    });
}

/// The results are those of OpenTofu 1.11.5.
#[test]
fn it_writes_what_tofu_fmt_does() {
    check(&[
        ("", ""),
        (
            "a=1\nbcd\t=[ 1,-2 ,a-1,a - 1 ]\n\ne={f=!g}",
            "a   = 1\nbcd = [1, -2, a-1, a - 1]\n\ne = { f = !g }",
        ),
        ("\u{feff}x{\r\na=1 # c \r\n   \r\n}\r\n  ", "x {\r\n  a = 1 # c \r\n\r\n}\r\n  "),
        ("a=1 # c\nbb=222 // d\n# e\nf=1 /* g */\n", "a  = 1   # c\nbb = 222 // d\n# e\nf = 1 /* g */\n"),
        ("a=1\nbb=f({\nc=1\n},[\n2])\nd=1\n", "a = 1\nbb = f({\n  c = 1\n  }, [\n2])\nd = 1\n"),
        ("a=<<-E\n ${ b }  c\n  E\nlong=1\n", "a    = <<-E\n ${b}  c\n  E\nlong = 1\n"),
        ("a={\n\"é\"=1\nab=2\n}\n", "a = {\n  \"é\" = 1\n  ab  = 2\n}\n"),
        ("a=[for k,v in[1]:p :: q (v ...) if(k)]\n", "a = [for k, v in [1] : p::q(v...) if(k)]\n"),
        ("a=\"%{ if b ~}${ {c=1} }${ -d }%{endif}\"\n", "a = \"%{if b~}${ { c = 1 } }${- d}%{endif}\"\n"),
        ("a=b . c [ * ] . d [0]\n", "a = b.c[*].d[0]\n"),
        ("x y /* c */ \"\\u007a\" {}\n", "x \"y\" \"z\" {}\n"),
        ("a = \"${f(\"${b}\")}\"\nc = [\"${d}\"]\n", "a = f(\"${b}\")\nc = [\"${d}\"]\n"),
        ("a = \"${\nb\n}\"\nc = \"${d ?\n1 : 2}\"\n", "a = b\nc = (d ?\n1 : 2)\n"),
        ("variable \"a\" {\ntype=\"list\"\n}\n", "variable \"a\" {\n  type = list(string)\n}\n"),
        ("variable \"a\" { type = set }\ntype = map\n", "variable \"a\" { type = set(any) }\ntype = map\n"),
    ]);
}

#[test]
fn it_keeps_the_meaning_where_tofu_fmt_loses_it() {
    check(&[
        ("a = b[true]\n", "a = b[true]\n"),
        ("a = b.1 .2\n", "a = b.1 .2\n"),
        ("x \"a$b\" {}\n", "x \"a$b\" {}\n"),
        ("a = \"${(b)\n+ (c)}\"\n", "a = ((b)\n+ (c))\n"),
        ("a = \"${b ? # c\n1 : 2}\"\n", "a = (b ? # c\n1 : 2)\n"),
        ("x { a = \"${b # c\n}\" }\n", "x { a = \"${b # c\n}\" }\n"),
    ]);
}

#[test]
fn a_slice_has_no_spaces() {
    check(&[("a = b[ 1 : -1 ][ : c?1:2 ][c?d[ 1 : ]:2]\n", "a = b[1:-1][:c ? 1 : 2][c ? d[1:] : 2]\n")]);
}

#[test]
fn padding_counts_toward_the_output_limit() {
    let lines: String = (0..20_000).map(|n| format!("a{n} = 1\n")).collect();
    let source = Source::new("test", lines + &"b".repeat(20_000) + " = 1\n");
    assert_eq!(syntax::format(&source, &Limits::default()).unwrap_err().code(), Code::Limit);
}

/// An expression with random blanks, newlines and comments after its commas and opening brackets.
fn scattered(expr: &str, random: &mut fastrand::Rng) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (kind, span) in syntax::tokens(expr) {
        if kind != TokenKind::String && matches!(&expr[span.range()], "," | "(" | "{") {
            text += &expr[done..span.end as usize];
            text += random.choice(["", "  ", "\t", "\n", "\r\n\n ", " # c\n", "/* d */"]).unwrap();
            done = span.end as usize;
        }
    }
    text + &expr[done..]
}

#[test]
fn formatting_is_idempotent_and_keeps_the_tree_and_the_comments() {
    let (mut generator, mut random) = (Generator::new(1), fastrand::Rng::with_seed(1));
    let comments = |text: &str| -> Vec<String> {
        let comments = syntax::tokens(text).filter(|(kind, _)| *kind == TokenKind::Comment);
        comments.map(|(_, span)| text[span.range()].to_owned()).collect()
    };
    for _ in 0..400 {
        let mut value = |sort| scattered(&format!("({})", generator.of_sort(sort, 3)), &mut random);
        let text = format!(
            "a={} // e\nx \"y\"{{\n bb = {}\nc={}\n  }}",
            value("string"),
            value("number"),
            value("bool")
        );
        let formatted = format(&text);
        assert_eq!(format(&formatted), formatted, "{text}");
        assert_eq!(show_body(&body(&formatted).0), show_body(&body(&text).0), "{text}");
        assert_eq!(comments(&formatted), comments(&text), "{text}");
    }
}

#[test]
fn the_command_has_the_flags_and_statuses_of_tofu_fmt() {
    const DIFF: &str = "--- old/a.tf\n+++ new/a.tf\n@@ -1 +1 @@\n-a=1\n+a = 1\n";
    let cases = [
        ("hclx fmt && cat a.tf sub/b.tfvars", 0, "a.tf\na = 1\nb=1\n"),
        ("hclx fmt -recursive && cat .hidden/c.tf d.hcl", 0, "a.tf\nsub/b.tfvars\nc=1\nd=1\n"),
        ("hclx fmt -check -no-color || cat a.tf", 0, "a.tf\na=1\n"),
        ("hclx fmt --check -list=false", 3, ""),
        ("hclx fmt -check good.tf", 0, ""),
        ("hclx fmt -list=false -diff ./a.tf", 0, DIFF),
        ("hclx fmt -list=false -write=false", 0, "a = 1\ng = 1\n"),
        ("hclx fmt d.hcl sub", 0, "d.hcl\nsub/b.tfvars\n"),
        ("hclx fmt - < a.tf", 0, "a = 1\n"),
        ("hclx fmt -check - < a.tf", 3, ""),
        ("hclx fmt e.tf.json", 2, ""),
        ("hclx fmt nothing", 2, ""),
        ("echo 'z=(' > 0.tf; hclx fmt; echo $?; cat 0.tf a.tf", 0, "a.tf\n2\nz=(\na = 1\n"),
    ];
    assert_all(&cases, |&(script, status, out)| {
        let folder = folder_with([
            ("a.tf", "a=1\n"),
            ("good.tf", "g = 1\n"),
            ("sub/b.tfvars", "b=1\n"),
            (".hidden/c.tf", "c=1\n"),
            ("d.hcl", "d=1\n"),
            ("e.tf.json", "{}"),
        ]);
        let ran = shell(script, folder.path(), "");
        if (ran.status, ran.out.as_str()) == (Some(status), out) {
            Ok(())
        } else {
            Err(format!("{script}: {ran:?}"))
        }
    });
}

#[test]
fn a_file_is_replaced_and_keeps_its_mode_and_links() {
    let folder = folder_with([("a.tf", "a=1\n"), ("far/target", "b=1\n"), ("far/twin", "c  =   1\n")]);
    let path = |name| folder.path().join(name);
    fs::set_permissions(path("a.tf"), fs::Permissions::from_mode(0o750)).unwrap();
    symlink("far/target", path("b.tf")).unwrap();
    fs::hard_link(path("far/twin"), path("c.tf")).unwrap();
    let before = path("a.tf").metadata().unwrap();
    let ran = shell("hclx fmt -list=false && cat a.tf far/target far/twin && ls -A", folder.path(), "");
    assert_eq!(ran.out, "a = 1\nb = 1\nc = 1\na.tf\nb.tf\nc.tf\nfar\n");
    let after = path("a.tf").metadata().unwrap();
    assert_eq!(after.mode(), before.mode());
    assert_ne!(after.ino(), before.ino());
    assert!(path("b.tf").is_symlink());
}
