//! Messages that many kinds share. Field numbers are those of Kubernetes' `generated.proto` files.
//!
//! Strings are read as slices of the reply, because most are looked up and never copied.

use anyhow::Result;
use bytes::Bytes;
use prost::Message;

use crate::model::quantity::{Quantities, Quantity};
use crate::model::selector::{LabelSelector, Requirement};
use crate::model::{Glimpse, GlimpsedOwner, Kind, Labels, List, Meta, Owner, Shareable, Text, Time, WrittenMeta};

pub fn str(bytes: &Bytes) -> Result<&str> {
    Ok(std::str::from_utf8(bytes)?)
}

pub fn text(bytes: &Bytes) -> Result<Text> {
    str(bytes).map(Text::from)
}

pub fn list<W, T: Shareable>(items: &[W], slim: impl Fn(&W) -> Result<T>) -> Result<List<T>> {
    // Most lists are empty, and collecting nothing is not free.
    if items.is_empty() {
        return Ok(List::default());
    }
    items.iter().map(slim).collect()
}

pub fn each<W, T>(items: &[W], slim: impl Fn(&W) -> Result<T>) -> Result<Vec<T>> {
    items.iter().map(slim).collect()
}

/// For a field that its slim type marks as detail.
pub fn detail<T: Default>(slim: impl FnOnce() -> Result<T>) -> Result<T> {
    if crate::model::detail::is_wanted() { slim() } else { Ok(T::default()) }
}

/// Messages that were left undecoded, since most passes never look at them.
pub fn later<W: Message + Default, T: Shareable>(items: &[Bytes], slim: impl Fn(&W) -> Result<T>) -> Result<List<T>> {
    list(items, |item| slim(&W::decode(item.clone())?))
}

/// A message of which only a string in field 1 matters.
#[derive(Message)]
pub struct First {
    #[prost(bytes = "bytes", tag = "1")]
    pub text: Bytes,
}

/// An entry of a string map, and equally a condition's type and status.
#[derive(Message)]
pub struct Entry {
    #[prost(bytes = "bytes", tag = "1")]
    pub key: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    pub value: Bytes,
}

pub fn labels(entries: &[Entry]) -> Result<Labels> {
    entries.iter().map(|entry| Ok((text(&entry.key)?, text(&entry.value)?))).collect()
}

#[derive(Message)]
pub struct QuantityEntry {
    #[prost(bytes = "bytes", tag = "1")]
    key: Bytes,
    #[prost(message, required, tag = "2")]
    value: First,
}

pub fn quantities(entries: &[QuantityEntry]) -> Result<Quantities> {
    entries.iter().map(|entry| Ok((text(&entry.key)?, Quantity(text(&entry.value.text)?)))).collect()
}

/// JSON has whole seconds only, so the nanoseconds are left out here too.
#[derive(Message)]
pub struct WireTime {
    #[prost(int64, optional, tag = "1")]
    seconds: Option<i64>,
}

impl WireTime {
    pub fn slim(&self) -> Option<Time> {
        self.seconds.map(|seconds| Time::from_micros(i128::from(seconds) * 1_000_000))
    }
}

#[derive(Message)]
pub struct WireMeta {
    #[prost(bytes = "bytes", tag = "1")]
    name: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    namespace: Bytes,
    #[prost(bytes = "bytes", tag = "5")]
    uid: Bytes,
    #[prost(bytes = "bytes", tag = "6")]
    resource_version: Bytes,
    #[prost(int64, tag = "7")]
    generation: i64,
    #[prost(message, required, tag = "8")]
    creation_timestamp: WireTime,
    #[prost(message, required, tag = "9")]
    deletion_timestamp: WireTime,
    #[prost(int64, optional, tag = "10")]
    deletion_grace_period_seconds: Option<i64>,
    #[prost(message, repeated, tag = "11")]
    labels: Vec<Entry>,
    #[prost(message, repeated, tag = "12")]
    annotations: Vec<Entry>,
    #[prost(message, repeated, tag = "13")]
    owner_references: Vec<WireOwner>,
    #[prost(bytes = "bytes", repeated, tag = "14")]
    finalizers: Vec<Bytes>,
}

#[derive(Message)]
struct WireOwner {
    #[prost(bytes = "bytes", tag = "1")]
    kind: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    name: Bytes,
    #[prost(bytes = "bytes", tag = "4")]
    uid: Bytes,
    #[prost(bytes = "bytes", tag = "5")]
    api_version: Bytes,
    #[prost(bool, tag = "6")]
    controller: bool,
}

impl WireMeta {
    pub fn slim(&self, kind: &Kind) -> Result<Meta> {
        let kept = self.annotations.iter().filter(|entry| str(&entry.key).is_ok_and(|key| kind.keeps_annotation(key)));
        let written = WrittenMeta {
            name: str(&self.name)?.into(),
            namespace: text(&self.namespace)?,
            uid: str(&self.uid)?.into(),
            resource_version: str(&self.resource_version)?.into(),
            generation: self.generation,
            creation_timestamp: self.creation_timestamp.slim(),
            deletion_timestamp: self.deletion_timestamp.slim(),
            deletion_grace_period_seconds: self.deletion_grace_period_seconds,
            labels: labels(&self.labels)?,
            annotations: kept
                .map(|entry| Ok((str(&entry.key)?.into(), str(&entry.value)?.into())))
                .collect::<Result<_>>()?,
            owner_references: list(&self.owner_references, |owner| {
                Ok(Owner {
                    api_version: text(&owner.api_version)?,
                    kind: text(&owner.kind)?,
                    name: text(&owner.name)?,
                    uid: str(&owner.uid)?.into(),
                    controller: owner.controller,
                })
            })?,
            finalizers: detail(|| list(&self.finalizers, text))?,
        };
        Ok(written.into())
    }
}

#[derive(Message)]
struct WireObject {
    #[prost(message, required, tag = "1")]
    metadata: WireMeta,
}

pub fn glimpse(object: Bytes) -> Result<Glimpse> {
    let meta = WireObject::decode(object)?.metadata;
    let owner = |wire: &WireOwner| Ok(GlimpsedOwner { uid: str(&wire.uid)?.into(), controller: wire.controller });
    Ok(Glimpse { name: str(&meta.name)?.into(), owner_references: each(&meta.owner_references, owner)? })
}

#[derive(Message)]
pub struct WireSelector {
    #[prost(message, repeated, tag = "1")]
    match_labels: Vec<Entry>,
    #[prost(message, repeated, tag = "2")]
    match_expressions: Vec<WireRequirement>,
}

pub fn selector(wire: Option<&WireSelector>) -> Result<Option<LabelSelector>> {
    let Some(wire) = wire else { return Ok(None) };
    let match_expressions = list(&wire.match_expressions, WireRequirement::slim)?;
    Ok(Some(LabelSelector { match_labels: labels(&wire.match_labels)?, match_expressions }))
}

#[derive(Message)]
pub struct WireRequirement {
    #[prost(bytes = "bytes", tag = "1")]
    key: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    operator: Bytes,
    #[prost(bytes = "bytes", repeated, tag = "3")]
    values: Vec<Bytes>,
}

impl WireRequirement {
    pub fn slim(&self) -> Result<Requirement> {
        Ok(Requirement { key: text(&self.key)?, operator: text(&self.operator)?, values: list(&self.values, text)? })
    }
}
