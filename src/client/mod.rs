//! Talking to an API server: configuration, credentials, single requests and retries.

mod api;
mod credentials;
pub mod envelope;
mod failure;
pub mod grpc;
mod kubeconfig;
mod outside;
mod retry;
mod url;

pub use api::{Api, Identity, JSON, METADATA_ONLY, Request, causes};
pub use failure::{Failure, Status};
pub use kubeconfig::{Connection, environment_proxy};
pub use outside::{Outside, ServiceAccount};
pub use retry::Retries;
pub use url::{Url, http_url};

use crate::model::Time;

pub fn clock() -> Time {
    k8s_openapi::jiff::Timestamp::now().into()
}

pub const USER_AGENT: &str = concat!("kubectl-sched/", env!("CARGO_PKG_VERSION"));
