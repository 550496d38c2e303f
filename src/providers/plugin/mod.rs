//! Terraform and OpenTofu plugins: finding them, running them and speaking their protocol.

mod client;
mod decode;
mod discovery;
mod encode;
mod grpc;
mod messages;
mod process;
mod remote;
mod socket;
mod tail;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use foldhash::HashMap;

use super::address::Address;
use super::missing::Missing;
use super::{Purpose, Root, lock};
use crate::diagnostic::{Help, Setting};
use crate::schema::SchemaRequest;
use client::Client;
#[cfg(fuzzing)]
pub use decode::decode_plugin_result;
use process::Launch;
use remote::Plugin;

/// Where `tofu init` installs plugins.
const MODULE_FOLDER: &str = ".terraform/providers";

/// Where provider plugins are found, and how they are run. A plugin is a program with the user's rights.
#[derive(Clone, Debug)]
pub struct PluginOptions {
    /// The folders to search, in order. Each is laid out as `HOST/NAMESPACE/TYPE/VERSION/OS_ARCH/`.
    pub folders: Vec<PathBuf>,
    /// Whether to search the root module's `.terraform/providers` first. Leave it off for a module
    /// that you do not trust.
    pub use_module_folder: bool,
    /// Whether to make each provider call twice, and fail if the answers differ.
    pub verify: bool,
    /// How long a plugin may take to start, and to answer one call.
    pub timeout: Duration,
}

impl Default for PluginOptions {
    fn default() -> Self {
        Self {
            folders: Vec::new(),
            use_module_folder: false,
            verify: false,
            timeout: Duration::from_secs(20),
        }
    }
}

/// The plugins of one engine. Each program in each folder is one [`Plugin`], however many modules and names lead to it.
pub(super) struct Plugins {
    options: PluginOptions,
    by_program: Mutex<HashMap<(PathBuf, PathBuf), Arc<Plugin>>>,
}

impl Plugins {
    pub fn new(options: PluginOptions) -> Self {
        Self { options, by_program: Mutex::default() }
    }

    pub fn stop(&self) {
        lock(&self.by_program).values().for_each(|plugin| plugin.stop());
    }

    /// Relative paths start from `working_folder`, or else from that of this process.
    pub fn search(&self, working_folder: Option<PathBuf>, root: &Root) -> Search<'_> {
        let working_folder = working_folder.unwrap_or_else(|| ".".into());
        let folder = working_folder.join(&root.folder);
        let own = (self.options.use_module_folder && root.purpose != Purpose::Expressions)
            .then(|| folder.join(MODULE_FOLDER))
            .into_iter();
        let folders =
            own.chain(self.options.folders.iter().map(|folder| working_folder.join(folder))).collect();
        let runs_in = if root.purpose == Purpose::Run { folder } else { working_folder };
        Search { plugins: self, runs_in, folders }
    }
}

/// Where one tree of modules finds its plugins.
pub(super) struct Search<'a> {
    plugins: &'a Plugins,
    runs_in: PathBuf,
    folders: Vec<PathBuf>,
}

impl Search<'_> {
    /// The plugin at the version in the lock file, or else the newest that `constraint` allows.
    /// It is not started yet.
    pub fn find(&self, address: &Address, request: &SchemaRequest) -> Result<Arc<Plugin>, Missing> {
        let Some((version, program)) = discovery::newest(&self.folders, address, request) else {
            let why = if request.locked.is_some() { ", which the lock file asks for" } else { "" };
            return Err(Missing::new(format_args!("{request}{why}"), self.advice()));
        };
        let mut by_program = lock(&self.plugins.by_program);
        let plugin = by_program.entry((program.clone(), self.runs_in.clone())).or_insert_with(|| {
            let launch = Launch { program, working_folder: self.runs_in.clone() };
            Arc::new(Plugin::new(Client::new(
                format!("{address} {version}"),
                launch,
                self.plugins.options.timeout,
            )))
        });
        Ok(plugin.clone())
    }

    /// The address of every plugin that has a program for this platform, sorted.
    pub fn installed(&self) -> Vec<Address> {
        discovery::installed(&self.folders)
    }

    fn advice(&self) -> Help {
        if self.plugins.options.use_module_folder {
            Help::new(
                "install it with `tofu init`, or add a folder that holds it to `PluginOptions::folders`",
            )
            .about(Setting::PluginFolders)
        } else {
            Help::new(
                "install it with `tofu init`, and allow it to run with `PluginOptions::use_module_folder`",
            )
            .about(Setting::ModulePlugins)
        }
    }
}
