//! Holds a Lease for the length of a pass. Every write to it carries the version that was read,
//! so it is never taken from, or released for, another holder.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use http::Method;
use serde_json::{Value, json};
use tokio::task::JoinHandle;
use tracing::{debug, warn};

use super::Stop;
use crate::client::{Api, Failure, Request, Url, clock};
use crate::model::lease::{LEASE, Lease};
use crate::model::{Handle, Time};
use crate::plan::WIDEST_CLOCK_TOLERANCE;

/// How long others wait for a pass that was killed, besides what they allow for its clock.
const DURATION_SECONDS: i64 = 15;
/// Writing stops this long after the last renewal, which leaves writes in flight time to end.
const VALIDITY: Duration = Duration::from_secs(10);
const RENEWAL_PERIOD: Duration = Duration::from_secs(2);
const RELEASE_TIMEOUT: Duration = Duration::from_secs(2);
const MOST_ATTEMPTS: u32 = 4;

pub enum Contest {
    Won(Held),
    /// And when it may be taken, unless it is renewed.
    HeldBy(String, Time),
}

pub struct Held {
    claim: Claim,
    renewing: JoinHandle<()>,
}

#[derive(Clone)]
struct Claim {
    api: Api,
    lease: Handle,
    identity: String,
    stop: Stop,
}

/// `may_write` has the last word before the first write.
pub async fn acquire(api: &Api, lease: &Handle, stop: &Stop, may_write: impl Fn() -> Result<()>) -> Result<Contest> {
    let host = std::env::var("HOSTNAME").unwrap_or_else(|_| "kubectl-sched".to_owned());
    let identity = format!("{host}_{}_{:08x}", std::process::id(), getrandom::u32().unwrap_or_default());
    // The lease belongs to whoever runs the pass, not to the identity that it acts as.
    let claim = Claim { api: api.as_self(), lease: lease.clone(), identity, stop: stop.clone() };
    let explain = |failure: Failure| api.explain(&failure, &format!("take {lease}"), None);
    for _ in 0..MOST_ATTEMPTS {
        let current = claim.read().await.map_err(explain)?;
        may_write()?;
        // The holder's clock may be behind the server's, and ours ahead of it.
        let skew = WIDEST_CLOCK_TOLERANCE + api.clock_skew();
        if let Some(lease) = &current
            && !["", &claim.identity].contains(&lease.spec.holder_identity.as_str())
            && let Some(end) = lease.expires(DURATION_SECONDS).map(|end| end.plus(skew))
            && end > clock()
        {
            return Ok(Contest::HeldBy(lease.spec.holder_identity.clone(), end.whole_seconds()));
        }
        let transitions = current.as_ref().map_or(0, |lease| lease.spec.lease_transitions.saturating_add(1));
        let spec = json!({"holderIdentity": claim.identity, "leaseDurationSeconds": DURATION_SECONDS,
            "acquireTime": micro_time(clock()), "leaseTransitions": transitions});
        match claim.extend(current.as_ref(), spec).await {
            Ok(()) => return Ok(Contest::Won(Held { renewing: tokio::spawn(claim.clone().keep_renewing()), claim })),
            Err(failure) if failure.code() == Some(409) => {}
            Err(failure) => return Err(explain(failure)),
        }
    }
    bail!("cannot take {lease}: it keeps changing")
}

impl Held {
    pub async fn release(self) {
        self.renewing.abort();
        self.renewing.await.ok();
        let claim = self.claim;
        claim.stop.lease_ends(None);
        let release = async {
            // A renewal that was cut short may still land between the read and the write.
            for _ in 0..MOST_ATTEMPTS {
                let Some(lease) = claim.read_own().await? else { break };
                match claim.write(Some(&lease), json!({"holderIdentity": null})).await {
                    Err(failure) if failure.code() == Some(409) => {}
                    other => return other,
                }
            }
            Ok(())
        };
        if !matches!(tokio::time::timeout(RELEASE_TIMEOUT, release).await, Ok(Ok(()))) {
            warn!("cannot release {}, so the next pass must wait for it to expire", claim.lease);
        }
    }
}

impl Claim {
    async fn read(&self) -> Result<Option<Lease>, Failure> {
        match self.api.call(&Request::get(Url::object(&self.lease))).await {
            Err(failure) if failure.code() == Some(404) => Ok(None),
            found => serde_json::from_value(found?).map(Some).map_err(|error| Failure::Invalid(error.to_string())),
        }
    }

    async fn read_own(&self) -> Result<Option<Lease>, Failure> {
        Ok(self.read().await?.filter(|lease| lease.spec.holder_identity == self.identity))
    }

    async fn write(&self, current: Option<&Lease>, spec: Value) -> Result<(), Failure> {
        let meta = self.lease.meta();
        let request = match current {
            Some(lease) => {
                let patch = json!({"metadata": {"resourceVersion": lease.metadata.resource_version()}, "spec": spec});
                Request::write(Method::PATCH, Url::object(&self.lease), &patch)
            }
            None => {
                let lease = json!({"apiVersion": LEASE.api_version(), "kind": LEASE.name, "metadata": {"name": meta.name}, "spec": spec});
                Request::write(Method::POST, Url::collection(&LEASE, &meta.namespace), &lease)
            }
        };
        self.api.call(&request).await.map(drop)
    }

    async fn extend(&self, current: Option<&Lease>, mut spec: Value) -> Result<(), Failure> {
        let started = Instant::now();
        spec["renewTime"] = micro_time(clock()).into();
        self.write(current, spec).await?;
        self.stop.lease_ends(Some(started + VALIDITY));
        Ok(())
    }

    async fn keep_renewing(self) {
        while self.stop.reason().is_none() {
            tokio::time::sleep(RENEWAL_PERIOD).await;
            let renew = async {
                match self.read_own().await? {
                    Some(lease) => self.extend(Some(&lease), json!({})).await?,
                    None => self
                        .stop
                        .trigger(format!("the pass lost its {}: another holder has it, or it was deleted", self.lease)),
                }
                Ok::<(), Failure>(())
            };
            if !matches!(tokio::time::timeout(VALIDITY / 2, renew).await, Ok(Ok(()))) {
                debug!("cannot renew {}", self.lease);
            }
        }
    }
}

/// The server insists on exactly six decimals here.
fn micro_time(time: Time) -> String {
    format!("{:.6}", time.timestamp())
}
