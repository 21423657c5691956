//! The kubeconfig files, merged as kubectl merges them. Only the entries in use have to make sense, and no message
//! quotes one.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kube::config::{AuthInfo, Cluster};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::tls::Trust;
use crate::model::yaml::{self, Dialect, booleans};

const FILE_FIELDS: [&str; 4] = ["/certificate-authority", "/client-certificate", "/client-key", "/tokenFile"];

#[derive(Clone, Copy)]
pub enum Section {
    Clusters,
    Contexts,
    Users,
}

impl Section {
    pub fn singular(self) -> &'static str {
        match self {
            Self::Clusters => "cluster",
            Self::Contexts => "context",
            Self::Users => "user",
        }
    }

    pub fn plural(self) -> String {
        format!("{}s", self.singular())
    }
}

#[derive(Default, Deserialize)]
pub struct Context {
    pub cluster: Option<String>,
    pub user: Option<String>,
    pub namespace: Option<String>,
}

/// Where a user's credentials are written down.
#[derive(Clone)]
pub struct UserEntry {
    pub file: PathBuf,
    pub name: String,
}

/// Each document with its file. Of two entries with one name, the first counts.
#[derive(Default)]
pub struct Kubeconfig(Vec<(PathBuf, Value)>);

impl Kubeconfig {
    /// `None` when no file exists.
    pub fn find(given: Option<&Path>) -> Result<Option<Self>> {
        let paths: Vec<PathBuf> = match (given, env::var_os("KUBECONFIG").filter(|list| !list.is_empty())) {
            (Some(path), _) => vec![path.to_owned()],
            (None, Some(list)) => env::split_paths(&list).filter(|path| path.exists()).collect(),
            (None, None) => {
                env::home_dir().map(|home| home.join(".kube/config")).into_iter().filter(|path| path.exists()).collect()
            }
        };
        let mut merged = Self::default();
        for path in &paths {
            merged.0.extend(documents_in(path)?.into_iter().map(|document| (path.clone(), document)));
        }
        Ok((!paths.is_empty()).then_some(merged))
    }

    pub fn current_context(&self) -> Option<String> {
        self.0.iter().find_map(|(_, document)| name_in(&document["current-context"]))
    }

    pub fn names(&self, section: Section) -> Vec<String> {
        self.entries(section).map(|(name, ..)| name).collect()
    }

    pub fn context(&self, name: &str) -> Result<Option<Context>> {
        Ok(self.entry(Section::Contexts, name)?.map(|(context, _)| context))
    }

    pub fn cluster(&self, name: &str) -> Result<Option<Cluster>> {
        Ok(self.entry(Section::Clusters, name)?.map(|(cluster, _)| cluster))
    }

    pub fn user(&self, name: &str) -> Result<Option<(AuthInfo, UserEntry)>> {
        let found = self.entry(Section::Users, name)?;
        Ok(found.map(|(user, file)| (user, UserEntry { file: file.to_owned(), name: name.to_owned() })))
    }

    fn entries(&self, section: Section) -> impl Iterator<Item = (String, &Path, &Value)> {
        self.0.iter().flat_map(move |(file, document)| {
            let entries = document[section.plural()].as_array().into_iter().flatten();
            entries
                .filter_map(move |entry| Some((name_in(&entry["name"])?, file.as_path(), &entry[section.singular()])))
        })
    }

    fn entry<T: DeserializeOwned>(&self, section: Section, name: &str) -> Result<Option<(T, &Path)>> {
        let Some((_, file, entry)) = self.entries(section).find(|(known, ..)| known == name) else { return Ok(None) };
        let mut entry = if entry.is_null() { serde_json::json!({}) } else { entry.clone() };
        tidy(&mut entry);
        resolve_paths(&mut entry, file.parent().unwrap_or(Path::new("")));
        let typed = serde_path_to_error::deserialize(entry).map_err(|error| {
            let (file, what) = (file.display(), section.singular());
            anyhow!("in the kubeconfig {file}, the {what} {name:?} has a wrong value at `{}`", error.path())
        })?;
        Ok(Some((typed, file)))
    }
}

pub fn documents_in(path: &Path) -> Result<Vec<Value>> {
    let read = || -> Result<Vec<Value>> {
        let documents = yaml::documents(&encoding_rs::UTF_8.decode(&fs::read(path)?).0, Dialect::Kubeconfig)?;
        ensure!(documents.iter().all(Value::is_object), "it is not a kubeconfig, nor any other object");
        Ok(documents)
    };
    read().with_context(|| format!("cannot read the kubeconfig {}", path.display()))
}

/// What a pair of fields such as `client-key-data` and `client-key` holds.
pub fn data_or_file(base64: Option<&str>, path: Option<&str>) -> Result<Option<Vec<u8>>> {
    match (base64, path) {
        (Some(base64), _) => BASE64_STANDARD.decode(base64).map(Some).map_err(|_| anyhow!("its data is not base64")),
        (None, Some(path)) if holds_pem(path) => bail!("its content is given where a file's name belongs"),
        (None, Some(path)) => fs::read(path).map(Some).with_context(|| format!("cannot read {path}")),
        (None, None) => Ok(None),
    }
}

/// As it is or in base64. Such a text may be a key, and is never printed.
pub fn holds_pem(text: &str) -> bool {
    text.contains("-----BEGIN") || text.contains("LS0tLS1CRUdJTi")
}

/// The authorities in such a pair, or else the system's.
pub fn trust_in(base64: Option<&str>, path: Option<&str>) -> Result<Trust> {
    data_or_file(base64, path)?.map_or(Ok(Trust::System), |pem| Trust::in_pem(&pem))
}

/// kubectl writes `current-context: ""`, which must not hide a later file's.
pub fn name_in(value: &Value) -> Option<String> {
    value.as_str().filter(|name| !name.is_empty()).map(str::to_owned).or(value.as_number().map(ToString::to_string))
}

/// As Go reads it: an empty field is unset, and base64 may be wrapped. What looks like a number or a
/// boolean is text, except in an extension and in the few boolean fields.
fn tidy(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null() && field != "");
            for (name, field) in fields.iter_mut().filter(|(name, _)| *name != "extensions") {
                match field {
                    _ if booleans::OF_KUBECONFIGS.contains(&name.as_str()) => {
                        *field = field
                            .as_str()
                            .and_then(|word| word.parse::<bool>().ok())
                            .map_or(field.clone(), Value::from);
                    }
                    Value::String(base64) if name.ends_with("-data") => base64.retain(|c| !c.is_whitespace()),
                    other => tidy(other),
                }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Number(_) | Value::Bool(_) => *value = value.to_string().into(),
        _ => {}
    }
}

/// A command without a folder is looked for on `PATH`.
fn resolve_paths(entry: &mut Value, folder: &Path) {
    let has_folder = entry["exec"]["command"].as_str().is_some_and(|command| command.contains(std::path::is_separator));
    for pointer in FILE_FIELDS.into_iter().chain(has_folder.then_some("/exec/command")) {
        if let Some(Value::String(path)) = entry.pointer_mut(pointer) {
            *path = folder.join(&*path).display().to_string();
        }
    }
}
