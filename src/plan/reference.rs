//! An object as a saved plan names it.

use serde::{Deserialize, Serialize};

use crate::model::{Handle, Text, is_default};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a reference to an object")]
pub struct Reference {
    pub api_version: String,
    pub kind: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub namespace: Text,
    pub name: String,
}

impl From<&Handle> for Reference {
    fn from(handle: &Handle) -> Self {
        let (kind, meta) = (handle.kind, handle.meta());
        Self {
            api_version: kind.api_version(),
            kind: kind.name.to_owned(),
            namespace: meta.namespace,
            name: meta.name.to_string(),
        }
    }
}

impl std::fmt::Display for Reference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{} {}{slash}{}", self.kind.to_lowercase(), self.namespace, self.name)
    }
}
