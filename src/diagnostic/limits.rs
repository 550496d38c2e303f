use std::io::{self, Read};
use std::path::Path;

use super::{Code, Fault, Help, Setting};

const MIB: usize = 1 << 20;

/// Bounds on what one input may cost. They are always in force, and `try` cannot swallow one.
///
/// ```
/// let mut limits = hclx::Limits::default();
/// limits.steps = 10_000;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The size of one file, in bytes.
    pub source_size: usize,
    /// How deeply expressions, templates and blocks may nest.
    pub nesting: usize,
    /// How deeply values may nest.
    pub depth: usize,
    /// The bytes that the values of one evaluation may take. No single value may be larger either,
    /// counting a part that it holds several times each time.
    pub memory: usize,
    /// The size of one printed result, in bytes.
    pub output: usize,
    /// The work of one evaluation. An operation is about one step, and so is each element that it visits.
    pub steps: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            source_size: 128 * MIB,
            nesting: 256,
            depth: 512,
            memory: 512 * MIB,
            output: 256 * MIB,
            steps: 200_000_000,
        }
    }
}

/// One of the [`Limits`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    SourceSize,
    Nesting,
    Depth,
    Memory,
    Output,
    Steps,
}

impl Limits {
    /// The fault for passing `limit`, which names the limit and its value.
    #[cold]
    pub(crate) fn exceeded(&self, limit: Limit) -> Fault {
        let (summary, value, unit, field) = match limit {
            Limit::SourceSize => ("the file is too large", self.source_size as u64, "bytes", "source_size"),
            Limit::Nesting => ("the source nests too deeply", self.nesting as u64, "levels", "nesting"),
            Limit::Depth => ("the value nests too deeply", self.depth as u64, "levels", "depth"),
            Limit::Memory => ("the values take too much memory", self.memory as u64, "bytes", "memory"),
            Limit::Output => ("the result is too large to print", self.output as u64, "bytes", "output"),
            Limit::Steps => ("the evaluation takes too many steps", self.steps, "steps", "steps"),
        };
        Fault::new(Code::Limit, summary)
            .detail(format_args!("the limit is {value} {unit}"))
            .help(Help::new(format_args!("raise it with `Limits::{field}`")).about(Setting::Limit(field)))
    }

    /// Reads the file that was opened at `path`, unless it is larger than the source size limit.
    pub(crate) fn read(&self, file: io::Result<impl Read>, path: &Path) -> Result<Vec<u8>, Fault> {
        // With less room to start with, a usual file takes ten system calls.
        let (mut bytes, most) = (Vec::with_capacity(16 << 10), (self.source_size as u64).saturating_add(1));
        file.and_then(|file| file.take(most).read_to_end(&mut bytes))
            .map_err(|error| unreadable(path, error))?;
        if bytes.len() > self.source_size {
            return Err(self.exceeded(Limit::SourceSize));
        }
        bytes.shrink_to_fit();
        Ok(bytes)
    }
}

/// The fault for a file that the host could not reach.
pub(crate) fn unreadable(path: &Path, error: io::Error) -> Fault {
    Fault::new(Code::Unreadable, "the file cannot be read")
        .detail(format_args!("{}: {error}", path.display()))
}
