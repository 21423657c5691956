//! Unary gRPC calls, to servers that never see the kubeconfig's credentials.

use anyhow::Result;
use http::uri::PathAndQuery;
use hyper_openssl::client::legacy::HttpsConnector;
use hyper_util::client::legacy::connect::HttpConnector;
use prost::Message;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, ConnectError, Request, Status};
use tonic_prost::ProstCodec;

use super::tls::{Protocol, Tls};
use super::{USER_AGENT, causes, transport};

const LONGEST_COMPLAINT: usize = 200;

/// Makes connections with TLS.
#[derive(Clone)]
pub struct Secure(HttpsConnector<HttpConnector>);

impl Secure {
    pub fn new(tls: &Tls) -> Result<Self> {
        tls.over(transport::tcp(), Protocol::Http2).map(Self)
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
    pub fn at(address: &str, tls: Option<&Secure>) -> Result<Self> {
        let scheme = if tls.is_some() { "https" } else { "http" };
        let endpoint = Endpoint::from_shared(format!("{scheme}://{address}"))?.user_agent(USER_AGENT)?;
        Ok(Self(match tls {
            Some(Secure(connector)) => endpoint.connect_with_connector_lazy(connector.clone()),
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
