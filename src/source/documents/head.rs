//! What tells objects apart before their kind's own type reads them.

use anyhow::{Result, anyhow, ensure};

use crate::model::slim;
use crate::plan::API_VERSION;

slim! {
    pub struct Head {
        api_version: Option<String>,
        kind: Option<String>,
        /// In a snapshot: the member cluster that the object was read from.
        member as "kubectl-sched/member": Option<String>,
    }
}

impl Head {
    pub fn of(json: &str) -> Result<Self> {
        ensure!(json.starts_with('{'), "it is not an object");
        serde_json::from_str(json).map_err(|_| anyhow!("apiVersion and kind must each be one string"))
    }

    pub fn is_list(&self) -> bool {
        self.kind.as_ref().is_some_and(|kind| kind.ends_with("List"))
    }

    /// An item of a typed list takes what it lacks from the list.
    pub fn within(mut self, list: &Self) -> Self {
        if let Some(kind) =
            list.kind.as_deref().and_then(|kind| kind.strip_suffix("List")).filter(|kind| !kind.is_empty())
        {
            self.kind.get_or_insert_with(|| kind.to_owned());
            self.api_version = self.api_version.or_else(|| list.api_version.clone());
        }
        self
    }

    pub fn check_format(&self) -> Result<()> {
        let api_version = self.api_version.as_deref().unwrap_or_default();
        ensure!(
            api_version == API_VERSION || !api_version.starts_with("kubectl-sched/"),
            "its format version {api_version} is newer than this kubectl-sched, which reads {API_VERSION}; upgrade to open it"
        );
        Ok(())
    }
}
