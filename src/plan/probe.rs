//! A read that Prometheus answers.

use super::{Access, Query, Reach};
use crate::model::config_map::without_logins;
use crate::model::usage::MEASUREMENT;
use crate::model::words::short_digest;
use crate::model::{Bare, Kind, Text, Typed};

/// No query asks for one, so that none is ever in a snapshot.
static SECRET: Typed<Bare> = Typed::new("", "v1", "Secret", "secrets");

/// An instant query. It has no `Debug`, since its URL may hold a login.
#[derive(Clone)]
pub struct Probe {
    pub url: String,
    pub query: String,
    /// `None` for the token of the pod's service account, if this is a pod.
    pub token: Option<SecretKey>,
}

#[derive(Clone, Copy)]
pub struct SecretKey {
    pub namespace: Text,
    pub name: Text,
    pub key: &'static str,
}

impl Probe {
    /// The read of its `Measurement`, whose name stands for the server and the query.
    pub fn read(&self) -> Query {
        let name = short_digest(format!("{}\n{}", without_logins(&self.url), self.query), 8);
        Query::one(&MEASUREMENT, Text::default(), format!("prometheus-{name}").into())
    }

    /// What any probe needs. It is no matter for RBAC.
    pub fn access() -> Access {
        Access::new(&MEASUREMENT, &["get"]).beyond_roles()
    }
}

impl SecretKey {
    pub const KIND: &'static Kind = SECRET.kind();

    pub fn access(&self) -> Access {
        Access::new(Self::KIND, &["get"]).reach(Reach::Namespace(self.namespace)).named(&self.name)
    }
}
