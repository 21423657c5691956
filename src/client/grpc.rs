//! Unary gRPC calls, to servers that never see the kubeconfig's credentials.

use anyhow::{Context, Result, anyhow};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::Uri;
use http::uri::PathAndQuery;
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use kube::Config;
use kube::client::ConfigExt;
use prost::Message;
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, ConnectError, Request, Status};
use tonic_prost::ProstCodec;

use super::{USER_AGENT, causes};

const LONGEST_COMPLAINT: usize = 200;

/// In PEM. It has no `Debug`, since it holds a key.
pub struct Identity {
    pub certificate: String,
    pub key: String,
}

/// Whom to trust, and who to be.
#[derive(Clone)]
pub struct Tls(HttpsConnector<HttpConnector>);

/// The certificates in a PEM text, of which there must be some.
pub fn certificates_in(pem: &str) -> Result<Vec<Vec<u8>>> {
    let found: Result<Vec<Vec<u8>>, _> =
        CertificateDer::pem_slice_iter(pem.as_bytes()).map(|it| it.map(|der| der.to_vec())).collect();
    found.ok().filter(|found| !found.is_empty()).context("it holds no certificate in PEM")
}

impl Tls {
    /// Without `authorities`, any server is trusted.
    pub fn new(authorities: Option<Vec<Vec<u8>>>, identity: Option<Identity>) -> Result<Self> {
        // kube sets TLS up, so that the same certificates work here as in a kubeconfig.
        let mut config = Config::new(Uri::default());
        config.accept_invalid_certs = authorities.is_none();
        config.root_cert = Some(authorities.unwrap_or_default());
        // The errors of the PEM parser quote what it read, which may be the key.
        let mut rustls = config.rustls_client_config().map_err(|_| anyhow!("an authority's certificate is damaged"))?;
        if let Some(Identity { certificate, key }) = identity {
            config.auth_info.client_certificate_data = Some(BASE64_STANDARD.encode(certificate));
            config.auth_info.client_key_data = Some(BASE64_STANDARD.encode(key).into());
            let unusable = |_| anyhow!("the client's two files must hold an X.509 v3 certificate and its key, in PEM");
            rustls = config.rustls_client_config().map_err(unusable)?;
        }
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        Ok(Self(HttpsConnectorBuilder::new().with_tls_config(rustls).https_only().enable_http2().wrap_connector(tcp)))
    }
}

pub struct CallError {
    pub fault: Fault,
    pub words: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// No connection, or no answer in time.
    Unreachable,
    /// The connection was made, and then ended.
    BrokenOff,
    /// The server's handler found fault with this one request.
    Declined,
    /// Any other status, or a reply that makes no sense.
    BadAnswer,
}

impl From<Status> for CallError {
    fn from(status: Status) -> Self {
        let said = String::from_iter(status.message().chars().take(LONGEST_COMPLAINT));
        let is_connecting = anyhow::Chain::new(&status).any(|cause| cause.is::<ConnectError>());
        // Only a status that was made on this side has a source.
        let (fault, words) = match (std::error::Error::source(&status), status.code()) {
            (Some(source), _) if is_connecting => (Fault::Unreachable, causes(source)),
            (Some(source), _) => (Fault::BrokenOff, causes(source)),
            (None, Code::Unknown | Code::NotFound) => (Fault::Declined, format!("it answered: {said}")),
            (None, code) => (Fault::BadAnswer, format!("it answered {code:?}: {said}")),
        };
        Self { fault, words }
    }
}

/// Connects on the first call, and then sends all calls over that connection.
#[derive(Clone)]
pub struct Grpc(Channel);

impl Grpc {
    /// `address` is `HOST:PORT`.
    pub fn at(address: &str, tls: Option<&Tls>) -> Result<Self> {
        let scheme = if tls.is_some() { "https" } else { "http" };
        let endpoint = Endpoint::from_shared(format!("{scheme}://{address}"))?.user_agent(USER_AGENT)?;
        Ok(Self(match tls {
            Some(Tls(connector)) => endpoint.connect_with_connector_lazy(connector.clone()),
            None => endpoint.connect_lazy(),
        }))
    }

    pub async fn call<Reply: Message + Default + 'static>(
        &self,
        path: &'static str,
        request: impl Message + 'static,
    ) -> Result<Reply, CallError> {
        let mut client = tonic::client::Grpc::new(self.0.clone());
        client.ready().await.map_err(|error| Status::from_error(error.into()))?;
        let reply = client.unary(Request::new(request), PathAndQuery::from_static(path), ProstCodec::default()).await?;
        Ok(reply.into_inner())
    }
}
