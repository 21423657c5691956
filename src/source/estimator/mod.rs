//! Asks the members' karmada-scheduler-estimators.

mod settings;
mod wire;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use tokio::sync::Mutex;
use tokio::time::timeout;
use tracing::debug;

pub use self::settings::EstimatorSettings;
use self::wire::{ROOM_PATH, Reply, RoomRequest, STUCK_PATH, StuckRequest};
use crate::client::grpc::{CallError, Fault, Grpc, Secure};
use crate::model::estimate::{ESTIMATE, Estimate};
use crate::model::{AnyObject, Meta, Text};
use crate::plan::{Estimation, Listing, Query};

#[derive(Default)]
pub struct EstimatorPool {
    settings: EstimatorSettings,
    tls: Option<Secure>,
    timeout: Option<Duration>,
    connections: Mutex<BTreeMap<Text, Grpc>>,
    /// Why an estimator could not be reached. A count is still tried, but no question for room waits for it again.
    outages: Mutex<BTreeMap<Text, String>>,
}

impl EstimatorPool {
    /// Blocks while it reads files.
    pub fn new(settings: &EstimatorSettings, timeout: Option<Duration>) -> Result<Self> {
        Ok(Self { settings: settings.clone(), tls: settings.tls()?, timeout, ..Self::default() })
    }

    /// An error makes the member unavailable. A failure that concerns only one Deployment, or only the
    /// prediction, is part of the answer instead.
    pub async fn answer(&self, query: &Query, estimation: &Estimation) -> Result<Listing> {
        let metadata = Meta::named(Text::default(), query.name.unwrap_or_default());
        let estimate = match (self.ask(query.member, estimation).await, estimation) {
            (Ok(replicas), _) => Estimate { metadata, replicas, failure: None },
            (Err(error), Estimation::Stuck { .. }) if error.fault != Fault::Declined => bail!(error.words),
            (Err(error), _) => Estimate { metadata, replicas: 0, failure: Some(error.words) },
        };
        Ok(Listing::of(&ESTIMATE, [Arc::new(estimate) as AnyObject]))
    }

    pub async fn ask(&self, member: Text, estimation: &Estimation) -> Result<u32, CallError> {
        if let (Estimation::Room(_), Some(outage)) = (estimation, self.outages.lock().await.get(&member)) {
            return Err(unreachable(outage));
        }
        let (address, started) = (self.settings.address_of(member).map_err(unreachable)?, Instant::now());
        let call = self.call(&address, member, estimation);
        let answer = match self.timeout {
            Some(limit) => {
                timeout(limit, call).await.unwrap_or_else(|_| Err(unreachable(format!("no answer within {limit:?}"))))
            }
            None => call.await,
        };
        debug!("asked {address} for {} in {} ms", estimation.read(member), started.elapsed().as_millis());

        let Err(CallError { fault, words }) = answer else { return answer };
        let mut words = format!("cannot ask its estimator at {address}: {words}");
        if fault == Fault::BrokenOff {
            words += &format!("; {}", self.settings.likely_cause_of_hanging_up());
        }
        if matches!(fault, Fault::Unreachable | Fault::BrokenOff) {
            self.outages.lock().await.insert(member, words.clone());
        }
        Err(CallError { fault, words })
    }

    async fn call(&self, address: &str, member: Text, estimation: &Estimation) -> Result<u32, CallError> {
        let grpc = match self.connections.lock().await.entry(member) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(Grpc::at(address, self.tls.as_ref()).map_err(unreachable)?).clone(),
        };
        let Reply { replicas } = match estimation {
            Estimation::Stuck { namespace, name, threshold } => {
                grpc.call(STUCK_PATH, StuckRequest::new(member, *namespace, *name, *threshold)).await?
            }
            Estimation::Room(requirements) => {
                grpc.call(ROOM_PATH, RoomRequest::new(member, requirements.as_deref())).await?
            }
        };
        let negative =
            |_| CallError { fault: Fault::BadAnswer, words: format!("it answered {replicas}, which is no count") };
        replicas.try_into().map_err(negative)
    }
}

fn unreachable(why: impl ToString) -> CallError {
    CallError { fault: Fault::Unreachable, words: why.to_string() }
}
