//! For `check`: reads what a pass's [`Setup`] asks for, as far as it may.

use futures::future::join_all;
use tracing::{debug, warn};

use crate::client::Api;
use crate::plan::{Listing, Query, Reads, Review, Scope, Setup, Snapshot};
use crate::source::cluster;

pub async fn review(setup: &dyn Setup, api: &Api, scope: &Scope) -> Review {
    let answer = async |query: Query| {
        let answered = cluster::answer(api, &query, &Reads::default()).await;
        (query, answered.inspect_err(|failure| debug!("cannot list {query}: {failure}")).unwrap_or(Listing::Forbidden))
    };
    let mut snapshot = Snapshot::default();
    snapshot.extend(join_all(setup.queries(scope).into_iter().map(answer)).await);
    let review = setup.review(&snapshot, scope);
    review.warnings.iter().for_each(|warning| warn!("{warning}"));
    review
}
