//! The two requests that refresh a token. No message quotes an answer, which may hold one.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use http::request::Builder;
use http::{Request, StatusCode, Uri, header};
use http_body_util::{BodyExt, Limited};
use serde_json::Value;

use super::Settings;
use crate::client::kubeconfig::trust_in;
use crate::client::tls::Trust;
use crate::client::url::{Login, address_of};
use crate::client::{Outside, http_url};

const TIMEOUT: Duration = Duration::from_secs(30);
const LARGEST_ANSWER: usize = 1 << 20;
/// OAuth's own words for a refusal.
const REFUSALS: [&str; 5] =
    ["invalid_request", "invalid_client", "invalid_grant", "unauthorized_client", "unsupported_grant_type"];

pub struct Provider {
    trust: Trust,
    token_endpoint: Uri,
    client_id: String,
    client_secret: String,
}

pub struct Tokens {
    pub id_token: Option<String>,
    pub refresh_token: Option<String>,
}

impl Provider {
    pub async fn discover(settings: &Settings) -> Result<Self> {
        let setting = |name: &str| settings.get(name).map(String::as_str);
        let required = |name: &str| setting(name).with_context(|| format!("the kubeconfig has no {name}"));
        let trust = trust_in(setting("idp-certificate-authority-data"), setting("idp-certificate-authority"));
        let trust = trust.context("cannot use the provider's certificate authority")?;
        let client_id = required("client-id")?.to_owned();
        let url = format!("{}/.well-known/openid-configuration", required("idp-issuer-url")?.trim_end_matches('/'));
        let url = http_url(&url).context("idp-issuer-url is not a URL")?;
        let (status, answer) = ask(&url, &trust, Request::builder(), String::new()).await?;
        ensure!(status.is_success(), "the provider answered {status} when asked for its configuration");
        let endpoint = answer["token_endpoint"].as_str().and_then(http_url);
        let token_endpoint = endpoint.context("the provider's configuration names no token_endpoint")?;
        Ok(Self { trust, token_endpoint, client_id, client_secret: setting("client-secret").unwrap_or("").to_owned() })
    }

    /// Providers want the client's name in a header or in the form, and do not say which. kubectl too tries both.
    pub async fn refresh(&self, refresh_token: &str) -> Result<Tokens> {
        let post =
            || Request::builder().method("POST").header(header::CONTENT_TYPE, "application/x-www-form-urlencoded");
        let form = |more: &[(&str, &str)]| {
            let grant = [("grant_type", "refresh_token"), ("refresh_token", refresh_token)];
            let pairs = grant.iter().chain(more).filter(|(_, value)| !value.is_empty());
            form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
        };
        let client = [("client_id", self.client_id.as_str()), ("client_secret", self.client_secret.as_str())];
        let [user, password] = client.map(|(_, text)| form_urlencoded::byte_serialize(text.as_bytes()).collect());
        let with_login = post().header(header::AUTHORIZATION, Login { user, password }.header());
        let (status, answer) = match ask(&self.token_endpoint, &self.trust, with_login, form(&[])).await? {
            (status, _) if !status.is_success() => {
                ask(&self.token_endpoint, &self.trust, post(), form(&client)).await?
            }
            granted => granted,
        };
        if !status.is_success() {
            let refusal = REFUSALS.iter().find(|word| answer["error"] == **word).map(|word| format!(" ({word})"));
            bail!("the provider answered {status}{}", refusal.unwrap_or_default());
        }
        let token = |name: &str| answer[name].as_str().filter(|token| !token.is_empty()).map(str::to_owned);
        Ok(Tokens { id_token: token("id_token"), refresh_token: token("refresh_token") })
    }
}

async fn ask(url: &Uri, trust: &Trust, request: Builder, body: String) -> Result<(StatusCode, Value)> {
    let request = request.uri(url.path_and_query().map_or("/", |path| path.as_str()));
    let exchange = async {
        let (head, body) = Outside::at(url, trust.clone())?.send(request, body).await?.into_parts();
        let body = Limited::new(body, LARGEST_ANSWER).collect().await.map_err(|error| anyhow!(error))?;
        Ok((head.status, serde_json::from_slice(&body.to_bytes()).unwrap_or_default()))
    };
    let answer =
        tokio::time::timeout(TIMEOUT, exchange).await.unwrap_or_else(|_| bail!("no answer within {TIMEOUT:?}"));
    answer.with_context(|| format!("cannot ask {}", address_of(url)))
}
