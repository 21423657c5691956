//! Records Events. Losing one is only ever a warning.

use std::collections::{BTreeSet, HashSet};

use futures::{StreamExt, stream};
use http::Method;
use serde_json::json;
use tracing::{debug, warn};

use super::write::{FIELD_MANAGER, Unsent, Writer};
use crate::client::{METADATA_ONLY, Request, Url};
use crate::model::event::EVENT;
use crate::model::{Text, Time};
use crate::plan::{Attempt, Decision, Event, Query};
use crate::source::list::{self, Encoding};

const LONGEST_MESSAGE: usize = 1024;
const LONGEST_NAME_PREFIX: usize = 230;
const MOST_ANNOUNCEMENTS: usize = 100;

pub async fn record(writer: &Writer, event: &Event, now: Time) {
    let name = &event.about.meta().name;
    let prefix = name[..name.floor_char_boundary(LONGEST_NAME_PREFIX)].trim_end_matches(['.', '-']);
    let name = format!("{prefix}.{:016x}", getrandom::u64().unwrap_or_else(|_| now.micros() as u64));
    if let Err(why) = create(writer, event, &name, now).await {
        // Without the object's name, so that a missing permission is reported once.
        warn!("cannot record a {} event: {why}", event.reason);
    }
}

async fn create(writer: &Writer, event: &Event, name: &str, now: Time) -> Result<(), String> {
    let meta = event.about.meta();
    let namespace = if meta.namespace.is_empty() { "default" } else { &meta.namespace };
    if writer.declared.find(Attempt::on_collection("create", &EVENT, namespace.into())).is_none() {
        return Err(format!("the pass may not create events in namespace {namespace}"));
    }
    let mut involved = json!(event.about);
    // `kubectl describe` finds an object's events by its UID.
    involved["uid"] = json!(meta.uid);
    let mut body = json!({
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"name": name, "namespace": namespace},
        "involvedObject": involved,
        "type": if event.warning { "Warning" } else { "Normal" },
        "reason": event.reason,
        "action": event.action,
        "message": event.message[..event.message.floor_char_boundary(LONGEST_MESSAGE)],
        "source": {"component": FIELD_MANAGER},
        "reportingComponent": FIELD_MANAGER,
        "firstTimestamp": now.whole_seconds(),
        "lastTimestamp": now.whole_seconds(),
        "count": 1,
    });
    if let Some((key, value)) = &event.label {
        body["metadata"]["labels"] = json!({*key: value});
    }
    let request = Request::write(Method::POST, Url::collection(&EVENT, namespace), &body).accepting(METADATA_ONLY);
    match writer.send(&request, false).await {
        Ok(_) => Ok(()),
        Err(Unsent::Stopped(why)) => Err(why),
        Err(Unsent::Failed { failure, .. }) => Err(failure.to_string()),
    }
}

/// Gives each subject that waits for `reason` one event, named after its UID so that no later
/// pass repeats it.
pub async fn announce(
    writer: &Writer,
    pass: &str,
    reason: &'static str,
    waiting: &[&Decision],
    now: Time,
    concurrency: usize,
) {
    let namespaces: BTreeSet<Text> = waiting.iter().map(|decision| decision.subject.meta().namespace).collect();
    let mut announced = HashSet::new();
    for query in Query::all(&EVENT).across(&namespaces) {
        if writer.declared.find(Attempt::read(&query)).is_none() {
            return warn!("no {reason} events: the pass may not list {query}");
        }
        let url = Url::collection(&EVENT, &query.namespace.unwrap_or_default())
            .param("fieldSelector", &format!("reason={reason}"));
        match writer.stop.race(list::read(&writer.api, &EVENT, &url, Encoding::Metadata, None)).await {
            Ok(Ok(events)) => announced.extend(events.iter().map(|event| event.meta().name.to_string())),
            Ok(Err(failure)) => return debug!("no {reason} events: cannot list {query}: {failure}"),
            Err(_) => return,
        }
    }
    let named = waiting.iter().map(|decision| (format!("{pass}-{}", decision.subject.meta().uid.text()), *decision));
    let new = named.filter(|(name, _)| !announced.contains(name)).take(MOST_ANNOUNCEMENTS);
    let send = async |(name, decision): (String, &Decision)| {
        let event = Event::warning(&decision.subject, reason, decision.message.as_ref());
        if let Err(why) = create(writer, &event, &name, now).await {
            debug!("cannot record the event {name}: {why}");
        }
    };
    stream::iter(new).for_each_concurrent(concurrency, send).await;
}
