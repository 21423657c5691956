//! Finds the server and the identity as kubectl does: the kubeconfig or the pod's account, with the flags over them.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context as _, Result};
use http::Uri;
use kube::Config;
use kube::config::{AuthInfo, Cluster};
use secrecy::SecretString;

use super::api::{Route, Settings};
use super::credentials::Credentials;
use super::kubeconfig::{Context, Kubeconfig, Section, UserEntry, trust_in};
use super::tls::{Tls, Trust};
use super::{Api, Identity, http_url, proxy};
use crate::error::hinted;
use crate::model::words::some_of;

const POD_AUTHORITY: &str = "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt";

/// The connection flags.
#[derive(Clone, Default)]
pub struct Connection {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub overrides: Overrides,
    pub impersonate: Option<Identity>,
    pub request_timeout: Option<Duration>,
    pub chunk_size: Option<u32>,
    pub disable_compression: bool,
}

/// The flags that replace a part of the context.
#[derive(Clone, Default)]
pub struct Overrides {
    pub cluster: Option<String>,
    pub user: Option<String>,
    pub server: Option<String>,
    pub certificate_authority: Option<String>,
    pub tls_server_name: Option<String>,
    pub skips_verifying: bool,
    pub token: Option<SecretString>,
    pub client_certificate: Option<String>,
    pub client_key: Option<String>,
}

/// What a context stands for.
#[derive(Default)]
struct Chosen {
    context: Option<String>,
    cluster: Cluster,
    user: AuthInfo,
    entry: Option<UserEntry>,
    namespace: Option<String>,
}

impl Connection {
    /// Another cluster of the kubeconfig, which gets neither this one's address nor its identity.
    pub fn in_context(&self, context: &str) -> Self {
        Self { context: Some(context.to_owned()), overrides: Overrides::default(), impersonate: None, ..self.clone() }
    }

    pub fn names(&self, section: Section) -> Result<Vec<String>> {
        Ok(Kubeconfig::find(self.kubeconfig.as_deref())?.unwrap_or_default().names(section))
    }

    pub async fn connect(&self) -> Result<Api> {
        let mut chosen = self.choose()?;
        self.overrides.apply_to_cluster(&mut chosen.cluster);
        let Chosen { context, cluster, mut user, entry, namespace } = chosen;
        let server = cluster.server.as_deref().unwrap_or_default();
        let mut config = Config::new(server_url(server)?);
        // Credentials travel in the clear only to an address that was given with them, and with `http://`.
        let is_plain = config.cluster_url.scheme_str() == Some("http");
        if is_plain && self.overrides.server.is_some() {
            user = impersonation_in(user);
        }
        self.overrides.apply_to_user(&mut user);
        if !server.contains("://") {
            user = impersonation_in(user);
        }
        if self.impersonate.is_some() {
            (user.impersonate, user.impersonate_uid) = (None, None);
            (user.impersonate_groups, user.impersonate_user_extra) = (None, None);
        }
        if let Some(plugin) = user.exec.as_mut().filter(|plugin| plugin.provide_cluster_info) {
            plugin.cluster = Some((&cluster).try_into()?);
        }
        config.proxy_url = match &cluster.proxy_url {
            Some(url) => Some(proxy::parse(url).context("cannot use the kubeconfig's proxy-url")?),
            None => proxy::from_environment(&config.cluster_url),
        };
        config.default_namespace = namespace.unwrap_or(config.default_namespace);
        config.disable_compression = self.disable_compression || cluster.disable_compression == Some(true);
        let trust = trust_of(&cluster).context("cannot use the certificate authority")?;
        let tls = Tls { trust, certificate: None, server_name: cluster.tls_server_name };
        let Self { impersonate, request_timeout, chunk_size, .. } = self.clone();
        let route = Route { config, tls, credentials: Credentials { user, entry }, context };
        Api::new(route, Settings { impersonate, request_timeout, chunk_size }).await
    }

    fn choose(&self) -> Result<Chosen> {
        match Kubeconfig::find(self.kubeconfig.as_deref())? {
            Some(kubeconfig) => self.choose_in(&kubeconfig),
            None if self.overrides.server.is_some() => self.choose_in(&Kubeconfig::default()),
            None if self.names_no_entry() && env::var_os("KUBERNETES_SERVICE_HOST").is_some() => {
                let own = Config::incluster().context("cannot use the pod's service account")?;
                let (server, certificate_authority) = (Some(own.cluster_url.to_string()), Some(POD_AUTHORITY.into()));
                let cluster = Cluster { server, certificate_authority, ..Cluster::default() };
                Ok(Chosen { cluster, user: own.auth_info, namespace: Some(own.default_namespace), ..Chosen::default() })
            }
            None => {
                let hint = "set KUBECONFIG, pass --kubeconfig or --server, or read objects from files with -f";
                Err(hinted("found no kubeconfig, and this is not a pod in a cluster", hint))
            }
        }
    }

    fn names_no_entry(&self) -> bool {
        [&self.context, &self.overrides.cluster, &self.overrides.user].iter().all(|name| name.is_none())
    }

    fn choose_in(&self, kubeconfig: &Kubeconfig) -> Result<Chosen> {
        let lacks = |what: String, section: Section| {
            let hint = match kubeconfig.names(section) {
                names if names.is_empty() => format!("it has no {} at all; check --kubeconfig", section.plural()),
                names => format!("pass --{} with one of: {}", section.singular(), some_of(names, 10)),
            };
            hinted(format!("the kubeconfig has no {what}"), hint)
        };
        let missing = |section: Section, name: &str| lacks(format!("{} {name:?}", section.singular()), section);
        let flags = &self.overrides;
        let context_name = self.context.clone().or_else(|| kubeconfig.current_context());
        let context = match &context_name {
            Some(name) => kubeconfig.context(name)?.ok_or_else(|| missing(Section::Contexts, name))?,
            None if flags.server.is_some() || flags.cluster.is_some() => Context::default(),
            None => return Err(lacks("current context".to_owned(), Section::Contexts)),
        };
        let name = flags.cluster.clone().or(context.cluster).unwrap_or_default();
        let cluster = match kubeconfig.cluster(&name)? {
            Some(cluster) => cluster,
            None if flags.server.is_some() && flags.cluster.is_none() => Cluster::default(),
            None => return Err(missing(Section::Clusters, &name)),
        };
        let name = flags.user.clone().or(context.user).unwrap_or_default();
        let (user, entry) = match kubeconfig.user(&name)? {
            None if flags.user.is_some() => return Err(missing(Section::Users, &name)),
            found => found.unzip(),
        };
        // The context's name would mislead where a flag leads to another cluster.
        let context_name = context_name.filter(|_| flags.server.is_none() && flags.cluster.is_none());
        Ok(Chosen {
            context: context_name,
            cluster,
            user: user.unwrap_or_default(),
            entry,
            namespace: context.namespace,
        })
    }
}

impl Overrides {
    fn apply_to_cluster(&self, cluster: &mut Cluster) {
        if self.skips_verifying || self.certificate_authority.is_some() {
            cluster.insecure_skip_tls_verify = Some(self.skips_verifying);
            (cluster.certificate_authority, cluster.certificate_authority_data) =
                (self.certificate_authority.clone(), None);
        }
        // The kubeconfig's name for its server says nothing of another one.
        if self.server.is_some() || self.tls_server_name.is_some() {
            cluster.tls_server_name.clone_from(&self.tls_server_name);
        }
        cluster.server = self.server.clone().or(cluster.server.take());
    }

    fn apply_to_user(&self, user: &mut AuthInfo) {
        if self.token.is_some() {
            (user.token, user.token_file, user.username) = (self.token.clone(), None, None);
        }
        if self.client_certificate.is_some() {
            (user.client_certificate, user.client_certificate_data) = (self.client_certificate.clone(), None);
        }
        if self.client_key.is_some() {
            (user.client_key, user.client_key_data) = (self.client_key.clone(), None);
        }
    }
}

fn impersonation_in(user: AuthInfo) -> AuthInfo {
    let AuthInfo { impersonate, impersonate_uid, impersonate_groups, impersonate_user_extra, .. } = user;
    AuthInfo { impersonate, impersonate_uid, impersonate_groups, impersonate_user_extra, ..AuthInfo::default() }
}

/// Without a scheme it is plain HTTP, as for kubectl.
fn server_url(server: &str) -> Result<Uri> {
    let url = if server.contains("://") { server.trim().to_owned() } else { format!("http://{}", server.trim()) };
    http_url(&url).ok_or_else(|| {
        let problem = if server.is_empty() { "the cluster has no server" } else { "the server's address is not a URL" };
        hinted(problem, "write it as https://HOST:PORT, in --server or in the kubeconfig")
    })
}

fn trust_of(cluster: &Cluster) -> Result<Trust> {
    if cluster.insecure_skip_tls_verify == Some(true) {
        return Ok(Trust::Anyone);
    }
    trust_in(cluster.certificate_authority_data.as_deref(), cluster.certificate_authority.as_deref())
}

/// What a pod has of its service account.
pub struct ServiceAccount {
    pub token: String,
    pub trust: Trust,
}

impl ServiceAccount {
    /// `None` outside a pod, and in one that mounts no token.
    pub fn mounted() -> Option<Self> {
        let token = fs::read_to_string(Config::incluster().ok()?.auth_info.token_file?).ok()?;
        Some(Self { token, trust: Trust::in_pem(&fs::read(POD_AUTHORITY).ok()?).ok()? })
    }
}
