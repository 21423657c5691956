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

/// What became of an action.
pub struct Written {
    pub result: ActionResult,
    /// The resource version that this very write gave the object, if a reply said so.
    pub version: Option<String>,
    pub in_doubt: bool,
}

impl From<ActionResult> for Written {
    fn from(result: ActionResult) -> Self {
        Self { result, version: None, in_doubt: false }
    }
}

/// What a look at an action's target shows.
#[derive(PartialEq)]
enum Target {
    /// Or another object has its name.
    Gone,
    Is(Value),
    Unknown,
}

impl Writer {
    /// `version` is what an earlier write to the same object returned.
    pub async fn apply(&self, action: &Action, version: Option<&str>) -> Written {
        let Some(access) = self.declared.find(Attempt::write(action)) else {
            return ActionResult::Failed(format!("bug: the pass did not declare that it may {}", action.describe()))
                .into();
        };
        let mut body = action.body();
        if let (Some(version), Change::Patch) = (version, action.change) {
            json_patch::merge(&mut body, &json!({"metadata": {"resourceVersion": version}}));
        }
        let secret = match action.secret.and_then(|pointer| body.pointer_mut(pointer)).map(fill_secret).transpose() {
            Ok(secret) => secret,
            Err(error) => return ActionResult::Failed(error.to_string()).into(),
        };
        // A precondition makes a repeat harmless. A create has none.
        let (failure, in_doubt) = match self.send(&self.request(action, &body), action.change != Change::Create).await {
            Ok(reply) => {
                let version = reply["metadata"]["resourceVersion"].as_str().map(str::to_owned);
                return Written { version, ..ActionResult::Applied.into() };
            }
            Err(Unsent::Stopped(reason)) => return ActionResult::NotTried(reason).into(),
            Err(Unsent::Failed { failure, doubtful }) => (failure, doubtful),
        };
        let may_have_landed = in_doubt && !self.server_dry_run && action.change != Change::Create;
        let is_eviction_conflict = action.change == Change::Evict && failure.code() == Some(409);
        let target = if may_have_landed || is_eviction_conflict { self.look_at(action).await } else { Target::Unknown };
        if may_have_landed && target.shows(action.change, &body) {
            // Without the object's version, which may be another writer's by now. A later write to it
            // then carries the version that was read, meets a conflict, and is decided afresh.
            return ActionResult::Applied.into();
        }
        let mut why = failure.to_string();
        // A rejection may quote what it was sent.
        if let Some(secret) = secret {
            why = why.replace(&secret, GENERATED);
        }
        let result = match (action.change, failure.code()) {
            (Change::Evict, _) if failure.is_denial() => ActionResult::Denied(why),
            (Change::Evict, _) if is_budget_refusal(&failure) => ActionResult::Refused(why),
            (Change::Evict, Some(404)) => ActionResult::Stale(why),
            (Change::Evict, Some(409)) if target == Target::Gone => ActionResult::Stale(why),
            (Change::Patch | Change::Delete, Some(404)) | (_, Some(409)) if !failure.is_denial() => {
                ActionResult::Conflict(why)
            }
            _ if in_doubt => ActionResult::Failed(format!("{why}; the write may or may not have been made")),
            _ if is_rejection(&failure) => ActionResult::Rejected(with_hint(why, &failure, access.hint)),
            _ => ActionResult::Failed(why),
        };
        Written { in_doubt, ..result.into() }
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
        if let Some(seconds) = action.grace_period_seconds {
            options["gracePeriodSeconds"] = json!(seconds);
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
            let refused = is_budget_refusal(&failure) || failure.is_denial();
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

    async fn look_at(&self, action: &Action) -> Target {
        let (kind, meta) = (action.target.kind, action.target.meta());
        let may_list = self.declared.find(Attempt::on_collection("list", kind, meta.namespace)).is_some();
        match self.stop.race(cluster::fetch(&self.api, kind, meta.namespace, &meta.name, may_list)).await {
            Ok(Ok(Some(object))) if meta.uid.is_empty() || object["metadata"]["uid"] == *meta.uid.text() => {
                Target::Is(object)
            }
            Ok(Ok(_)) => Target::Gone,
            Ok(Err(_)) | Err(_) => Target::Unknown,
        }
    }
}

impl Target {
    /// After a lost reply, the repeat conflicts with the write itself. Only the object can tell.
    fn shows(&self, change: Change, body: &Value) -> bool {
        match self {
            Self::Unknown => false,
            Self::Gone => change != Change::Patch,
            Self::Is(object) if change != Change::Patch => !object["metadata"]["deletionTimestamp"].is_null(),
            Self::Is(object) => {
                let mut patched = object.clone();
                json_patch::merge(&mut patched, body);
                let version = &object["metadata"]["resourceVersion"];
                json_patch::merge(&mut patched, &json!({"metadata": {"resourceVersion": version}}));
                patched == *object
            }
        }
    }
}

/// Whether the fault lies with this write, rather than with the credentials, the server or the way there.
fn is_rejection(failure: &Failure) -> bool {
    failure.is_from_a_webhook() || failure.code().is_some_and(|code| code < 500 && !matches!(code, 401 | 408 | 429))
}

fn with_hint(why: String, failure: &Failure, hint: Option<&str>) -> String {
    match (failure.code(), hint) {
        (Some(400 | 403 | 422), Some(hint)) => format!("{why}; {hint}"),
        _ => why,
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
