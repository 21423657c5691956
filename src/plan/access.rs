//! A pass's declaration of what it reads and writes. Requests outside it are refused before they
//! are sent, and `manifests` and `check` derive RBAC from it, so the three cannot drift.

use std::sync::Arc;

use serde_json::Value;

use super::{Action, Change, Query};
use crate::model::event::EVENT;
use crate::model::{Kind, Text};

/// Where a permission is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// In the namespaces whose subjects are decided.
    Scope,
    /// There, and in any namespace that turns out to share something with them. RBAC covers only the scope.
    ScopeAndSharers,
    /// In all namespaces, whatever the scope.
    Everywhere,
    Namespace(Text),
    /// In member clusters, which have RBAC of their own.
    Members,
}

/// What an object in `--with` was merged from.
#[derive(Clone, Copy, Default)]
pub struct Origins<'a> {
    pub real: Option<&'a Value>,
    pub patches: &'a [Value],
}

/// Takes an object as `--with` leaves it. Returns warnings about it.
pub type Admission = Arc<dyn Fn(&mut Value, Origins<'_>) -> Vec<String> + Send + Sync>;

#[derive(Clone)]
pub struct Access {
    pub kind: &'static Kind,
    /// The kind as a Role spells it.
    pub plural: &'static str,
    pub subresource: Option<&'static str>,
    pub verbs: &'static [&'static str],
    pub reach: Reach,
    /// Only the object of this name.
    pub name: Option<Text>,
    /// Only some clusters or flags call for it, so `check` does not insist on it.
    pub situational: bool,
    /// A server without this kind is no error.
    pub optional: bool,
    /// The kind is of an aggregated API, and counts as not served while the server behind that is down.
    pub may_be_down: bool,
    /// The pass goes on where the server forbids this read, and says what its answer lacks.
    pub dispensable: bool,
    /// Snapshots of this pass may be older than this read, whatever flags they were saved with.
    pub is_new_to_snapshots: bool,
    /// Only objects from `-f` or `--with` call for it, so generated roles and `check` leave it out.
    pub is_beyond_roles: bool,
    /// What to try when the server forbids this.
    pub hint: Option<&'static str>,
    /// The flag that decides whether, or where, this is read. A snapshot that lacks such a read was saved with
    /// other flags, and is refused; any other read that it lacks, a later rule added. So a read that a later
    /// rule adds under a released flag must not name that flag.
    pub depends_on: Option<&'static str>,
    /// Completes an object that `--with` adds or changes, as the server's admission would.
    pub admission: Option<Admission>,
}

impl Access {
    pub fn new(kind: &'static Kind, verbs: &'static [&'static str]) -> Self {
        let reach = if kind.namespaced { Reach::Scope } else { Reach::Everywhere };
        Self {
            kind,
            plural: kind.plural,
            subresource: None,
            verbs,
            reach,
            name: None,
            situational: false,
            optional: false,
            may_be_down: false,
            dispensable: false,
            is_new_to_snapshots: false,
            is_beyond_roles: false,
            hint: None,
            depends_on: None,
            admission: None,
        }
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

    pub fn may_be_down(self) -> Self {
        Self { may_be_down: true, ..self }
    }

    pub fn dispensable(self) -> Self {
        Self { dispensable: true, ..self.situational() }
    }

    /// A read that was added under a released command line.
    pub fn added_later(self) -> Self {
        Self { is_new_to_snapshots: true, ..self.dispensable() }
    }

    pub fn beyond_roles(self) -> Self {
        Self { is_beyond_roles: true, ..self }
    }

    pub fn hint(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    pub fn depends_on(self, flag: &'static str) -> Self {
        Self { depends_on: Some(flag), ..self }
    }

    pub fn admitting(self, admit: impl Fn(&mut Value, Origins<'_>) -> Vec<String> + Send + Sync + 'static) -> Self {
        Self { admission: Some(Arc::new(admit)), ..self }
    }

    pub fn is_read(&self) -> bool {
        self.subresource.is_none() && self.verbs.iter().any(|verb| matches!(*verb, "get" | "list"))
    }

    /// Whether a member cluster's own RBAC must allow it.
    pub fn is_granted_by_members(&self) -> bool {
        self.reach == Reach::Members && !self.is_beyond_roles
    }

    pub fn is_write(&self) -> bool {
        self.verbs.iter().any(|verb| !matches!(*verb, "get" | "list"))
    }

    /// `pods` or `pods/eviction`, as a Role spells it.
    pub fn role_resource(&self) -> String {
        self.subresource.map_or(self.plural.to_owned(), |subresource| format!("{}/{subresource}", self.plural))
    }
}

/// One request, as RBAC sees it.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub verb: &'a str,
    pub kind: &'a Kind,
    pub subresource: Option<&'a str>,
    pub in_member: bool,
    /// `None` for all namespaces, and for a cluster-scoped kind.
    pub namespace: Option<Text>,
    pub name: Option<&'a str>,
}

impl<'a> Attempt<'a> {
    pub fn read(query: &Query) -> Self {
        Self {
            verb: if query.name_to_get().is_some() { "get" } else { "list" },
            kind: query.kind,
            subresource: None,
            in_member: !query.member.is_empty(),
            namespace: query.namespace,
            name: query.name.map(|name| name.as_str()),
        }
    }

    pub fn write(action: &'a Action) -> Self {
        let (kind, meta) = (action.target.kind, action.target.meta());
        let (verb, subresource) = match action.change {
            Change::Evict => ("create", Some("eviction")),
            change => (change.verb(), action.subresource),
        };
        let namespace = kind.namespaced.then_some(meta.namespace);
        Self { verb, kind, subresource, in_member: false, namespace, name: Some(&meta.name) }
    }

    /// A request for a whole collection of the cluster itself.
    pub fn on_collection(verb: &'a str, kind: &'a Kind, namespace: Text) -> Self {
        let namespace = kind.namespaced.then_some(namespace);
        Self { verb, kind, subresource: None, in_member: false, namespace, name: None }
    }
}

/// All that a pass may do in one run.
pub struct Declaration {
    pub entries: Vec<Access>,
    /// The run's namespace; `None` for all.
    pub scope: Option<Text>,
}

impl Declaration {
    pub fn allowing(&self, attempt: Attempt<'_>) -> impl Iterator<Item = &Access> {
        self.entries.iter().filter(move |access| {
            let kind = attempt.kind;
            (access.kind == kind || access.kind.describes(&kind.api_version(), kind.name))
                && access.subresource == attempt.subresource
                && access.verbs.contains(&attempt.verb)
                && access.name.is_none_or(|only| attempt.name == Some(&only))
                && self.reaches(access.reach, attempt)
        })
    }

    pub fn find(&self, attempt: Attempt<'_>) -> Option<&Access> {
        self.allowing(attempt).next()
    }

    fn reaches(&self, reach: Reach, attempt: Attempt<'_>) -> bool {
        match reach {
            Reach::Members => attempt.in_member,
            _ if attempt.in_member => false,
            Reach::Scope => self.scope.is_none() || self.scope == attempt.namespace,
            Reach::Namespace(only) => attempt.namespace == Some(only),
            Reach::ScopeAndSharers | Reach::Everywhere => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::pod::POD;

    #[test]
    fn an_entry_allows_only_what_it_reaches_and_names() {
        let (list, shop) = (Query::all(&POD), Text::from("shop"));
        let queries = [list, list.within(shop), list.within("town".into()), Query { member: "m".into(), ..list }];
        for (reach, scope, expected) in [
            (Reach::Scope, Some(shop), [false, true, false, false]),
            (Reach::Scope, None, [true, true, true, false]),
            (Reach::ScopeAndSharers, Some(shop), [true, true, true, false]),
            (Reach::Everywhere, Some(shop), [true, true, true, false]),
            (Reach::Namespace("town".into()), Some(shop), [false, false, true, false]),
            (Reach::Members, None, [false, false, false, true]),
        ] {
            let declared = Declaration { entries: vec![Access::list(&POD).reach(reach)], scope };
            assert_eq!(queries.map(|query| declared.find(Attempt::read(&query)).is_some()), expected, "{reach:?}");
        }

        let declared =
            Declaration { entries: vec![Access::new(&POD, &["create"]).on("eviction").named("a")], scope: None };
        let [a, b] = ["a", "b"].map(|name| POD.named(shop, name, ""));
        let actions = [Action::evict(&a), Action::evict(&b), Action::delete(&a)];
        assert_eq!(actions.map(|action| declared.find(Attempt::write(&action)).is_some()), [true, false, false]);
    }
}
