//! Requests to a server other than Kubernetes', which never sees the kubeconfig's credentials.

use anyhow::{Result, anyhow};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::request::Builder;
use http::{Response, Uri, header};
use kube::client::Body;
use kube::{Client, Config};
use percent_encoding::percent_decode_str;

use super::{USER_AGENT, causes, environment_proxy};

pub struct Outside {
    client: Client,
    /// The value of the `Authorization` header.
    credentials: Option<String>,
}

/// What a pod has of its service account.
pub struct ServiceAccount {
    pub token: String,
    pub authorities: Option<Vec<Vec<u8>>>,
}

impl ServiceAccount {
    /// `None` outside a pod, and in one that mounts no token.
    pub fn mounted() -> Option<Self> {
        let config = Config::incluster().ok()?;
        let token = std::fs::read_to_string(config.auth_info.token_file?).ok()?;
        Some(Self { token, authorities: config.root_cert })
    }
}

impl Outside {
    /// A login in the URL is sent as basic authentication. Without `authorities`, the system's are trusted.
    pub fn at(url: &Uri, authorities: Option<Vec<Vec<u8>>>) -> Result<Self> {
        let authority = url.authority().map_or("", |authority| authority.as_str());
        let (login, host) = authority.rsplit_once('@').map_or((None, authority), |(login, host)| (Some(login), host));
        // kube's client is a plain HTTP client once it has no cluster credentials.
        let mut config = Config::new(format!("{}://{host}", url.scheme_str().unwrap_or("http")).parse()?);
        config.default_retry = false;
        config.proxy_url = environment_proxy(&config.cluster_url)?;
        // An image without CA certificates can still speak plain HTTP.
        config.root_cert = if url.scheme_str() == Some("http") { Some(Vec::new()) } else { authorities };
        let basic =
            |login: &str| format!("Basic {}", BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(login))));
        Ok(Self { client: Client::try_from(config).map_err(brief)?, credentials: login.map(basic) })
    }

    /// A login in the URL wins over it.
    pub fn or_bearing(self, token: Option<&str>) -> Self {
        Self { credentials: self.credentials.or(token.map(|token| format!("Bearer {token}"))), ..self }
    }

    /// A server's words without the credentials, which it may quote.
    pub fn censor(&self, text: &str) -> String {
        match self.credentials.as_ref().and_then(|credentials| credentials.split_once(' ')) {
            Some((_, secret)) if !secret.is_empty() => text.replace(secret, "<hidden>"),
            _ => text.to_owned(),
        }
    }

    pub async fn send(&self, request: Builder, body: String) -> Result<Response<Body>> {
        let mut request = request.header(header::USER_AGENT, USER_AGENT);
        if let Some(credentials) = &self.credentials {
            request = request.header(header::AUTHORIZATION, credentials);
        }
        self.client.send(request.body(body.into_bytes().into())?).await.map_err(brief)
    }
}

fn brief(error: kube::Error) -> anyhow::Error {
    anyhow!(causes(&error))
}
