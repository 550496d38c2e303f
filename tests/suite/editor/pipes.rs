//! A pipe is read only if the user names it.

use crate::program::shell;
use crate::support::folder_with;

#[test]
fn a_pipe_that_is_found_in_a_folder_is_refused() {
    for name in ["x.tf", "x.auto.tfvars"] {
        let folder = folder_with([("main.tf", "output \"a\" { value = 1 }")]);
        let ran = shell(&format!("mkfifo {name} && hclx eval"), folder.path(), "");
        assert_eq!(ran.status, Some(1));
        assert!(ran.err.contains(&format!("{name}: this is not a regular file")), "{ran:?}");
    }
}

#[test]
fn a_pipe_that_is_named_is_read() {
    let folder = folder_with([("main.tf", "variable \"a\" {}")]);
    for command in ["eval --var-file /dev/stdin -e var.a", "eval /dev/stdin -e a"] {
        assert_eq!(shell(&format!("echo 'a = 7' | hclx {command}"), folder.path(), "").out, "7\n");
    }
}
