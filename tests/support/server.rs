//! A real etcd and kube-apiserver on loopback, which end with this process however it ends.

use std::collections::BTreeSet;
use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use serde_json::{Value, json};

use super::api::{Api, With, eventually, objects_in, path_of};
use super::kinds;
use super::tools::tool;

pub const ADMIN_TOKEN: &str = "token-of-the-administrator";
/// A user with no permissions but those that a test grants.
pub const GUEST_TOKEN: &str = "token-of-the-guest";

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// A program that runs until this value is dropped or the process ends.
pub struct Daemon(Child);

impl Daemon {
    /// A shell ends the program when its standard input closes, which needs no destructor to run.
    /// The program's output goes to a log in `folder`.
    pub fn start(program: &Path, args: &[String], folder: &Path) -> Self {
        let log = fs::File::create(folder.join(program.file_name().unwrap()).with_extension("log")).unwrap();
        Self::shell(r#""$@" & child=$!; read _; kill -9 $child; wait"#, |shell| {
            shell.arg(program).args(args).stderr(log)
        })
    }

    fn shell(script: &str, complete: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("trap '' INT TERM; {script}"), "sh"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        Self(complete(&mut shell).spawn().unwrap())
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.0.wait().ok();
    }
}

pub struct Server {
    pub api: Api,
    pub folder: PathBuf,
    etcd: Api,
    _daemons: [Daemon; 3],
}

impl Server {
    pub fn start() -> Self {
        let folder = tempfile::Builder::new().prefix("kubectl-sched-").tempdir().unwrap().keep();
        let cleaner = Daemon::shell(r#"read _; sleep 1; rm -rf "$1""#, |shell| shell.arg(&folder));
        let file = |name: &str, content: &str| {
            fs::write(folder.join(name), content).unwrap();
            folder.join(name).display().to_string()
        };
        let key = rcgen::KeyPair::generate().unwrap();
        let (signing_key, public_key) =
            (file("signing.key", &key.serialize_pem()), file("signing.pub", &key.public_key_pem()));
        let mut authority = rcgen::CertificateParams::default();
        authority.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        let clients = file("clients.crt", &authority.self_signed(&key).unwrap().pem());
        file("clients.key", &key.serialize_pem());
        let tokens = file("tokens.csv", &format!("{ADMIN_TOKEN},admin,1,system:masters\n{GUEST_TOKEN},guest,2\n"));
        let (etcd_program, server_program) = (tool("etcd"), tool("kube-apiserver"));
        let [client, peer] = [free_port(), free_port()].map(|port| format!("http://127.0.0.1:{port}"));
        let (port, dir) = (free_port(), folder.display());
        let words = |text: String| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();

        let etcd_args = words(format!(
            "--data-dir={dir}/etcd --unsafe-no-fsync --quota-backend-bytes=8000000000 --max-request-bytes=20000000
             --listen-client-urls={client} --advertise-client-urls={client}
             --listen-peer-urls={peer} --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}"
        ));
        let server_args = words(format!(
            "--etcd-servers={client} --cert-dir={dir} --secure-port={port} --bind-address=127.0.0.1 --advertise-address=127.0.0.1
             --endpoint-reconciler-type=none --service-cluster-ip-range=127.100.0.0/24
             --authorization-mode=RBAC --token-auth-file={tokens} --client-ca-file={clients} --service-account-issuer=https://127.0.0.1
             --service-account-key-file={public_key} --service-account-signing-key-file={signing_key}
             --disable-admission-plugins=ServiceAccount,TaintNodesByCondition --enable-admission-plugins=OwnerReferencesPermissionEnforcement
             --feature-gates=MutatingAdmissionPolicy=true --runtime-config=admissionregistration.k8s.io/v1beta1=true"
        ));
        let daemons = [
            Daemon::start(&server_program, &server_args, &folder),
            Daemon::start(&etcd_program, &etcd_args, &folder),
            cleaner,
        ];
        let api = Api::new(format!("https://127.0.0.1:{port}"), ADMIN_TOKEN);
        eventually("kube-apiserver", || {
            let log = fs::read_to_string(folder.join("kube-apiserver.log")).unwrap_or_default();
            assert!(
                !log.contains("command failed") && !log.starts_with("Error"),
                "kube-apiserver did not start:\n{log}"
            );
            api.call("GET", "/readyz", &Value::Null).0 == 200
        });
        let server = Self { api, etcd: Api::new(client, ""), folder, _daemons: daemons };
        server.define_kinds();
        server
    }

    fn define_kinds(&self) {
        let shipped = objects_in(include_str!("../../manifests/gate-standalone/crds.yaml"));
        for definition in kinds::STAND_INS.iter().map(kinds::Kind::definition).chain(shipped) {
            self.api.expect("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &definition);
        }
        for kind in kinds::all() {
            eventually(kind.plural, || self.api.find(kind.name, "").is_some());
        }
    }

    /// A kubeconfig for `url` whose one context is called `test`.
    pub fn kubeconfig(&self, url: &str, user: Value) -> Value {
        json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": {"server": url, "certificate-authority": self.folder.join("apiserver.crt")}}],
            "users": [{"name": "test", "user": user}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        })
    }

    /// Writes objects straight into etcd, with their namespaces. Unlike the API, that keeps their
    /// UIDs, ages and status, and takes seconds for a large cluster.
    pub fn store(&self, objects: impl IntoIterator<Item = Value>) {
        let (mut puts, mut namespaces, mut named) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        let mut put = |object: Value, is_last: bool| {
            if !object.is_null() {
                let (kind, path) = (kinds::named(object["kind"].as_str().unwrap()), path_of(&object));
                let metadata = json!({"uid": format!("uid-{}", path.replace('/', "-")), "creationTimestamp": "2025-01-01T00:00:00Z"});
                let object = json!({"apiVersion": kind.api_version, "metadata": metadata}).with(object);
                puts.push(json!({"requestPut": {"key": BASE64.encode(kind.storage_prefix() + &path), "value": BASE64.encode(object.to_string())}}));
            }
            if is_last || puts.len() == 128 {
                self.etcd.expect("POST", "/v3/kv/txn", &json!({"success": std::mem::take(&mut puts)}));
            }
        };
        for object in objects {
            namespaces.extend(object["metadata"]["namespace"].as_str().map(str::to_owned));
            named.extend((object["kind"] == "Namespace").then(|| path_of(&object)));
            put(object, false);
        }
        for name in namespaces.difference(&named) {
            put(json!({"kind": "Namespace", "metadata": {"name": name}, "status": {"phase": "Active"}}), false);
        }
        put(Value::Null, true);
        self.advance_revision();
    }

    /// Removes every object under a prefix of etcd's keys, finalizers or not.
    pub fn wipe(&self, prefix: &str) {
        let range = json!({"key": BASE64.encode(prefix), "range_end": BASE64.encode(format!("{prefix}\u{7f}"))});
        self.etcd.expect("POST", "/v3/kv/deleterange", &range);
        self.advance_revision();
    }

    /// The server's cache takes itself to be at a revision once it has seen the first change of it, and a bulk write
    /// has many. With a later revision, a list waits for them all.
    fn advance_revision(&self) {
        self.etcd.expect("POST", "/v3/kv/put", &json!({"key": BASE64.encode("/tests/revision")}));
    }
}
