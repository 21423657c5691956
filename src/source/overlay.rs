//! What if: objects merged over the real ones, added to them, or left out.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tracing::{info, warn};

use super::files::{self, Wanted};
use super::{Source, folders};
use crate::error::usage;
use crate::model::words::some_of;
use crate::model::{AnyObject, Handle, Key, Kind, Text, Time};
use crate::plan::{Admission, Attempt, Consequences, Declaration, Listing, Origins, Query};

#[derive(Default)]
pub struct Overlay {
    /// In the order in which they were first named.
    edits: Vec<Edit>,
    /// By kind, namespace and name.
    positions: BTreeMap<(&'static Kind, Text, Text), usize>,
}

struct Edit {
    kind: &'static Kind,
    /// Empty until `place` has run, if the user named none.
    namespace: Text,
    name: Text,
    /// Merge patches in order, as JSON text; none to leave the object out.
    patches: Vec<Box<str>>,
    had_effect: AtomicBool,
}

impl Overlay {
    pub fn load(with: &[PathBuf], without: &[String], wanted: &Wanted) -> Result<Self> {
        let mut overlay = Self::default();
        folders::each_patch(with, |found, file| {
            let Some(kind) = wanted.kind_of(&found)? else {
                warn!(
                    "--with {file}: ignoring the {} of {:?}, which this pass does not read",
                    found.kind, found.api_version
                );
                return Ok(());
            };
            let patch: Value = serde_json::from_str(found.json)?;
            let name = files::name_of(&patch, overlay.edits.len() + 1)?;
            let namespace = patch["metadata"]["namespace"].as_str().unwrap_or_default().into();
            overlay.edit(kind, namespace, &name).patches.push(found.json.into());
            Ok(())
        })?;
        if overlay.edits.is_empty() && !with.is_empty() {
            warn!("--with holds no object that this pass reads, so it changes nothing");
        }
        for spelling in without {
            let (word, namespace, name) = match spelling.split('/').collect::<Vec<_>>()[..] {
                [word, name] if !name.is_empty() => (word, Text::default(), name),
                [word, namespace, name] if !name.is_empty() => (word, namespace.into(), name),
                _ => return Err(usage(format!("--without {spelling:?} is not KIND/NAME or KIND/NAMESPACE/NAME"))),
            };
            let kind = wanted.kinds.iter().find(|kind| kind.answers_to(word)).ok_or_else(|| {
                let known = some_of(wanted.plurals(), 20);
                usage(format!("--without: this pass reads no {word:?}, only {known}"))
            })?;
            overlay.edit(kind, namespace, name).patches.clear();
        }
        Ok(overlay)
    }

    fn edit(&mut self, kind: &'static Kind, namespace: Text, name: &str) -> &mut Edit {
        let (namespace, name) = (if kind.namespaced { namespace } else { Text::default() }, Text::from(name));
        let index = *self.positions.entry((kind, namespace, name)).or_insert_with(|| {
            self.edits.push(Edit { kind, namespace, name, patches: Vec::new(), had_effect: AtomicBool::new(false) });
            self.edits.len() - 1
        });
        &mut self.edits[index]
    }

    /// Gives a namespace to the edits that named none.
    pub fn place(&mut self, namespace_of: impl Fn(&'static Kind, Text) -> Text) {
        for edit in std::mem::take(self).edits {
            let namespace = if edit.namespace.is_empty() { namespace_of(edit.kind, edit.name) } else { edit.namespace };
            let patches = &mut self.edit(edit.kind, namespace, &edit.name).patches;
            if edit.patches.is_empty() { patches.clear() } else { patches.extend(edit.patches) }
        }
    }

    pub fn names(&self) -> HashSet<&'static str> {
        self.edits.iter().map(|edit| edit.name.as_str()).collect()
    }

    /// The objects that `--with` names.
    pub fn given(&self) -> Vec<Handle> {
        let merged = self.edits.iter().filter(|edit| !edit.patches.is_empty());
        merged.map(|edit| edit.kind.named(edit.namespace, &edit.name, "")).collect()
    }

    /// The answer that the source would give if the edits had been made.
    pub async fn apply(
        &self,
        source: &Source,
        declared: &Declaration,
        now: Time,
        query: &Query,
        listing: &Listing,
    ) -> Result<Listing> {
        let applies = |edit: &&Edit| {
            edit.kind == query.kind && query.namespace.is_none_or(|namespace| namespace == edit.namespace)
        };
        let edits: Vec<&Edit> = self.edits.iter().filter(applies).collect();
        let (kind, mut objects): (&'static Kind, Vec<AnyObject>) = match listing {
            Listing::Found(kind, objects) if !edits.is_empty() => (kind, objects.to_vec()),
            Listing::Unserved | Listing::NotSaved | Listing::Forbidden
                if edits.iter().any(|edit| !edit.patches.is_empty()) =>
            {
                (query.kind, Vec::new())
            }
            _ => return Ok(listing.clone()),
        };
        let matches = query.filter()?;
        // A workload stands for its pods, so its template matters, however briefly the others were read.
        let detailed = kind.detailed();
        let admission = declared.allowing(Attempt::read(query)).find_map(|access| access.admission.as_ref());
        let mut unmet: HashSet<Key> = edits.iter().map(|edit| edit.key(kind)).collect();
        objects.retain(|object| !unmet.remove(&kind.key(object.meta())));
        for edit in edits {
            if !edit.patches.is_empty() {
                let real = match listing {
                    Listing::Forbidden => None,
                    _ => source.fetch(query, edit.namespace, edit.name).await?,
                };
                let is_known = !matches!(listing, Listing::Forbidden | Listing::NotSaved);
                if real.is_none() && is_known && !edit.had_effect.load(Ordering::Relaxed) {
                    // It may be a misspelling of one that does.
                    info!("--with adds {}, which does not exist yet", kind.named(edit.namespace, &edit.name, ""));
                }
                let merged = edit.merge_over(real, admission, now)?;
                let object = detailed
                    .decode(&merged.to_string())
                    .with_context(|| format!("--with: {} {}", kind.name, edit.name))?;
                objects.extend(matches(object.meta()).then_some(object));
            }
            edit.had_effect.fetch_or(!edit.patches.is_empty() || !unmet.contains(&edit.key(kind)), Ordering::Relaxed);
        }
        Ok(Listing::Found(kind, objects.into()))
    }

    /// A misspelt name would otherwise read as "it makes no difference".
    pub fn warn_of_idle_edits(&self) {
        for edit in self.edits.iter().filter(|edit| !edit.had_effect.load(Ordering::Relaxed)) {
            let flag = if edit.patches.is_empty() { "--without" } else { "--with" };
            let object = edit.kind.named(edit.namespace, &edit.name, "");
            warn!("{flag}: {object} is not among what the pass read, so it changes nothing");
        }
    }
}

/// An answer under the overlay, once controllers have acted on it.
pub fn followed_by(consequences: &Consequences, query: &Query, listing: &Listing) -> Result<Listing> {
    let matches = query.filter()?;
    let made = consequences.made.iter().filter(|made| made.kind == query.kind && matches(made.meta()));
    let made: Vec<AnyObject> = made.map(|made| made.object.clone()).collect();
    if made.is_empty() && consequences.gone.is_empty() {
        return Ok(listing.clone());
    }
    let (kind, objects) = match listing {
        Listing::Found(kind, objects) => (*kind, &objects[..]),
        _ if made.is_empty() => return Ok(listing.clone()),
        _ => (query.kind, &[][..]),
    };
    let staying = objects.iter().filter(|object| !consequences.gone.contains(&kind.key(object.meta())));
    Ok(Listing::of(kind, staying.cloned().chain(made)))
}

impl Edit {
    fn key(&self, resolved: &Kind) -> Key {
        Key { kind: resolved.name, namespace: self.namespace, name: self.name.into() }
    }

    fn merge_over(&self, real: Option<Value>, admission: Option<&Admission>, now: Time) -> Result<Value> {
        let patches: Vec<Value> =
            self.patches.iter().map(|text| serde_json::from_str(text)).collect::<Result<_, _>>()?;
        let mut object = real.clone().unwrap_or_else(|| json!({}));
        patches.iter().for_each(|patch| json_patch::merge(&mut object, patch));
        json_patch::merge(&mut object, &json!({"metadata": {"name": self.name, "namespace": self.namespace}}));
        if real.is_none() && object["metadata"]["creationTimestamp"].is_null() {
            object["metadata"]["creationTimestamp"] = json!(now);
        }
        if let Some(admit) = admission {
            for warning in admit(&mut object, Origins { real: real.as_ref(), patches: &patches }) {
                warn!("--with: {}: {warning}", self.kind.named(self.namespace, &self.name, ""));
            }
        }
        Ok(object)
    }
}
