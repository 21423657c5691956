//! What a pass wants to have read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Estimation, Listing, Probe, Query};
use crate::model::{Field, Glimpse, Handle, Kind, Text};

/// Which objects to keep, where no selector could say so to a server.
pub type Sieve = Arc<dyn Fn(&Glimpse) -> bool + Send + Sync>;

#[derive(Default)]
pub struct Reads {
    pub queries: Vec<Query>,
    /// By member and kind. They only save memory and time: the decisions must be the same if all is kept.
    pub sieves: BTreeMap<(Text, &'static Kind), Sieve>,
    /// Like sieves, for what shows only once an object is decoded.
    pub late_sieves: BTreeMap<&'static Kind, fn(&Handle) -> bool>,
    /// Field selectors for a server's lists. Like sieves, they must not change any decision.
    pub field_selectors: BTreeMap<&'static Kind, String>,
    /// Those that the rules need of the fields that their kinds keep only on request.
    pub fields: BTreeSet<Field>,
    pub server_version: bool,
    /// Each answers the query that is its [`Probe::read`].
    pub probes: Vec<Probe>,
    /// By the query that each answers.
    pub estimations: BTreeMap<Query, Estimation>,
}

impl Reads {
    pub fn keep_everything(&mut self) {
        self.sieves.clear();
        self.late_sieves.clear();
    }

    pub fn sift(&self, listing: &mut Listing) {
        if let Listing::Found(kind, objects) = listing
            && let Some(keeps) = self.late_sieves.get(kind)
        {
            Arc::make_mut(objects).retain(|object| keeps(&Handle { kind, object: object.clone() }));
        }
    }

    pub fn ask_estimator(&mut self, member: Text, estimation: Estimation) {
        let query = estimation.read(member);
        if self.estimations.insert(query, estimation).is_none() {
            self.queries.push(query);
        }
    }
}

impl From<Vec<Query>> for Reads {
    fn from(queries: Vec<Query>) -> Self {
        Self { queries, ..Self::default() }
    }
}
