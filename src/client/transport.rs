//! Puts a client together. kube's own builder has no way to say how certificates are checked.

use std::time::Duration;

use anyhow::Result;
use http::Uri;
use hyper::rt::{Read, Write};
use hyper_timeout::TimeoutConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connection, HttpConnector};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::client::{Body, ConfigExt};
use kube::{Client, Config};
use tower::{BoxError, Service, ServiceBuilder};
use tower_http::decompression::DecompressionLayer;

use super::USER_AGENT;
use super::tls::{Protocol, Tls, Trust};
use super::url::Login;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const WRITE_TIMEOUT: Duration = Duration::from_secs(295);

pub fn tcp() -> HttpConnector {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp
}

/// Of `config`, this takes the URL, the proxy, the credentials that travel as headers, and compression. It never retries.
pub fn client(config: &Config, tls: &Tls) -> Result<Client> {
    let is_https = |url: &Uri| url.scheme_str() == Some("https");
    // Loading the system's authorities takes longer than a small pass.
    let unused = Tls { trust: Trust::Only(Vec::new()), ..Tls::default() };
    let tls =
        if is_https(&config.cluster_url) || config.proxy_url.as_ref().is_some_and(is_https) { tls } else { &unused };
    let Some(proxy) = &config.proxy_url else { return client_over(tcp(), config, tls) };
    let login = Login::of(proxy);
    if proxy.scheme_str().is_some_and(|scheme| scheme.starts_with("socks5")) {
        let mut socks = SocksV5::new(proxy.clone(), tcp());
        if let Some(Login { user, password }) = login {
            socks = socks.with_auth(user, password);
        }
        return client_over(socks, config, tls);
    }
    let mut tunnel = Tunnel::new(proxy.clone(), tls.over(tcp(), Protocol::Http1)?);
    if let Some(login) = login {
        tunnel = tunnel.with_auth(login.header().try_into()?);
    }
    client_over(tunnel, config, tls)
}

fn client_over<C>(plain: C, config: &Config, tls: &Tls) -> Result<Client>
where
    C: Service<Uri> + Clone + Send + Sync + 'static,
    C::Response: Connection + Read + Write + Send + Unpin + 'static,
    C::Future: Send + 'static,
    C::Error: Into<BoxError>,
{
    let mut connector = TimeoutConnector::new(tls.over(plain, Protocol::Http1)?);
    connector.set_connect_timeout(Some(CONNECT_TIMEOUT));
    connector.set_write_timeout(Some(WRITE_TIMEOUT));
    let http = hyper_util::client::legacy::Builder::new(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .build::<_, Body>(connector);
    let mut config = config.clone();
    config.headers.push((http::header::USER_AGENT, http::HeaderValue::from_static(USER_AGENT)));
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .layer(DecompressionLayer::new().gzip(!config.disable_compression))
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(http);
    Ok(Client::new(service, config.default_namespace))
}
