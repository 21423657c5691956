//! A pass's declaration of what it reads and writes. Requests outside it are refused before they
//! are sent, and `manifests` and `check` derive RBAC from it, so the three cannot drift.

use crate::model::event::EVENT;
use crate::model::{Kind, Text};

/// Where a permission is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// In the namespaces whose subjects are decided.
    Scope,
    /// In all namespaces, whatever the scope.
    Everywhere,
    Namespace(Text),
    /// In member clusters, which have RBAC of their own.
    Members,
}

#[derive(Clone, Debug)]
pub struct Access {
    pub kind: &'static Kind,
    pub subresource: Option<&'static str>,
    pub verbs: &'static [&'static str],
    pub reach: Reach,
    /// Only the object of this name.
    pub name: Option<Text>,
    /// Only some clusters or flags call for it, so `check` does not insist on it.
    pub situational: bool,
    /// A server without this kind is no error.
    pub optional: bool,
    /// What to try when the server forbids this.
    pub hint: Option<&'static str>,
}

impl Access {
    pub fn new(kind: &'static Kind, verbs: &'static [&'static str]) -> Self {
        let reach = if kind.namespaced { Reach::Scope } else { Reach::Everywhere };
        Self { kind, subresource: None, verbs, reach, name: None, situational: false, optional: false, hint: None }
    }

    pub fn list(kind: &'static Kind) -> Self {
        Self::new(kind, &["list"])
    }

    pub fn patch(kind: &'static Kind, subresource: &'static str) -> Self {
        Self::new(kind, &["patch"]).on(subresource)
    }

    pub fn events() -> Self {
        Self::new(&EVENT, &["create"])
    }

    pub fn on(self, subresource: &'static str) -> Self {
        Self { subresource: Some(subresource), ..self }
    }

    pub fn reach(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn situational(self) -> Self {
        Self { situational: true, optional: true, ..self }
    }

    pub fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    pub fn hint(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    pub fn is_read(&self) -> bool {
        self.subresource.is_none() && self.verbs.iter().any(|verb| matches!(*verb, "get" | "list"))
    }

    pub fn is_write(&self) -> bool {
        self.verbs.iter().any(|verb| !matches!(*verb, "get" | "list"))
    }

    /// The entry that allows this request.
    pub fn find<'a>(declared: &'a [Self], verb: &str, kind: &Kind, subresource: Option<&str>) -> Option<&'a Self> {
        declared.iter().find(|access| {
            (access.kind == kind || access.kind.describes(&kind.api_version(), kind.name))
                && access.subresource == subresource
                && access.verbs.contains(&verb)
        })
    }

    /// `pods` or `pods/eviction`, as a Role spells it.
    pub fn role_resource(&self) -> String {
        let word = self.kind.plural;
        let plural = match word {
            _ if self.kind.is_resolved() => word.to_owned(),
            // The user may have named the singular. These are the endings of OpenShift's operators.
            _ if word.ends_with("ss") || word == "dns" => format!("{word}es"),
            _ if word.ends_with('s') => word.to_owned(),
            _ => format!("{word}s"),
        };
        self.subresource.map_or(plural.clone(), |subresource| format!("{plural}/{subresource}"))
    }
}
