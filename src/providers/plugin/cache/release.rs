//! The schemas of one version of one provider: from the cache if it is sound, or else from the plugin.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;

use super::archive::{self, Archive, Damaged};
use super::{SchemaDump, Stamp, store};
use crate::diagnostic::Fault;
use crate::providers::address::Address;
use crate::providers::plugin::client::{Client, MALFORMED_ANSWER};
use crate::providers::plugin::{FILL_CACHE, PluginOptions, messages};
use crate::schema::{BlockSchema, MissingSchema, ProviderSchema, SchemaKind, Version};
use crate::text::Str;

/// Hears when a plugin is run for its schemas, which takes about a second for the largest.
pub trait SchemaProgress: Debug + Send + Sync {
    /// A plugin such as `hashicorp/aws 6.46.0` is about to be read.
    fn started(&self, _plugin: &str) {}

    /// It has been read, or has failed. A module that is loaded from now on sees the outcome.
    fn finished(&self, _plugin: &str) {}
}

/// What the cache holds for one version of one provider.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CachedSchema {
    /// The provider's address, such as `hashicorp/aws`.
    pub provider: String,
    /// Its version.
    pub version: String,
    /// The number of its resource types.
    pub resources: usize,
    /// The number of its data sources.
    pub data_sources: usize,
    /// The number of its ephemeral resource types.
    pub ephemeral_resources: usize,
    /// The number of its functions.
    pub functions: usize,
}

/// Why a release has no schemas to give.
pub(in crate::providers) enum Unavailable {
    /// The plugin is being read in the background.
    Pending,
    /// The entry is damaged, and there is no plugin to rebuild it from.
    Damaged,
    Failed(Fault),
}

/// Clones share what has been read.
#[derive(Clone)]
pub(in crate::providers) struct Release(Arc<State>);

struct State {
    address: Address,
    version: String,
    entry: Option<PathBuf>,
    plugin: Option<(Client, Stamp)>,
    progress: Option<Arc<dyn SchemaProgress>>,
    reads_in_background: bool,
    stored: OnceLock<Option<Archive>>,
    /// What the plugin gave. It takes the place of `stored`.
    fresh: OnceLock<Result<Archive, Fault>>,
    has_started: AtomicBool,
}

impl Release {
    pub(in crate::providers::plugin) fn new(
        (address, version): (&Address, &Version),
        entry: Option<PathBuf>,
        plugin: Option<(Client, Stamp)>,
        options: &PluginOptions,
    ) -> Self {
        Self(Arc::new(State {
            address: address.clone(),
            version: version.to_string(),
            entry,
            plugin,
            progress: options.progress.clone(),
            reads_in_background: options.reads_in_background,
            stored: OnceLock::new(),
            fresh: OnceLock::new(),
            has_started: AtomicBool::new(false),
        }))
    }

    /// Makes sure that there are schemas to ask for.
    pub fn load(&self) -> Result<(), MissingSchema> {
        self.read(|_| Ok(())).map_err(|why| self.missing(why))
    }

    pub(in crate::providers::plugin) fn functions(
        &self,
    ) -> Result<BTreeMap<String, messages::Function>, Unavailable> {
        Ok(self.read(Archive::functions)?.functions)
    }

    /// Reads the plugin into the cache again, if there is a plugin, and describes the entry.
    pub fn refresh(&self) -> Result<CachedSchema, MissingSchema> {
        if let Some((client, stamp)) = &self.0.plugin {
            let packed = self.with_progress(|| read_plugin(client, *stamp));
            self.store(&packed.map_err(|fault| self.missing(Unavailable::Failed(fault)))?)?;
        }
        self.describe()
    }

    /// Puts what `dump` has for this provider into the cache, and describes the entry.
    pub fn import(&self, dump: &SchemaDump) -> Result<CachedSchema, MissingSchema> {
        dump.archives.get(&self.0.address).map_or(Ok(()), |packed| self.store(packed))?;
        self.describe()
    }

    fn describe(&self) -> Result<CachedSchema, MissingSchema> {
        let described = || {
            let archive = Archive::open(self.0.entry.as_ref().ok_or(Damaged)?)?;
            archive.verify()?;
            Ok(CachedSchema {
                provider: self.0.address.to_string(),
                version: self.0.version.clone(),
                resources: archive.names(SchemaKind::Resource).len(),
                data_sources: archive.names(SchemaKind::Data).len(),
                ephemeral_resources: archive.names(SchemaKind::Ephemeral).len(),
                functions: archive.functions()?.functions.len(),
            })
        };
        described().map_err(|Damaged| self.missing(Unavailable::Damaged))
    }

    fn store(&self, packed: &[u8]) -> Result<(), MissingSchema> {
        let unwritten =
            |reason| MissingSchema::new(&self.0.address, reason, "use a cache folder that can be written");
        let entry = self.0.entry.as_ref().ok_or_else(|| unwritten("there is no cache folder".to_owned()))?;
        store(entry, packed)
            .map_err(|error| unwritten(format!("{} cannot be written ({error})", entry.display())))
    }

    fn read<T>(&self, read: impl Fn(&Archive) -> Result<T, Damaged>) -> Result<T, Unavailable> {
        if self.0.fresh.get().is_none()
            && let Some(Ok(found)) = self.stored().map(&read)
        {
            return Ok(found);
        }
        let (client, _) = self.0.plugin.as_ref().ok_or(Unavailable::Damaged)?;
        if self.0.reads_in_background && self.0.fresh.get().is_none() {
            if !self.0.has_started.swap(true, Ordering::Relaxed) {
                let release = self.clone();
                std::thread::spawn(move || release.fresh().is_ok());
            }
            return Err(Unavailable::Pending);
        }
        read(self.fresh()?)
            .map_err(|Damaged| Unavailable::Failed(client.fault(MALFORMED_ANSWER, "its schema is malformed")))
    }

    fn stored(&self) -> Option<&Archive> {
        let is_current = |archive: &Archive| match (&self.0.plugin, archive.program()) {
            (Some((_, installed)), Some(read)) => !installed.supersedes(read),
            _ => true,
        };
        self.0.stored.get_or_init(|| Archive::open(self.0.entry.as_ref()?).ok().filter(is_current)).as_ref()
    }

    /// Runs the plugin once, however many threads ask.
    fn fresh(&self) -> Result<&Archive, Unavailable> {
        let (client, stamp) = self.0.plugin.as_ref().ok_or(Unavailable::Damaged)?;
        let read = || {
            let packed = read_plugin(client, *stamp)?;
            // A cache that cannot be written costs the next run time, and nothing else.
            self.store(&packed).ok();
            Ok(Archive::from_bytes(packed).expect("a new archive is sound"))
        };
        let fresh =
            self.0.fresh.get().unwrap_or_else(|| self.with_progress(|| self.0.fresh.get_or_init(read)));
        fresh.as_ref().map_err(|fault| Unavailable::Failed(fault.clone()))
    }

    fn with_progress<T>(&self, work: impl FnOnce() -> T) -> T {
        let State { address, version, progress, .. } = &*self.0;
        let plugin = format!("{address} {version}");
        progress.iter().for_each(|progress| progress.started(&plugin));
        let outcome = work();
        progress.iter().for_each(|progress| progress.finished(&plugin));
        outcome
    }

    fn missing(&self, why: Unavailable) -> MissingSchema {
        let State { address, version, .. } = &*self.0;
        match why {
            Unavailable::Pending => {
                MissingSchema::new(address, "its plugin is still being read", "wait a moment")
            }
            Unavailable::Damaged => MissingSchema::new(
                address,
                format_args!("the cache entry of {version} is damaged"),
                FILL_CACHE,
            ),
            Unavailable::Failed(fault) => MissingSchema::new(address, fault, "install the plugin again"),
        }
    }
}

fn read_plugin(client: &Client, stamp: Stamp) -> Result<Bytes, Fault> {
    let answer = client.schema();
    // The largest plugins hold hundreds of megabytes by now.
    client.stop();
    answer.map(|(schema, protocol)| archive::pack(schema, protocol, Some(stamp)))
}

impl ProviderSchema for Release {
    fn block(&self, kind: SchemaKind, name: &str) -> Result<Option<Arc<BlockSchema>>, MissingSchema> {
        self.read(|archive| archive.block(kind, name)).map_err(|why| self.missing(why))
    }

    fn names(&self, kind: SchemaKind) -> Vec<Str> {
        self.read(|archive| Ok(archive.names(kind))).unwrap_or_default()
    }

    fn version(&self) -> Option<&str> {
        Some(&self.0.version)
    }
}
