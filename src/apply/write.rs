//! Sends one action, retries it where that is safe, and says what became of it.

use anyhow::{Result, anyhow};
use http::Method;
use serde_json::{Value, json};

use super::Stop;
use super::stop::GRACE;
use super::throttle::Throttle;
use crate::client::{Api, Failure, METADATA_ONLY, Request, Retries, Status, Url};
use crate::plan::{Action, ActionResult, Attempt, Change, Declaration, GENERATED};
use crate::source::cluster;

pub const FIELD_MANAGER: &str = "kubectl-sched";
const SECRET_LENGTH: usize = 24;
const SECRET_ALPHABET: &[u8; 62] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

pub struct Writer {
    pub api: Api,
    pub declared: Declaration,
    pub server_dry_run: bool,
    pub stop: Stop,
    pub throttle: Throttle,
}

/// A write that did not go through.
pub enum Unsent {
    Stopped(String),
    /// `doubtful` when some attempt may have been made all the same.
    Failed {
        failure: Failure,
        doubtful: bool,
    },
}

impl Writer {
    /// `version` is what an earlier write to the same object returned. Returns the next one too.
    pub async fn apply(&self, action: &Action, version: Option<&str>) -> (ActionResult, Option<String>) {
        let Some(access) = self.declared.find(Attempt::write(action)) else {
            return (
                ActionResult::Failed(format!("bug: the pass did not declare that it may {}", action.describe())),
                None,
            );
        };
        let mut body = action.body();
        if let (Some(version), Change::Patch) = (version, action.change) {
            json_patch::merge(&mut body, &json!({"metadata": {"resourceVersion": version}}));
        }
        let secret = match action.secret.and_then(|pointer| body.pointer_mut(pointer)).map(fill_secret).transpose() {
            Ok(secret) => secret,
            Err(error) => return (ActionResult::Failed(error.to_string()), None),
        };
        let version_of = |object: &Value| object["metadata"]["resourceVersion"].as_str().map(str::to_owned);
        // A precondition makes a repeat harmless. A create has none.
        let (failure, doubtful) = match self.send(&self.request(action, &body), action.change != Change::Create).await {
            Ok(written) => return (ActionResult::Applied, version_of(&written)),
            Err(Unsent::Stopped(reason)) => return (ActionResult::NotTried(reason), None),
            Err(Unsent::Failed { failure, doubtful }) => (failure, doubtful),
        };
        if doubtful && let Some(object) = self.took_effect(action, &body).await {
            return (ActionResult::Applied, version_of(&object));
        }
        let mut why = failure.to_string();
        // A rejection may quote what it was sent.
        if let Some(secret) = secret {
            why = why.replace(&secret, GENERATED);
        }
        (judge(action.change, &failure, doubtful, why, access.hint), None)
    }

    fn request(&self, action: &Action, body: &Value) -> Request {
        let (target, meta) = (&action.target, action.target.meta());
        let dry_run = |url: Url| url.param("dryRun", if self.server_dry_run { "All" } else { "" });
        let managed = |url: Url| dry_run(url.param("fieldManager", FIELD_MANAGER));
        // The server ignores `dryRun` in the query of a DELETE that has a body.
        let mut options = json!({"apiVersion": "v1", "kind": "DeleteOptions", "preconditions": body});
        if self.server_dry_run {
            options["dryRun"] = json!(["All"]);
        }
        match action.change {
            Change::Patch => {
                let url = Url::object(target).segment(action.subresource.unwrap_or_default());
                Request::write(Method::PATCH, managed(url), body).accepting(METADATA_ONLY)
            }
            Change::Create => {
                Request::write(Method::POST, managed(Url::collection(target.kind, &meta.namespace)), body)
                    .accepting(METADATA_ONLY)
            }
            Change::Delete => Request::write(Method::DELETE, dry_run(Url::object(target)), &options),
            Change::Evict => {
                let metadata = json!({"name": meta.name, "namespace": meta.namespace});
                let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": metadata, "deleteOptions": options});
                Request::write(Method::POST, dry_run(Url::object(target).segment("eviction")), &eviction)
            }
        }
    }

    pub async fn send(&self, request: &Request, repeatable: bool) -> Result<Value, Unsent> {
        let (mut retries, mut doubtful, mut last) = (Retries::new(), false, None);
        loop {
            let turn = self.stop.race(self.throttle.turn()).await;
            if let Some(reason) = self.stop.reason() {
                return Err(last.map_or_else(
                    || Unsent::Stopped(reason.to_owned()),
                    |failure| Unsent::Failed { failure, doubtful },
                ));
            }
            let abandoned = || Err(Failure::Broken(format!("there was none {GRACE:?} after the pass was stopped")));
            let failure = match self.stop.finish(self.api.call_once(request)).await.unwrap_or_else(abandoned) {
                Ok(written) => {
                    self.throttle.succeeded();
                    return Ok(written);
                }
                Err(failure) => failure,
            };
            drop(turn);
            let refused = is_budget_refusal(&failure);
            doubtful |= failure.leaves_outcome_unknown() && !refused;
            let may_repeat = !refused && (repeatable || !doubtful);
            let Some(pause) = may_repeat.then(|| retries.pause_after(&failure)).flatten() else {
                return Err(Unsent::Failed { failure, doubtful });
            };
            if failure.code() == Some(429) {
                self.throttle.overloaded(pause);
            }
            last = Some(failure);
            // A stop is noticed at the top of the loop.
            self.stop.race(tokio::time::sleep(pause)).await.ok();
        }
    }

    /// After a lost reply, the repeat conflicts with the write itself. Only the object can tell;
    /// it is returned if it shows the write.
    async fn took_effect(&self, action: &Action, body: &Value) -> Option<Value> {
        if action.change == Change::Create || self.server_dry_run {
            return None;
        }
        let (kind, meta) = (action.target.kind, action.target.meta());
        let may_list = self.declared.find(Attempt::on_collection("list", kind, meta.namespace)).is_some();
        let found =
            self.stop.race(cluster::fetch(&self.api, kind, meta.namespace, &meta.name, may_list)).await.ok()?.ok()?;
        let same = found.filter(|object| meta.uid.is_empty() || object["metadata"]["uid"] == *meta.uid);
        if action.change != Change::Patch {
            let is_going = same.is_none_or(|object| !object["metadata"]["deletionTimestamp"].is_null());
            return is_going.then_some(Value::Null);
        }
        let object = same?;
        let mut patched = object.clone();
        json_patch::merge(&mut patched, body);
        json_patch::merge(
            &mut patched,
            &json!({"metadata": {"resourceVersion": object["metadata"]["resourceVersion"]}}),
        );
        (patched == object).then_some(object)
    }
}

fn judge(change: Change, failure: &Failure, doubtful: bool, why: String, hint: Option<&str>) -> ActionResult {
    match (change, failure.code(), hint) {
        (Change::Evict, ..) if is_budget_refusal(failure) => ActionResult::Refused(why),
        (Change::Evict, Some(404 | 409), _) => ActionResult::Stale(why),
        (Change::Patch | Change::Delete, Some(404), _) | (_, Some(409), _) => ActionResult::Conflict(why),
        _ if doubtful => ActionResult::Unknown(format!("{why}; the write may or may not have been made")),
        (_, Some(400 | 403 | 422), Some(hint)) => ActionResult::Failed(format!("{why}; {hint}")),
        _ => ActionResult::Failed(why),
    }
}

fn is_budget_refusal(failure: &Failure) -> bool {
    let Failure::Status(Status { code, message, details, .. }) = failure else { return false };
    match code {
        429 => details["causes"].as_array().into_iter().flatten().any(|cause| cause["reason"] == "DisruptionBudget"),
        500 => message.contains("more than one PodDisruptionBudget"),
        403 => details["kind"] == "poddisruptionbudget",
        _ => false,
    }
}

fn fill_secret(placeholder: &mut Value) -> Result<String> {
    let mut secret = String::new();
    while secret.len() < SECRET_LENGTH {
        let mut bytes = [0; SECRET_LENGTH];
        getrandom::fill(&mut bytes).map_err(|error| anyhow!("the system's random generator failed: {error}"))?;
        // Six bits at a time, dropping the two spare values, keeps every character equally likely.
        secret.extend(
            bytes.iter().filter_map(|byte| SECRET_ALPHABET.get(usize::from(byte & 63))).map(|c| char::from(*c)),
        );
    }
    secret.truncate(SECRET_LENGTH);
    *placeholder = secret.as_str().into();
    Ok(secret)
}
