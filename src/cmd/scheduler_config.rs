//! `--scheduler-config`, which names kube-scheduler's configuration or Gardener's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::error::usage;
use crate::scheduling::profile::{self, Profiles};
use crate::source::folders;

/// An API version and a kind.
pub type Sort = (&'static str, &'static str);

pub const OF_KUBERNETES: Sort = (profile::API_VERSION, profile::KIND);
pub const OF_GARDENER: Sort = ("scheduler.config.gardener.cloud/v1alpha1", "SchedulerConfiguration");

/// The documents, in the order in which they were given.
#[derive(Clone, Default)]
pub struct Configurations(Vec<(Sort, Value)>);

pub fn complaint(error: anyhow::Error) -> anyhow::Error {
    usage(format!("--scheduler-config: {error:#}"))
}

/// For a subcommand that takes only kube-scheduler's.
pub fn read_profiles(paths: &[PathBuf]) -> Result<Profiles> {
    Configurations::read(paths, &[OF_KUBERNETES])?.profiles()
}

impl Configurations {
    /// Anything but the `accepted` is a usage error.
    pub fn read(paths: &[PathBuf], accepted: &[Sort]) -> Result<Self> {
        let mut all = Self::default();
        paths.iter().try_for_each(|path| all.add(path, accepted)).map_err(complaint)?;
        Ok(all)
    }

    fn add(&mut self, path: &Path, accepted: &[Sort]) -> Result<()> {
        let expected: Vec<String> = accepted.iter().map(|(version, kind)| format!("{kind} of {version}")).collect();
        let (expected, before) = (expected.join(" or a "), self.0.len());
        folders::each_object(&[path.to_owned()], |found, _| {
            let sort = accepted.iter().find(|sort| **sort == (found.api_version, found.kind)).with_context(|| {
                format!(
                    "by its kind and apiVersion it is a {} of {:?}, not a {expected}",
                    found.kind, found.api_version
                )
            })?;
            self.0.push((*sort, serde_json::from_str(found.json)?));
            Ok(())
        })?;
        ensure!(self.0.len() > before, "{} holds no {expected}", path.display());
        Ok(())
    }

    pub fn last(&self, sort: Sort) -> Option<&Value> {
        self.0.iter().rfind(|(known, _)| *known == sort).map(|(_, document)| document)
    }

    pub fn profiles(&self) -> Result<Profiles> {
        self.last(OF_KUBERNETES).cloned().map_or(Ok(Profiles::default()), profile::parse).map_err(complaint)
    }
}
