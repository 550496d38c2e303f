//! Drives real Neovim, with the configuration from the manual, if `HCLX_TEST_NVIM` names the program.

use std::path::Path;

use crate::program::{ROOT, shell};
use crate::support::folder_with;

const MAIN: &str = r#"variable "port" { default = 80 }
resource "terraform_data" "web" {
  input = ["é😀", var.prot]
}
output "id" { value=terraform_data.web.id }
"#;

const EDITED: &str = r#"variable "port" { default = 80 }
resource "terraform_data" "app" {
  input = ["é😀", var.port]
}

moved {
  from = terraform_data.web
  to   = terraform_data.app
}
output "id" { value = terraform_data.app.id }
"#;

#[test]
fn neovim_mends_renames_and_formats_a_module() {
    let Ok(neovim) = std::env::var("HCLX_TEST_NVIM") else { return };
    let manual = std::fs::read_to_string(Path::new(ROOT).join("docs/editors.md")).unwrap();
    let configuration = manual.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    let files =
        [("init.lua", configuration), ("steps.lua", include_str!("neovim.lua")), ("my module/main.tf", MAIN)];
    let folder = folder_with(files);
    let ran = shell(&format!("'{neovim}' --headless -i NONE -u init.lua -l steps.lua"), folder.path(), "");
    assert_eq!(ran.status, Some(0), "{ran:?}");
    assert_eq!(std::fs::read_to_string(folder.path().join("my module/main.tf")).unwrap(), EDITED);
}
