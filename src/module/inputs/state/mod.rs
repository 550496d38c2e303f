//! State files, which give resources the values that an apply has recorded.
//!
//! A state can be very large, and a run needs few of its objects. So reading only finds where each
//! instance's attributes stand in the text, and they are decoded when an expression uses them.

mod instance;
mod read;

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;

use crate::diagnostic::{Code, Error, Fault, Limits, Source, Span};
pub(crate) use instance::StoredInstance;

/// The contents of a state file of OpenTofu or Terraform. Cloning is cheap.
///
/// ```
/// use hclx::{Limits, Source, State};
///
/// let text = r#"{ "version": 4, "resources": [] }"#;
/// assert!(State::read(&Source::new("terraform.tfstate", text), &Limits::default()).is_ok());
/// ```
#[derive(Clone)]
pub struct State(Arc<Resources>);

/// The instances of each resource, by the address of its module's instance and then by its own.
type Resources = HashMap<String, HashMap<String, Vec<StoredInstance>>>;

impl State {
    /// Reads a state of format version 4. It refuses one that is encrypted or malformed, and quotes none of it.
    pub fn read(source: &Source, limits: &Limits) -> Result<Self, Error> {
        Ok(Self(Arc::new(read::resources(source, limits)?)))
    }

    /// The current instances of a resource such as `aws_vpc.main` or `data.aws_ami.base`, ordered by key.
    /// `module` is empty for the root, or an address such as `module.app["web"].module.dns[0]`.
    pub(crate) fn resource(&self, module: &str, address: &str) -> Option<&[StoredInstance]> {
        Some(self.0.get(module)?.get(address)?)
    }
}

/// Shows no value, since a state holds secrets.
impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").finish_non_exhaustive()
    }
}

/// The fault of a mistake at `offset`. It names the place, but has no snippet, which could show a secret.
fn malformed(source: &Source, offset: usize, problem: impl fmt::Display) -> Fault {
    let place = source.at(Span::new(offset, offset));
    Fault::new(Code::InvalidState, "the state file is malformed").detail(format_args!("{place}: {problem}"))
}
