//! Which subjects a run decides on, and the single reads that find them.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;

use super::Group;
use crate::model::selector::Selector;
use crate::model::{Kind, Meta, Text};

/// Up to this many, one small request each costs the server less than one list of everything.
const MOST_NAMESPACES_READ_APART: usize = 64;
const MOST_OBJECTS_READ_APART: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// `None` for all namespaces.
    pub namespace: Option<Text>,
    pub selector: Selector,
    /// In a later round: the only groups to decide again.
    pub focus: Option<BTreeSet<Group>>,
}

impl Scope {
    pub fn has_namespace(&self, namespace: Text) -> bool {
        namespace.is_empty() || self.namespace.is_none_or(|only| only == namespace)
    }

    pub fn has_group(&self, group: Group) -> bool {
        self.focus.as_ref().is_none_or(|focus| focus.contains(&group))
    }

    /// Whether to decide on an object that is a group by itself.
    pub fn selects(&self, meta: &Meta) -> bool {
        self.has_namespace(meta.namespace)
            && self.selector.matches(&meta.labels)
            && (self.focus.is_none() || self.has_group(Group::of(meta)))
    }

    /// All objects of a kind in the scope's namespaces, whatever their labels.
    pub fn list(&self, kind: &'static Kind) -> Query {
        Query { namespace: if kind.namespaced { self.namespace } else { None }, ..Query::all(kind) }
    }

    /// The same, but in a later round only in the namespaces in focus.
    pub fn lists_in_focus(&self, kind: &'static Kind) -> Vec<Query> {
        match &self.focus {
            Some(focus) => Query::all(kind).across(&focus.iter().map(|group| group.namespace).collect()),
            None => vec![self.list(kind)],
        }
    }

    /// The reads that find the subjects: in a later round, only those in focus.
    pub fn subjects(&self, kind: &'static Kind) -> Vec<Query> {
        match &self.focus {
            Some(focus) if focus.len() <= MOST_OBJECTS_READ_APART => {
                focus.iter().map(|group| Query::one(kind, group.namespace, group.name)).collect()
            }
            _ => vec![self.list(kind).labelled(self.selector.text)],
        }
    }
}

/// One read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Query {
    /// The member cluster; empty for the cluster that the pass runs against.
    pub member: Text,
    pub kind: &'static Kind,
    pub namespace: Option<Text>,
    pub name: Option<Text>,
    /// Whether `name` narrows a list, which may span namespaces, rather than naming the object to get.
    pub is_list_by_name: bool,
    /// A label selector.
    pub labels: Text,
}

impl Query {
    pub fn all(kind: &'static Kind) -> Self {
        Self {
            member: Text::default(),
            kind,
            namespace: None,
            name: None,
            is_list_by_name: false,
            labels: Text::default(),
        }
    }

    pub fn one(kind: &'static Kind, namespace: Text, name: Text) -> Self {
        Self { namespace: kind.namespaced.then_some(namespace), name: Some(name), ..Self::all(kind) }
    }

    pub fn all_named(kind: &'static Kind, name: Text) -> Self {
        Self { name: Some(name), is_list_by_name: true, ..Self::all(kind) }
    }

    /// The name, if the read is a `get`.
    pub fn name_to_get(&self) -> Option<Text> {
        self.name.filter(|_| !self.is_list_by_name)
    }

    pub fn within(self, namespace: Text) -> Self {
        Self { namespace: Some(namespace), ..self }
    }

    pub fn labelled(self, labels: Text) -> Self {
        Self { labels, ..self }
    }

    /// Reads that find at least these namespaces' objects.
    pub fn across(self, namespaces: &BTreeSet<Text>) -> Vec<Self> {
        if namespaces.len() > MOST_NAMESPACES_READ_APART {
            return vec![Self { namespace: None, ..self }];
        }
        namespaces.iter().map(|namespace| self.within(*namespace)).collect()
    }

    /// Whether this read finds everything that the other would.
    pub fn covers(&self, other: &Self) -> bool {
        (self.member, self.kind) == (other.member, other.kind)
            && (self.namespace.is_none() || self.namespace == other.namespace)
            && (self.name.is_none() || self.name == other.name)
            && (self.labels.is_empty() || self.labels == other.labels)
    }

    /// The test that a server would apply.
    pub fn filter(self) -> Result<impl Fn(&Meta) -> bool> {
        let selector: Selector = self.labels.parse()?;
        Ok(move |meta: &Meta| {
            self.namespace.is_none_or(|namespace| namespace == meta.namespace)
                && self.name.is_none_or(|name| *name == *meta.name)
                && selector.matches(&meta.labels)
        })
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.kind.resource())?;
        if let Some(name) = self.name {
            write!(f, " {name}")?;
        }
        if !self.labels.is_empty() {
            write!(f, " labelled {}", self.labels)?;
        }
        match self.namespace {
            Some(namespace) => write!(f, " in namespace {namespace}"),
            None if self.kind.namespaced => f.write_str(" in all namespaces"),
            None => Ok(()),
        }
    }
}
