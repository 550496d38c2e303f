//! The phases in which one evaluator runs a module. Each supplies variables and instances in its own way.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Before the children are loaded, for `source` and `version`. Only variables and locals exist.
    Static,
    /// As `tofu validate`: every variable is unknown, and every block has one instance.
    Validate,
    /// With the given values and the real instances.
    Plan,
    /// A plan with made-up values, which looks for risks. It tests no conditions, and goes on past an
    /// argument that fails.
    Sample,
}
