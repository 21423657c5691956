//! Requests to a server other than Kubernetes', which never sees the kubeconfig's credentials.

use anyhow::{Result, anyhow};
use http::request::Builder;
use http::{Response, Uri, header};
use kube::client::Body;
use kube::{Client, Config};

use super::tls::{Tls, Trust};
use super::url::{Login, address_of};
use super::{causes, proxy, transport};

pub struct Outside {
    client: Client,
    /// The value of the `Authorization` header.
    credentials: Option<String>,
}

impl Outside {
    /// A login in the URL is sent as basic authentication.
    pub fn at(url: &Uri, trust: Trust) -> Result<Self> {
        let mut config = Config::new(address_of(url).parse()?);
        config.proxy_url = proxy::from_environment(&config.cluster_url);
        let client = transport::client(&config, &Tls { trust, ..Tls::default() })?;
        Ok(Self { client, credentials: Login::of(url).map(|login| login.header()) })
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

    pub async fn send(&self, mut request: Builder, body: String) -> Result<Response<Body>> {
        if let Some(credentials) = &self.credentials {
            request = request.header(header::AUTHORIZATION, credentials);
        }
        self.client.send(request.body(body.into_bytes().into())?).await.map_err(|error| anyhow!(causes(&error)))
    }
}
