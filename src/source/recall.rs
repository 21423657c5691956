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
        let query = Query {
            kind: if query.kind == self.pods && query.kind.depth < self.pods.depth { self.pods } else { query.kind },
            ..*query
        };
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::model::node::NODE;
    use crate::model::workload::{DEPLOYMENT, TEMPLATE};

    /// The depth at which the server was asked, if it was.
    fn asked(recall: &Recall, kind: &'static Kind, reads: &Reads) -> Option<Depth> {
        let mut depth = None;
        let read = async |query: &Query| {
            depth = Some(query.kind.depth);
            anyhow::Ok(Listing::of(query.kind, []))
        };
        futures::executor::block_on(recall.answer(&Query::all(kind), reads, read)).unwrap();
        depth
    }

    #[test]
    fn a_list_is_used_again_only_if_it_holds_all_that_is_wanted() {
        let (recall, all) = (Recall::new(&[Access::list(&POD), Access::list(POD.detailed())]), Reads::default());
        let (mut sieved, mut selected, mut digested) = (Reads::default(), Reads::default(), Reads::default());
        sieved.sieves.insert((Default::default(), &POD), Arc::new(|_| false));
        selected.field_selectors.insert(&POD, "status.phase=Pending".to_owned());
        digested.fields.insert(DEPLOYMENT.field(TEMPLATE));
        let (plain, detailed) = (Some(Depth::Plain), Some(Depth::Detailed));
        for (step, (kind, reads, expected)) in [
            (POD.kind(), &sieved, plain),
            (POD.kind(), &selected, plain),
            (POD.kind(), &all, detailed),
            (POD.detailed(), &all, None),
            (NODE.kind(), &all, plain),
            (NODE.detailed(), &all, detailed),
            (NODE.kind(), &all, None),
            (DEPLOYMENT.kind(), &all, plain),
            (DEPLOYMENT.kind(), &digested, plain),
        ]
        .into_iter()
        .enumerate()
        {
            assert_eq!(asked(&recall, kind, reads), expected, "{step}");
        }
    }
}
