//! Answers reads from files, keeping only the kinds that will be asked for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use tracing::{info, warn};

use super::documents::Found;
use super::saved::{self, Header};
use super::{folders, input, slips};
use crate::model::estimate::ESTIMATE;
use crate::model::selector::is_dns_label;
use crate::model::words::some_of;
use crate::model::{AnyObject, Kind, Text};
use crate::plan::{Access, Listing, Query, SecretKey};

/// What to keep of the files.
#[derive(Clone, Default)]
pub struct Wanted {
    pub kinds: Vec<&'static Kind>,
    /// For hand-written objects without one.
    pub namespace: Text,
    /// Objects of these names are also kept whole, for an overlay to be merged over.
    pub whole: HashSet<&'static str>,
}

impl Wanted {
    pub fn by<'a>(declared: impl Iterator<Item = &'a Access>, namespace: Text) -> Self {
        let read = declared.filter(|access| access.is_read() && access.kind != SecretKey::KIND);
        let mut kinds: Vec<&Kind> = read.map(|access| access.kind).collect();
        // Of a kind that several passes read, the deepest form serves all.
        kinds.sort_by_key(|kind| (*kind, Reverse(kind.depth)));
        kinds.dedup();
        Self { kinds, namespace, ..Self::default() }
    }

    /// For messages, so without the kinds that exist only in snapshots.
    pub fn plurals(&self) -> Vec<&'static str> {
        let mut plurals =
            Vec::from_iter(self.kinds.iter().filter(|kind| kind.group != ESTIMATE.group).map(|it| it.plural));
        plurals.dedup();
        plurals
    }

    /// The kind that an object is of, if it is wanted.
    pub fn kind_of(&self, found: &Found<'_>) -> Result<Option<&'static Kind>> {
        if let Some(kind) = self.kinds.iter().find(|kind| kind.describes(found.api_version, found.kind)) {
            return Ok(Some(kind));
        }
        let Found { api_version, kind: name, .. } = found;
        if let Some(kind) = self.kinds.iter().find(|kind| kind.name == *name) {
            ensure!(!api_version.is_empty(), "the {name} has no apiVersion; add {}", kind.api_version());
        }
        match slips::meant(&self.kinds, api_version, name).filter(|_| !api_version.is_empty()) {
            Some(kind) if kind.name == *name && api_version.starts_with(&format!("{}/", kind.group)) => {
                warn!("ignoring {} of {api_version}: only {} is read", kind.plural, kind.api_version());
            }
            Some(kind) => {
                warn!(
                    "ignoring the kind {name:?} of {api_version:?}; did you mean {} of {}?",
                    kind.name,
                    kind.api_version()
                );
            }
            None => {}
        }
        Ok(None)
    }
}

/// The object's own name or, in a manifest that leaves it to the server, one made from its prefix.
pub fn name_of(object: &Value, ordinal: usize) -> Result<String> {
    let field = |name: &str| object["metadata"][name].as_str().filter(|text| !text.is_empty());
    let generated = || field("generateName").map(|prefix| format!("{prefix}{ordinal}"));
    field("name").map(str::to_owned).or_else(generated).context("the object has no metadata.name")
}

#[derive(Default)]
pub struct Files {
    /// By member and kind.
    shelves: BTreeMap<(Text, &'static Kind), Shelf>,
    pub snapshot: Option<Header>,
    /// The files that held any object.
    labels: BTreeSet<String>,
    /// The kinds of their Lists.
    lists: BTreeSet<String>,
}

#[derive(Default)]
struct Shelf {
    resolved: Option<&'static Kind>,
    /// Shared with the answer to a read of them all.
    objects: Arc<Vec<AnyObject>>,
    /// JSON text, by name and namespace.
    whole: BTreeMap<(&'static str, Text), Box<str>>,
}

impl Files {
    pub fn load(paths: &[PathBuf], wanted: &Wanted) -> Result<Self> {
        let mut files = Self::default();
        files.lists = folders::each_object(paths, |found, label| {
            if !files.labels.contains(label) {
                files.labels.insert(label.to_owned());
            }
            files.take(&found, wanted)
        })?;
        for read in files.snapshot.iter().flat_map(|header| &header.reads) {
            if let Some((kind, [version, name])) =
                wanted.kinds.iter().find(|kind| kind.resource() == read.resource).zip(read.resolved)
            {
                files.shelves.entry((read.member, kind)).or_default().resolved =
                    Some(kind.resolved(&version, &name, kind.plural));
            }
        }
        for ((_, kind), shelf) in &mut files.shelves {
            shelf.keep_later_copies(shelf.resolved.unwrap_or(kind));
            files
                .snapshot
                .iter()
                .for_each(|header| saved::migrate(header, kind, Arc::make_mut(&mut shelf.objects).as_mut_slice()));
        }
        if files.shelves.is_empty() && files.snapshot.is_none() {
            let paths: Vec<String> = paths.iter().map(|path| input::label(path)).collect();
            warn!("nothing relevant in {}: no {}", paths.join(", "), wanted.plurals().join(", "));
        }
        Ok(files)
    }

    pub fn are_several(&self) -> bool {
        self.labels.len() > 1
    }

    /// Whether nothing shows that the kind was dumped: no object, and no empty list of them.
    pub fn lack(&self, kind: &'static Kind) -> bool {
        let is_listed = self.lists.contains(&format!("{}List", kind.name));
        self.snapshot.is_none() && !is_listed && !self.shelves.contains_key(&(Text::default(), kind))
    }

    /// Those that the objects are in.
    pub fn namespaces(&self) -> BTreeSet<Text> {
        let objects = self.shelves.values().flat_map(|shelf| shelf.objects.iter());
        objects.map(|object| object.meta().namespace).filter(|namespace| !namespace.is_empty()).collect()
    }

    fn take(&mut self, found: &Found<'_>, wanted: &Wanted) -> Result<()> {
        if saved::is_snapshot(found) {
            ensure!(self.snapshot.is_none(), "only one snapshot can be replayed at a time");
            self.snapshot = Some(serde_json::from_str(found.json).context("the snapshot's header is damaged")?);
            return Ok(());
        }
        let Some(kind) = wanted.kind_of(found)? else { return Ok(()) };
        let shelf = self.shelves.entry((found.member.into(), kind)).or_default();
        if !kind.is_resolved() && shelf.resolved.is_none() {
            shelf.resolved =
                Some(kind.resolved(found.api_version.rsplit('/').next().unwrap_or_default(), found.kind, kind.plural));
        }
        let whole = || serde_json::from_str::<Value>(found.json).unwrap_or_default();
        let mut object =
            kind.decode(found.json).with_context(|| format!("{} {}", found.kind, whole()["metadata"]["name"]))?;
        let Some(meta) = Arc::get_mut(&mut object).map(|object| object.meta_mut()) else {
            bail!("a new object is shared")
        };
        if meta.name.is_empty() {
            meta.name = name_of(&whole(), shelf.objects.len() + 1)?.into();
        }
        if kind.namespaced && meta.namespace.is_empty() {
            meta.edit(|meta| meta.namespace = wanted.namespace);
        }
        if kind.namespaced && !is_dns_label(&meta.namespace) {
            // A slip such as `Shop` would silently part an object from its quota or budget.
            warn!("{:?} is not a valid namespace name; is it misspelt?", meta.namespace);
        }
        if wanted.whole.contains(meta.name.as_str()) {
            shelf.whole.insert((meta.name.as_str(), meta.namespace), found.json.into());
        }
        Arc::make_mut(&mut shelf.objects).push(object);
        info!(objects_read = 1_u64);
        Ok(())
    }

    /// `member` is whose shelf to look on: a member's own file has its objects unmarked.
    pub fn answer(&self, member: Text, query: &Query) -> Result<Listing> {
        let matches = query.filter()?;
        let Some(shelf) = self.shelves.get(&(member, query.kind)) else { return Ok(Listing::of(query.kind, [])) };
        let kind = shelf.resolved.unwrap_or(query.kind);
        if shelf.objects.iter().all(|object| matches(object.meta())) {
            return Ok(Listing::Found(kind, shelf.objects.clone()));
        }
        Ok(Listing::of(kind, shelf.candidates(query).iter().filter(|object| matches(object.meta())).cloned()))
    }

    /// The namespace of the only object of this kind and name, among those kept whole.
    pub fn namespace_of(&self, kind: &'static Kind, name: Text) -> Option<Text> {
        let onwards = self.shelves.get(&(Text::default(), kind))?.whole.range((name.as_str(), Text::default())..);
        let mut places = onwards.map(|(place, _)| place).take_while(|(known, _)| name == *known);
        match (places.next(), places.next()) {
            (Some((_, namespace)), None) => Some(*namespace),
            _ => None,
        }
    }

    pub fn fetch(&self, member: Text, kind: &'static Kind, namespace: Text, name: Text) -> Option<Value> {
        serde_json::from_str(self.shelves.get(&(member, kind))?.whole.get(&(name.as_str(), namespace))?).ok()
    }
}

impl Shelf {
    /// A pass may ask for thousands by name, so those are not searched for one by one.
    fn candidates(&self, query: &Query) -> &[AnyObject] {
        let Some(name) = query.name_to_get() else { return &self.objects };
        let place = (query.namespace.unwrap_or_default().as_str(), name.as_str());
        let found = self.objects.binary_search_by(|object| object.meta().place().cmp(&place));
        found.map_or(&[], |index| &self.objects[index..=index])
    }

    fn keep_later_copies(&mut self, kind: &Kind) {
        let objects = Arc::make_mut(&mut self.objects);
        objects.reverse();
        objects.sort_by(|a, b| a.meta().place().cmp(&b.meta().place()));
        let mut repeated = Vec::new();
        objects.dedup_by(|a, b| {
            let same = a.meta().place() == b.meta().place();
            // A must-gather has every pod twice, and then it does not matter which copy counts.
            let differs = || serde_json::to_value(&**a).ok() != serde_json::to_value(&**b).ok();
            repeated.extend((same && (a.meta().uid.is_empty() || differs())).then(|| a.meta().path()));
            same
        });
        repeated.dedup();
        if !repeated.is_empty() {
            let names = some_of(repeated, 5);
            warn!("duplicate {} in the input, of which the later copy counts: {names}", kind.name);
        }
    }
}
