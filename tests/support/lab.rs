//! A server that one test has to itself. Starting one takes seconds, so they are emptied and reused.

use std::ops::Deref;
use std::process::Command;
use std::sync::{Condvar, Mutex};

use serde_json::{Value, json};

use super::api::{Api, path_of};
use super::kinds;
use super::proxy::Proxy;
use super::run::{BINARY, Ran, Scratch, command};
use super::server::{ADMIN_TOKEN, Server};
use super::tools::tool;

const MOST_SERVERS: usize = 3;

/// The idle servers, and how many were started.
static POOL: Mutex<(Vec<Server>, usize)> = Mutex::new((Vec::new(), 0));
static RETURNED: Condvar = Condvar::new();

pub struct Lab {
    server: Option<Server>,
    pub proxy: Proxy,
    pub scratch: Scratch,
    /// The administrator, through the proxy.
    pub kubeconfig: String,
}

/// Holds a place in the pool while a server starts, and gives it up if that fails.
struct Starting;

impl Drop for Starting {
    fn drop(&mut self) {
        if std::thread::panicking() {
            POOL.lock().unwrap().1 -= 1;
            RETURNED.notify_one();
        }
    }
}

impl Lab {
    pub fn new() -> Self {
        let mut pool = RETURNED
            .wait_while(POOL.lock().unwrap(), |(idle, started)| idle.is_empty() && *started == MOST_SERVERS)
            .unwrap();
        let idle = pool.0.pop();
        pool.1 += usize::from(idle.is_none());
        drop(pool);
        let server = idle.unwrap_or_else(|| {
            let _place = Starting;
            Server::start()
        });
        let (proxy, scratch) = (Proxy::start(server.api.clone()), Scratch::new());
        let kubeconfig = scratch.write("kubeconfig", server.kubeconfig(&proxy.url, json!({"token": ADMIN_TOKEN})));
        let lab = Self { server: Some(server), proxy, scratch, kubeconfig };
        lab.empty();
        lab
    }

    pub fn server(&self) -> &Server {
        self.server.as_ref().unwrap()
    }

    /// Namespaces stay, because the server needs its own.
    pub fn empty(&self) {
        kinds::all()
            .filter(|kind| kind.name != "Namespace")
            .for_each(|kind| self.server().wipe(&kind.storage_prefix()));
        for prefix in [
            "mutatingadmissionpolic",
            "validatingadmissionpolic",
            "mutatingwebhookconf",
            "clusterrolebindings/kube-system:",
        ] {
            self.server().wipe(&format!("/registry/{prefix}"));
        }
        self.proxy.calm();
    }

    pub fn store(&self, objects: impl IntoIterator<Item = Value>) {
        self.server().store(objects);
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = command(BINARY, line);
        command.env("KUBECONFIG", &self.kubeconfig);
        command
    }

    pub fn sched(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    /// A kubeconfig that goes through the proxy with another token.
    pub fn kubeconfig_for(&self, token: &str) -> String {
        self.scratch.write("other-kubeconfig", self.server().kubeconfig(&self.proxy.url, json!({"token": token})))
    }

    /// The administrator, over TLS and past the proxy.
    pub fn direct_kubeconfig(&self) -> String {
        self.scratch.write("direct-kubeconfig", self.server().kubeconfig(&self.url, json!({"token": ADMIN_TOKEN})))
    }

    pub fn kubectl(&self, line: &str) -> Command {
        let mut kubectl = command(tool("kubectl"), line);
        kubectl.env("KUBECONFIG", self.direct_kubeconfig()).env("HOME", self.scratch.path(""));
        kubectl
    }

    pub fn apply(&self, yaml: &str) -> Ran {
        Ran::fed(&mut self.kubectl("apply --server-side --force-conflicts -f -"), yaml).ok()
    }

    pub fn token_of(&self, service_account: &str) -> String {
        let url = format!("{}/token", kinds::named("ServiceAccount").url(service_account));
        self.expect("POST", &url, &json!({"spec": {}}))["status"]["token"].as_str().unwrap().to_owned()
    }

    /// What passes change, without what differs between two equal runs.
    pub fn state(&self) -> Vec<String> {
        let kinds = [
            "Pod",
            "ResourceBinding",
            "ApplicationAwareResourceQuota",
            "AAQJobQueueConfig",
            "Shoot",
            "Problem",
            "ProblemEnvironment",
            "Worker",
        ];
        let describe = |mut object: Value| {
            if let Some(password) = object.pointer_mut("/status/password") {
                *password = json!(password.as_str().unwrap().len());
            }
            let meta = &object["metadata"];
            let name = meta["generateName"].as_str().map_or(path_of(&object), str::to_owned);
            // An eviction stamps the pod's conditions with the server's own time.
            let status = if meta["deletionTimestamp"].is_null() { object["status"].clone() } else { json!("going") };
            format!("{name} {} {status}", object["spec"])
        };
        let mut state: Vec<String> = kinds.iter().flat_map(|kind| self.list(kind)).map(describe).collect();
        state.sort();
        state
    }
}

impl Deref for Lab {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.server().api
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        POOL.lock().unwrap().0.extend(self.server.take());
        RETURNED.notify_one();
    }
}
