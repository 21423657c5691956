//! Runs kubectl and the plugin with the same kubeconfig, flags and environment.

use crate::support::run::{BINARY, command};
use crate::support::tools::tool;
use crate::support::*;

pub const THEIRS: &str = "get --raw /api/v1/pods";
pub const OURS: &str = "spread --by-owner -A --dry-run";

pub struct Both<'a> {
    scratch: &'a Scratch,
    flags: String,
    variables: Vec<(&'static str, String)>,
}

pub fn both(scratch: &Scratch, kubeconfig: impl ToString) -> Both<'_> {
    Both { scratch, flags: String::new(), variables: vec![("KUBECONFIG", scratch.write("config", kubeconfig))] }
}

pub fn kubeconfig(cluster: Value, user: Value) -> Value {
    json!({
        "apiVersion": "v1", "kind": "Config", "current-context": "test",
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": user}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
    })
}

impl Both<'_> {
    pub fn flags(self, flags: impl ToString) -> Self {
        Self { flags: flags.to_string(), ..self }
    }

    pub fn env(mut self, name: &'static str, value: impl ToString) -> Self {
        self.variables.push((name, value.to_string()));
        self
    }

    pub fn kubectl(&self) -> Ran {
        let mut kubectl = command(tool("kubectl"), &format!("{THEIRS} {}", self.flags));
        Ran::of(kubectl.env("HOME", self.scratch.path("")).envs(self.variables.clone()))
    }

    pub fn plugin(&self) -> Ran {
        Ran::of(command(BINARY, &format!("{OURS} {}", self.flags)).envs(self.variables.clone()))
    }

    #[track_caller]
    pub fn connect(&self) -> Ran {
        self.kubectl().ok();
        self.plugin().ok()
    }

    #[track_caller]
    pub fn fail(&self) -> Ran {
        self.kubectl().exits(1);
        self.plugin().exits(1)
    }
}
