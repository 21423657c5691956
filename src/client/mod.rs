//! Talking to an API server: configuration, credentials, single requests and retries.

mod api;
mod connection;
mod credentials;
pub mod envelope;
mod failure;
pub mod grpc;
mod kubeconfig;
mod oidc;
mod outside;
mod proxy;
mod retry;
pub mod tls;
mod transport;
mod url;

pub use api::{Api, Destination, Identity, JSON, METADATA_ONLY, Reply, Request};
pub use connection::{Connection, Overrides, ServiceAccount};
pub use failure::{Failure, Status, causes};
pub use kubeconfig::{Section, holds_pem};
pub use oidc::finish_refreshing;
pub use outside::Outside;
pub use retry::Retries;
pub use url::{Url, http_url};

use crate::model::Time;

pub fn clock() -> Time {
    k8s_openapi::jiff::Timestamp::now().into()
}

pub const USER_AGENT: &str = concat!("kubectl-sched/", env!("CARGO_PKG_VERSION"));
