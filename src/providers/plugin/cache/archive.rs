//! The stored form of one provider's schemas, from which one type is read without the rest.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 16 | [`MAGIC`], which ends with the version of the format |
//! | 4, 4 | the length of the index and its CRC-32, little-endian |
//! | | the [`Index`], in protobuf |
//! | | the parts: the functions, and each type's `Block` as the plugin encoded it |

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use foldhash::HashMap;
use prost::Message;

use super::{Stamp, blocks};
use crate::providers::lock;
use crate::providers::plugin::{messages, schema_messages};
use crate::schema::{BlockSchema, SchemaKind};
use crate::text::Str;

const MAGIC: &[u8; 16] = b"hclx schemas 1\n\0";
const HEADER: usize = MAGIC.len() + 8;

#[derive(Message)]
struct Index {
    #[prost(uint32, tag = "1")]
    protocol: u32,
    /// The plugin that was read. An import has none.
    #[prost(message, optional, tag = "2")]
    program: Option<Stamp>,
    #[prost(message, required, tag = "3")]
    functions: Part,
    /// These four are sorted by name.
    #[prost(message, repeated, tag = "4")]
    provider: Vec<Part>,
    #[prost(message, repeated, tag = "5")]
    resources: Vec<Part>,
    #[prost(message, repeated, tag = "6")]
    data_sources: Vec<Part>,
    #[prost(message, repeated, tag = "7")]
    ephemerals: Vec<Part>,
}

#[derive(Message)]
struct Part {
    #[prost(string, tag = "1")]
    name: String,
    /// Counted from the end of the index.
    #[prost(uint64, tag = "2")]
    offset: u64,
    #[prost(uint64, tag = "3")]
    length: u64,
    #[prost(fixed32, tag = "4")]
    checksum: u32,
}

/// A part is cut short, fails its checksum or cannot be decoded.
#[derive(Debug)]
pub(super) struct Damaged;

pub(super) struct Archive {
    storage: Storage,
    index: Index,
    parts_start: u64,
    decoded: Mutex<HashMap<(SchemaKind, usize), Arc<BlockSchema>>>,
}

enum Storage {
    Memory(Bytes),
    /// The file stays open, so another run may replace it at any time. The number is its length.
    File(Mutex<File>, u64),
}

/// The bytes of an archive that holds `schema`.
pub(super) fn pack(schema: schema_messages::ProviderSchema, protocol: u8, program: Option<Stamp>) -> Bytes {
    let (mut contents, mut offset) = (Vec::new(), 0);
    let mut add = |name: String, content: Bytes| {
        let part = Part { name, offset, length: content.len() as u64, checksum: crc32fast::hash(&content) };
        offset += part.length;
        contents.push(content);
        part
    };
    let functions = messages::Functions { functions: schema.functions, diagnostics: Vec::new() };
    let functions = add(String::new(), functions.encode_to_vec().into());
    let provider = [(String::new(), schema.provider.unwrap_or_default())].into();
    let [provider, resources, data_sources, ephemerals] =
        [provider, schema.resources, schema.data_sources, schema.ephemerals]
            .map(|types| types.into_iter().map(|(name, schema)| add(name, schema.block)).collect());
    let index = Index {
        protocol: protocol.into(),
        program,
        functions,
        provider,
        resources,
        data_sources,
        ephemerals,
    };
    let index = index.encode_to_vec();
    let (length, checksum) = ((index.len() as u32).to_le_bytes(), crc32fast::hash(&index).to_le_bytes());
    let pieces = [&MAGIC[..], &length, &checksum, &index].into_iter();
    Vec::from_iter(pieces.chain(contents.iter().map(|content| &content[..]))).concat().into()
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, Damaged> {
        let file = File::open(path).map_err(|_| Damaged)?;
        let length = file.metadata().map_err(|_| Damaged)?.len();
        Self::new(Storage::File(Mutex::new(file), length))
    }

    pub fn from_bytes(bytes: Bytes) -> Result<Self, Damaged> {
        Self::new(Storage::Memory(bytes))
    }

    fn new(storage: Storage) -> Result<Self, Damaged> {
        let header = storage.read(0, HEADER as u64)?;
        let ([length, checksum], _) = header.strip_prefix(MAGIC).ok_or(Damaged)?.as_chunks() else {
            return Err(Damaged);
        };
        let length = u64::from(u32::from_le_bytes(*length));
        let index = storage.read_checked(HEADER as u64, length, u32::from_le_bytes(*checksum))?;
        let index = Index::decode(index).map_err(|_| Damaged)?;
        Ok(Self { storage, index, parts_start: HEADER as u64 + length, decoded: Mutex::default() })
    }

    /// The plugin that it was read from.
    pub fn program(&self) -> Option<Stamp> {
        self.index.program
    }

    pub fn names(&self, kind: SchemaKind) -> Vec<Str> {
        self.parts(kind).iter().map(|part| part.name.as_str().into()).collect()
    }

    pub fn block(&self, kind: SchemaKind, name: &str) -> Result<Option<Arc<BlockSchema>>, Damaged> {
        let parts = self.parts(kind);
        let Ok(position) = parts.binary_search_by(|part| part.name.as_str().cmp(name)) else {
            return Ok(None);
        };
        let mut decoded = lock(&self.decoded);
        if let Some(block) = decoded.get(&(kind, position)) {
            return Ok(Some(block.clone()));
        }
        let block = blocks::decode(self.read(&parts[position])?, self.index.protocol as u8).ok_or(Damaged)?;
        decoded.insert((kind, position), block.clone());
        Ok(Some(block))
    }

    pub fn functions(&self) -> Result<messages::Functions, Damaged> {
        Message::decode(self.read(&self.index.functions)?).map_err(|_| Damaged)
    }

    /// Tests the checksum of every type.
    pub fn verify(&self) -> Result<(), Damaged> {
        let Index { provider, resources, data_sources, ephemerals, .. } = &self.index;
        let mut parts = [provider, resources, data_sources, ephemerals].into_iter().flatten();
        parts.try_for_each(|part| self.read(part).map(drop))
    }

    fn parts(&self, kind: SchemaKind) -> &[Part] {
        match kind {
            SchemaKind::Provider => &self.index.provider,
            SchemaKind::Resource => &self.index.resources,
            SchemaKind::Data => &self.index.data_sources,
            SchemaKind::Ephemeral => &self.index.ephemerals,
        }
    }

    fn read(&self, part: &Part) -> Result<Bytes, Damaged> {
        self.storage.read_checked(self.parts_start.saturating_add(part.offset), part.length, part.checksum)
    }
}

impl Storage {
    fn read_checked(&self, start: u64, length: u64, checksum: u32) -> Result<Bytes, Damaged> {
        let bytes = self.read(start, length)?;
        if crc32fast::hash(&bytes) == checksum { Ok(bytes) } else { Err(Damaged) }
    }

    fn read(&self, start: u64, length: u64) -> Result<Bytes, Damaged> {
        let end = start.saturating_add(length);
        match self {
            Self::Memory(bytes) if end <= bytes.len() as u64 => Ok(bytes.slice(start as usize..end as usize)),
            Self::File(file, size) if end <= *size => {
                let (mut file, mut bytes) = (lock(file), vec![0; length as usize]);
                file.seek(SeekFrom::Start(start))
                    .and_then(|_| file.read_exact(&mut bytes))
                    .map_err(|_| Damaged)?;
                Ok(bytes.into())
            }
            _ => Err(Damaged),
        }
    }
}
