//! Finds the server and the identity as kubectl does, where kube's own defaults differ.

use std::env;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use http::Uri;
use hyper_util::client::proxy::matcher::Matcher;
use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};

use super::api::Settings;
use super::{Api, Identity, USER_AGENT};
use crate::error::hinted;
use crate::model::words::some_of;

/// The connection flags.
#[derive(Clone, Debug, Default)]
pub struct Connection {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub impersonate: Option<Identity>,
    pub request_timeout: Option<Duration>,
    pub chunk_size: Option<u32>,
    pub disable_compression: bool,
}

impl Connection {
    /// The merged kubeconfig; `None` when no file exists.
    pub fn kubeconfig(&self) -> Result<Option<Kubeconfig>> {
        let paths: Vec<PathBuf> = match (&self.kubeconfig, env::var_os("KUBECONFIG").filter(|list| !list.is_empty())) {
            (Some(path), _) => vec![path.clone()],
            (None, Some(list)) => env::split_paths(&list).filter(|path| path.exists()).collect(),
            (None, None) => {
                env::home_dir().map(|home| home.join(".kube/config")).into_iter().filter(|path| path.exists()).collect()
            }
        };
        let mut merged: Option<Kubeconfig> = None;
        for path in paths {
            let mut next = Kubeconfig::read_from(&path)
                .map_err(without_content)
                .with_context(|| format!("cannot read the kubeconfig {}", path.display()))?;
            // kubectl writes `current-context: ""`, which must not hide a later file's.
            next.current_context.take_if(|name| name.is_empty());
            merged = Some(merged.unwrap_or_default().merge(next)?);
        }
        Ok(merged)
    }

    pub fn context_names(&self) -> Result<Vec<String>> {
        let contexts = self.kubeconfig()?.unwrap_or_default().contexts;
        Ok(contexts.into_iter().map(|context| context.name).collect())
    }

    pub async fn connect(&self) -> Result<Api> {
        let mut config = match self.kubeconfig()? {
            Some(kubeconfig) => self.config_from(kubeconfig).await?,
            None if self.context.is_none() && env::var_os("KUBERNETES_SERVICE_HOST").is_some() => {
                let mut config = Config::incluster().context("cannot use the pod's service account")?;
                config.proxy_url = environment_proxy(&config.cluster_url)?;
                config
            }
            None => {
                let hint = "set KUBECONFIG, pass --kubeconfig, or read objects from files with -f";
                return Err(hinted("found no kubeconfig, and this is not a pod in a cluster", hint));
            }
        };
        // The executor decides what may be repeated; kube would retry a refused eviction for minutes.
        config.default_retry = false;
        config.disable_compression |= self.disable_compression;
        config.headers.push((http::header::USER_AGENT, http::HeaderValue::from_static(USER_AGENT)));
        if self.impersonate.is_some() {
            let auth = &mut config.auth_info;
            (auth.impersonate, auth.impersonate_uid) = (None, None);
            (auth.impersonate_groups, auth.impersonate_user_extra) = (None, None);
        }
        let Self { impersonate, request_timeout, chunk_size, .. } = self.clone();
        Api::new(config, Settings { impersonate, request_timeout, chunk_size }).await
    }

    async fn config_from(&self, kubeconfig: Kubeconfig) -> Result<Config> {
        let choices =
            || format!("pass --context with one of: {}", some_of(kubeconfig.contexts.iter().map(|c| &c.name), 10));
        let Some(name) = self.context.as_ref().or(kubeconfig.current_context.as_ref()) else {
            return Err(hinted("the kubeconfig has no current context", choices()));
        };
        let Some(context) = kubeconfig.contexts.iter().find(|c| c.name == *name).and_then(|c| c.context.as_ref())
        else {
            return Err(hinted(format!("the kubeconfig has no context {name:?}"), choices()));
        };
        let cluster = kubeconfig.clusters.iter().find(|cluster| cluster.name == context.cluster);
        let own_proxy =
            cluster.and_then(|named| named.cluster.as_ref()?.proxy_url.clone()).filter(|url| !url.is_empty());
        let options = KubeConfigOptions { context: Some(name.clone()), ..KubeConfigOptions::default() };
        let unusable = format!("cannot use the context {name:?}");
        let mut config =
            Config::from_custom_kubeconfig(kubeconfig, &options).await.map_err(without_content).context(unusable)?;
        config.proxy_url = match own_proxy {
            Some(url) => Some(url.parse().context("the kubeconfig's proxy-url is not a URL")?),
            None => environment_proxy(&config.cluster_url)?,
        };
        if config.default_namespace.is_empty() {
            "default".clone_into(&mut config.default_namespace);
        }
        Ok(config)
    }
}

/// A YAML error quotes the lines around it, and those may hold tokens.
fn without_content(error: KubeconfigError) -> anyhow::Error {
    match error {
        KubeconfigError::Parse(cause) => match cause.location() {
            Some(place) => anyhow!("it is not a valid kubeconfig at line {}, column {}", place.line(), place.column()),
            None => anyhow!("it is not a valid kubeconfig"),
        },
        KubeconfigError::ReadConfig(cause, _) => cause.into(),
        other => anyhow!("{other}"),
    }
}

/// As in Go: the variable for the URL's scheme, unless `NO_PROXY` names the host or it is loopback.
pub fn environment_proxy(url: &Uri) -> Result<Option<Uri>> {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_loopback = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
    let variable = |name: &str| {
        [name.to_owned(), name.to_lowercase()].iter().find_map(|name| env::var(name).ok().filter(|v| !v.is_empty()))
    };
    let name = if url.scheme_str() == Some("http") { "HTTP_PROXY" } else { "HTTPS_PROXY" };
    if is_loopback {
        return Ok(None);
    }
    let Some(proxy) = variable(name) else { return Ok(None) };
    let proxy = if proxy.contains("://") { proxy } else { format!("http://{proxy}") };
    let matcher = Matcher::builder().all(proxy.as_str()).no(variable("NO_PROXY").unwrap_or_default()).build();
    matcher.intercept(url).map(|_| proxy.parse().with_context(|| format!("{name} is not a URL"))).transpose()
}
