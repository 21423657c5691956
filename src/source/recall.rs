//! The large lists that one pass has read, for the next of the passes that `explain` runs.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::protobuf;
use crate::model::Kind;
use crate::model::detail::Depth;
use crate::model::pod::POD;
use crate::plan::{Access, Listing, Query, Reads};

pub struct Recall {
    /// The deepest that any of the passes needs, so that one read serves them all.
    pods: &'static Kind,
    answers: Mutex<BTreeMap<Query, (Depth, Listing)>>,
}

impl Recall {
    pub fn new(declared: &[Access]) -> Self {
        let depths = declared.iter().filter(|access| access.kind == POD.kind()).map(|access| access.kind.depth);
        Self { pods: POD.at_least(depths.max().unwrap_or(Depth::Plain)), answers: Mutex::default() }
    }

    /// `read` asks the server.
    pub async fn answer<E>(
        &self,
        query: &Query,
        reads: &Reads,
        read: impl AsyncFnOnce(&Query) -> Result<Listing, E>,
    ) -> Result<Listing, E> {
        if !is_same_for_any_pass(query, reads) {
            return read(query).await;
        }
        let query = Query { kind: if query.kind == self.pods { self.pods } else { query.kind }, ..*query };
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let known = answers().get(&query).filter(|(depth, _)| *depth >= query.kind.depth).cloned();
        if let Some((_, listing)) = known {
            return Ok(listing);
        }
        let listing = read(&query).await?;
        answers().insert(query, (query.kind.depth, listing.clone()));
        Ok(listing)
    }
}

/// What comes as protobuf has no field that is kept only on request.
fn is_same_for_any_pass(query: &Query, reads: &Reads) -> bool {
    protobuf::decoder_for(query.kind, &reads.fields).is_some()
        && !reads.sieves.contains_key(&(query.member, query.kind))
        && !reads.field_selectors.contains_key(query.kind)
}
