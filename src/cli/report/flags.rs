//! The library's advice names settings. The command line names its flags for them.

use hclx::{Diagnostic, Help, Setting};

/// The diagnostic with flags in its advice.
pub fn with_flags(diagnostic: &Diagnostic) -> Diagnostic {
    diagnostic.clone().map_help(&|help| help_with_flag(&help))
}

pub fn help_with_flag(help: &Help) -> Help {
    help.setting().and_then(advice).map_or_else(|| help.clone(), Help::new)
}

fn advice(setting: &Setting) -> Option<String> {
    Some(match setting {
        Setting::Limit(name) => format!("raise it with --max-{}", name.replace('_', "-")),
        Setting::Variable(name) => {
            format!("give it one with --var {name}=… or --var-file, or let it be unknown with --allow-unset")
        }
        Setting::PluginTimeout => "wait longer with --plugin-timeout".into(),
        Setting::PluginFolders => {
            "install it with `tofu init`, or give --plugin-dir a folder that holds it as HOST/NAMESPACE/TYPE/VERSION/OS_ARCH".into()
        }
        Setting::ModulePlugins => {
            "install it with `tofu init`, and allow it to run with `--plugin-dir .terraform/providers`".into()
        }
        #[cfg_attr(feature = "cli-library", allow(unreachable_patterns, reason = "the library knows every setting"))]
        _ => return None,
    })
}
