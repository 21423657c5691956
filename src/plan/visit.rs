//! What `check` finds of a member cluster.

use serde::Serialize;

use crate::model::Text;

/// The way to a member.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Route {
    File,
    Context,
    Estimator,
    Proxy,
}

impl From<Route> for &str {
    fn from(route: Route) -> Self {
        match route {
            Route::File => "file",
            Route::Context => "context",
            Route::Estimator => "estimator",
            Route::Proxy => "proxy",
        }
    }
}

#[derive(Serialize)]
pub struct Visit {
    pub name: Text,
    pub route: Route,
    pub reachable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}
