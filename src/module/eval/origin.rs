//! Where an unknown value comes from.

use std::fmt;

use crate::diagnostic::Location;

/// Something that is not known, and that makes other values unknown.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Origin {
    /// Why it is not known.
    pub kind: OriginKind,
    /// Its address from the root module, with no instance keys: `module.app.aws_instance.web.id`.
    pub address: String,
    /// Where it is declared.
    pub location: Option<Location>,
}

/// Why an [`Origin`] is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OriginKind {
    /// A variable that has no value.
    Variable,
    /// An attribute that a resource gets when it is created, or a call such as `timestamp()`.
    Computed,
    /// An attribute that the configuration leaves to the provider, which may know it when it plans.
    Unset,
    /// An attribute that the provider of a data source or an ephemeral resource reads.
    Read,
    /// An attribute of a data source that waits for a resource to be created.
    Deferred,
    /// A resource whose provider has no schema.
    NoSchema,
    /// A resource that the state lacks.
    NotInState,
    /// A module that is not fetched.
    MissingModule,
    /// An output that the override of a module call leaves out.
    NotOverridden,
    /// Some other expression, such as a call to a provider whose plugin is missing.
    Other,
}

/// As in "`aws_vpc.main.id` is known only after apply".
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self.kind {
            OriginKind::Variable => "has no value",
            OriginKind::Computed => "is known only after apply",
            OriginKind::Unset => "is left to the provider",
            OriginKind::Read => "is read by the provider",
            OriginKind::Deferred => "is read only during apply",
            OriginKind::NoSchema => "has no schema",
            OriginKind::NotInState => "is not in the state",
            OriginKind::MissingModule => "is not fetched",
            OriginKind::NotOverridden => "is left out of the override",
            OriginKind::Other => "gives an unknown",
        };
        write!(f, "`{}` {reason}", self.address)
    }
}
