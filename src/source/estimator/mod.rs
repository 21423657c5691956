//! Asks the members' karmada-scheduler-estimators.

mod settings;
mod wire;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use tokio::sync::Mutex;
use tracing::debug;

pub use self::settings::EstimatorSettings;
use self::wire::{ROOM_PATH, Reply, RoomRequest, STUCK_PATH, StuckRequest};
use crate::client::grpc::{CallError, Grpc, Tls};
use crate::model::estimate::{ESTIMATE, Estimate};
use crate::model::{AnyObject, Meta, Text};
use crate::plan::{Estimation, Listing, Query};

#[derive(Default)]
pub struct EstimatorPool {
    settings: EstimatorSettings,
    tls: Option<Tls>,
    timeout: Option<Duration>,
    /// Or why it has failed, so that no further question waits for it.
    connections: Mutex<BTreeMap<Text, Result<Grpc, String>>>,
}

impl EstimatorPool {
    /// Blocks while it reads files.
    pub fn new(settings: &EstimatorSettings, timeout: Option<Duration>) -> Result<Self> {
        Ok(Self { settings: settings.clone(), tls: settings.tls()?, timeout, connections: Mutex::default() })
    }

    /// An error makes the member unavailable. A failure that concerns only one Deployment, or only the
    /// prediction, is part of the answer instead.
    pub async fn answer(&self, query: &Query, estimation: &Estimation) -> Result<Listing> {
        let metadata = Meta { name: query.name.unwrap_or_default().as_str().into(), ..Meta::default() };
        let estimate = match (self.ask(query.member, estimation).await, estimation) {
            (Ok(replicas), _) => Estimate { metadata, replicas, failure: None },
            (Err(CallError::Failed(why)), Estimation::Stuck { .. }) => bail!(why),
            (Err(error), _) => Estimate { metadata, replicas: 0, failure: Some(error.into_words()) },
        };
        Ok(Listing::Found(&ESTIMATE, [Arc::new(estimate) as AnyObject].into()))
    }

    pub async fn ask(&self, member: Text, estimation: &Estimation) -> Result<u32, CallError> {
        let address = self.settings.address_of(member).map_err(|error| CallError::Failed(error.to_string()))?;
        let connect = || Grpc::at(&address, self.tls.as_ref()).map_err(|error| format!("{address}: {error:#}"));
        let connection = self.connections.lock().await.entry(member).or_insert_with(connect).clone();
        let (grpc, started) = (connection.map_err(CallError::Failed)?, Instant::now());
        let answer = self.call(&grpc, member, estimation).await;
        debug!("asked {address} for {} in {} ms", estimation.read(member), started.elapsed().as_millis());

        let explained = |why: &str| format!("cannot ask its estimator at {address}: {why}");
        match answer {
            Ok(replicas) => u32::try_from(replicas)
                .map_err(|_| CallError::Failed(explained(&format!("it answered {replicas}, which is no count")))),
            Err(CallError::Declined(why)) => Err(CallError::Declined(explained(&why))),
            Err(CallError::Failed(why)) => {
                self.connections.lock().await.insert(member, Err(explained(&why)));
                Err(CallError::Failed(explained(&why)))
            }
        }
    }

    async fn call(&self, grpc: &Grpc, member: Text, estimation: &Estimation) -> Result<i32, CallError> {
        let call = async {
            let reply: Reply = match estimation {
                Estimation::Stuck { namespace, name, threshold } => {
                    grpc.call(STUCK_PATH, StuckRequest::new(member, *namespace, *name, *threshold)).await?
                }
                Estimation::Room(requirements) => {
                    grpc.call(ROOM_PATH, RoomRequest::new(member, requirements.as_deref())).await?
                }
            };
            Ok(reply.replicas)
        };
        let Some(limit) = self.timeout else { return call.await };
        let late = |_| CallError::Failed(format!("no answer within {limit:?} (--estimator-timeout)"));
        tokio::time::timeout(limit, call).await.map_err(late)?
    }
}
