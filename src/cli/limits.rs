//! A flag for each of the library's limits.

use clap::Args;
use hclx::Limits;

/// Past this many levels, the stack that a recursion needs cannot be counted on.
const DEEPEST: u64 = 4096;

/// A place in a source is a 32-bit offset.
const LARGEST_SOURCE: u64 = u32::MAX as u64;

#[derive(Args, Default)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// The size of one file [default: 128M]
    #[arg(long, value_name = "SIZE", value_parser = size(LARGEST_SOURCE))]
    max_source_size: Option<usize>,
    /// How deeply expressions and blocks may nest [default: 256]
    #[arg(long, value_name = "LEVELS", value_parser = levels())]
    max_nesting: Option<usize>,
    /// How deeply values may nest [default: 512]
    #[arg(long, value_name = "LEVELS", value_parser = levels())]
    max_depth: Option<usize>,
    /// The memory that the values of one evaluation may take [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = size(isize::MAX as u64))]
    max_memory: Option<usize>,
    /// The size of one printed result [default: 256M]
    #[arg(long, value_name = "SIZE", value_parser = size(isize::MAX as u64))]
    max_output: Option<usize>,
    /// The work of one evaluation [default: 200000000]
    #[arg(long, value_name = "STEPS")]
    max_steps: Option<u64>,
}

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.source_size = self.max_source_size.unwrap_or(limits.source_size);
        limits.nesting = self.max_nesting.unwrap_or(limits.nesting);
        limits.depth = self.max_depth.unwrap_or(limits.depth);
        limits.memory = self.max_memory.unwrap_or(limits.memory);
        limits.output = self.max_output.unwrap_or(limits.output);
        limits.steps = self.max_steps.unwrap_or(limits.steps);
        limits
    }
}

fn levels() -> clap::builder::RangedU64ValueParser<usize> {
    (1..=DEEPEST).into()
}

/// Reads a number of bytes such as `4096`, `64K` or `2GiB`.
fn size(most: u64) -> impl Fn(&str) -> Result<usize, String> + Clone {
    move |word| {
        let (digits, unit) = word.split_at(word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len()));
        let malformed = || "write a whole number of bytes, or one followed by K, M or G".to_owned();
        let scale: u64 = match unit.to_ascii_lowercase().as_str() {
            "" | "b" => 1,
            "k" | "kb" | "kib" => 1 << 10,
            "m" | "mb" | "mib" => 1 << 20,
            "g" | "gb" | "gib" => 1 << 30,
            _ => return Err(malformed()),
        };
        let bytes = digits.parse::<u64>().map_err(|_| malformed())?.saturating_mul(scale);
        usize::try_from(bytes).ok().filter(|_| bytes <= most).ok_or(format!("the most is {most} bytes"))
    }
}
