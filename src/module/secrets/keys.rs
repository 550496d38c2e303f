//! The attribute names of a secret are a part of it, so its type cannot always be shown.

use crate::diagnostic::descend;
use crate::types::Type;
use crate::value::Value;

impl Value {
    /// Whether its [type](Value::ty) names an attribute of a sensitive or ephemeral object.
    ///
    /// ```
    /// assert!(hclx::eval("[sensitive({ hunter2 = 1 })]")?.has_secret_keys());
    /// assert!(!hclx::eval(r#"{ password = sensitive("hunter2") }"#)?.has_secret_keys());
    /// # Ok::<(), hclx::Error>(())
    /// ```
    pub fn has_secret_keys(&self) -> bool {
        if self.marks().any() {
            return names_attributes(&self.ty(), self.depth());
        }
        let parts = self.elements().filter(|_| self.holds_hidden()).unwrap_or_default();
        descend(self.depth(), || parts.iter().any(Value::has_secret_keys))
    }
}

fn names_attributes(ty: &Type, depth: usize) -> bool {
    matches!(ty, Type::Object(object) if !object.types().is_empty())
        || descend(depth, || ty.parts().any(|part| names_attributes(part, depth)))
}
