//! Everything that a pass has read, in an order that does not depend on how it arrived.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::{Estimators, Query};
use crate::model::{AnyObject, Field, Handle, Key, Kind, Meta, Object, Text, Typed};

/// Not a shared slice, which could be neither made nor sorted without a copy.
type Objects = Arc<Vec<AnyObject>>;

/// The answer to one read.
#[derive(Clone)]
pub enum Listing {
    /// With the kind as the source knows it, which matters for one that the user named.
    Found(&'static Kind, Objects),
    /// The server has no such kind.
    Unserved,
    /// A member could not be read, and why.
    Unavailable(String),
    /// The snapshot that is replayed lacks this read.
    NotSaved,
    /// The server forbids this read, which the pass can do without.
    Forbidden,
}

impl Listing {
    pub fn of(kind: &'static Kind, objects: impl IntoIterator<Item = AnyObject>) -> Self {
        Self::Found(kind, Arc::new(objects.into_iter().collect()))
    }
}

/// What `--with` and `--without` did to the objects.
#[derive(Clone, Default)]
pub struct Imagined {
    /// The objects that `--with` names, without their content.
    pub given: Vec<Handle>,
    /// The objects that controllers would make of those.
    pub made: HashSet<Key>,
    /// The reads whose real answers are unknown, although the overlay may have added to them.
    pub lacking: BTreeSet<Query>,
}

/// What controllers would do about the objects that `--with` names.
#[derive(Default)]
pub struct Consequences {
    pub made: Vec<Handle>,
    pub gone: HashSet<Key>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Snapshot {
    /// What the pass requested of the fields that are kept only on request.
    pub fields: BTreeSet<Field>,
    pub imagined: Imagined,
    pub estimators: Estimators,
    /// Such as `1.34`, if the pass asked and the server said.
    pub server_version: Option<Text>,
    answers: BTreeMap<Query, Listing>,
    /// By member and kind; sorted by namespace and name.
    objects: BTreeMap<(Text, &'static Kind), Objects>,
}

impl Snapshot {
    pub fn new(imagined: Imagined, estimators: Estimators) -> Self {
        Self { imagined, estimators, ..Self::default() }
    }

    pub fn extend(&mut self, answers: Vec<(Query, Listing)>) {
        let mut additions: BTreeMap<(Text, &'static Kind), Vec<Objects>> = BTreeMap::new();
        for (query, mut listing) in answers {
            if let Listing::Found(_, found) = &mut listing {
                *found = in_order(std::mem::take(found));
                additions.entry((query.member, query.kind)).or_default().push(found.clone());
            }
            self.answers.insert(query, listing);
        }
        for (place, lists) in additions {
            let all = self.objects.entry(place).or_default();
            // Most kinds are read once, and then their list is not held twice. Where reads overlap, the later wins.
            *all = match &lists[..] {
                [only] if all.is_empty() => only.clone(),
                _ => in_order(Arc::new(all.iter().chain(lists.iter().flat_map(|list| list.iter())).cloned().collect())),
            };
        }
    }

    pub fn answer(&self, query: &Query) -> Option<&Listing> {
        self.answers.get(query)
    }

    pub fn answers(&self) -> impl Iterator<Item = (&Query, &Listing)> {
        self.answers.iter()
    }

    pub fn has_all(&self, queries: &[Query]) -> bool {
        queries.iter().all(|query| self.answers.contains_key(query))
    }

    pub fn serves(&self, kind: &Kind) -> bool {
        !self.answers().any(|(query, listing)| query.kind == kind && matches!(listing, Listing::Unserved))
    }

    pub fn is_forbidden(&self, query: &Query) -> bool {
        matches!(self.answer(query), Some(Listing::Forbidden))
    }

    /// Whether the answer to this read is unknown, rather than empty.
    pub fn lacks(&self, query: &Query) -> bool {
        matches!(self.answer(query), Some(Listing::Forbidden | Listing::NotSaved))
            || self.imagined.lacking.contains(query)
    }

    /// A kind that the user named, as the source found it.
    pub fn resolved(&self, kind: &'static Kind) -> &'static Kind {
        let found = self.answers().find_map(|(query, listing)| match listing {
            Listing::Found(resolved, _) if query.kind == kind => Some(*resolved),
            _ => None,
        });
        found.unwrap_or(kind)
    }

    /// Each member that could not be read, with the reason.
    pub fn unavailable(&self) -> BTreeMap<Text, &str> {
        let failed = self.answers().filter_map(|(query, listing)| match listing {
            Listing::Unavailable(why) => Some((query.member, why.as_str())),
            _ => None,
        });
        failed.collect()
    }

    /// Each object that could not be read whole, in words.
    pub fn flaws(&self) -> impl Iterator<Item = String> {
        self.by_kind().filter(|(_, kind, _)| kind.is_salvageable).flat_map(|(_, kind, objects)| {
            objects.iter().filter_map(move |object| Handle { kind, object: object.clone() }.flaw_in_words())
        })
    }

    pub fn by_kind(&self) -> impl Iterator<Item = (Text, &'static Kind, &[AnyObject])> {
        self.objects.iter().map(|((member, kind), objects)| (*member, *kind, objects.as_slice()))
    }

    /// The cluster that the pass runs against.
    pub fn cluster(&self) -> Cluster<'_> {
        self.member(Text::default())
    }

    pub fn member(&self, member: Text) -> Cluster<'_> {
        Cluster { snapshot: self, member }
    }
}

/// By namespace and name, with the last copy of each.
fn in_order(objects: Objects) -> Objects {
    if objects.is_sorted_by(|a, b| a.meta().place() < b.meta().place()) {
        return objects;
    }
    let mut sorted: Vec<AnyObject> = Arc::unwrap_or_clone(objects);
    sorted.reverse();
    sorted.sort_by(|a, b| a.meta().place().cmp(&b.meta().place()));
    sorted.dedup_by(|a, b| a.meta().place() == b.meta().place());
    sorted.into()
}

/// One cluster's objects, typed. Lists come by namespace, then name.
#[derive(Clone, Copy)]
pub struct Cluster<'a> {
    snapshot: &'a Snapshot,
    member: Text,
}

impl<'a> Cluster<'a> {
    fn objects(self, kind: &'static Kind) -> &'a [AnyObject] {
        self.snapshot.objects.get(&(self.member, kind)).map_or(&[], |objects| objects)
    }

    pub fn all<T: Object>(self, kind: &'static Typed<T>) -> impl Iterator<Item = Arc<T>> + 'a {
        self.objects(kind).iter().filter_map(typed)
    }

    pub fn within<T: Object>(self, kind: &'static Typed<T>, namespace: Text) -> impl Iterator<Item = Arc<T>> + 'a {
        let objects = self.objects(kind);
        let start = objects.partition_point(|object| object.meta().namespace < namespace);
        objects[start..].iter().take_while(move |object| object.meta().namespace == namespace).filter_map(typed)
    }

    /// Those that have an object of this kind.
    pub fn namespaces_of(self, kind: &'static Kind) -> BTreeSet<Text> {
        let runs = self.objects(kind).chunk_by(|a, b| a.meta().namespace == b.meta().namespace);
        runs.map(|objects| objects[0].meta().namespace).collect()
    }

    pub fn get<T: Object>(self, kind: &'static Typed<T>, namespace: &str, name: &str) -> Option<Arc<T>> {
        let objects = self.objects(kind);
        let order = |meta: &Meta| match (meta.namespace.is_empty(), namespace.is_empty()) {
            // Comparing two empty strings is many times slower than any others on some processors.
            (true, true) => meta.name.as_str().cmp(name),
            _ => meta.place().cmp(&(namespace, name)),
        };
        let index = objects.binary_search_by(|object| order(object.meta())).ok()?;
        typed(&objects[index])
    }
}

fn typed<T: Object>(object: &AnyObject) -> Option<Arc<T>> {
    (object.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
}
