//! Kubernetes' protobuf form, for the kinds that are many. A list is reduced item by item while
//! it arrives, so a page of any size costs the memory of one item.

mod affinity;
mod meta;
mod node;
mod pod;
mod pod_status;
mod resources;
mod volume;
mod workload;

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use bytes::{Buf, Bytes, BytesMut};
use prost::Message;

use crate::client::envelope::{MAGIC, Pair, Third};
use crate::model::node::NODE;
use crate::model::pod::POD;
use crate::model::workload::{DEPLOYMENT, REPLICA_SET, STATEFUL_SET, TEMPLATE, WORKLOADS};
use crate::model::{AnyObject, Field, Kind, detail};
use crate::plan::Sieve;

pub const ACCEPT: &str = "application/vnd.kubernetes.protobuf,application/json";
/// Far above etcd's limit for one object; a larger length can only be damage.
const LARGEST_FIELD: u64 = 64 << 20;

pub type Decode = fn(&Kind, Bytes) -> Result<AnyObject>;

/// `None` where the kind, or one of the requested fields, can only be read as JSON.
pub fn decoder_for(kind: &'static Kind, requested: &BTreeSet<Field>) -> Option<Decode> {
    let is_workload = WORKLOADS.iter().any(|workload| workload.kind() == kind);
    if is_workload && (kind.is_detailed() || requested.contains(&kind.field(TEMPLATE))) {
        return None;
    }
    let known: [(&Kind, Decode); 5] = [
        (&POD, pod::decode),
        (&NODE, node::decode),
        (&DEPLOYMENT, workload::decode_deployment),
        (&REPLICA_SET, workload::decode_replica_set),
        (&STATEFUL_SET, workload::decode_stateful_set),
    ];
    known.into_iter().find(|(known, _)| *known == kind).map(|(_, decode)| decode)
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Magic,
    BeforeList,
    /// With the number of the list's bytes that are still to come.
    InList(u64),
    AfterList,
}

pub struct PageDecoder {
    kind: &'static Kind,
    decode: Decode,
    sieve: Option<Sieve>,
    buffer: BytesMut,
    place: Place,
    is_typed: bool,
    token: Option<String>,
    objects: Vec<AnyObject>,
    /// With those that the sieve dropped.
    items: usize,
}

impl PageDecoder {
    pub fn new(kind: &'static Kind, decode: Decode, sieve: Option<Sieve>) -> Self {
        Self {
            kind,
            decode,
            sieve,
            buffer: BytesMut::new(),
            place: Place::Magic,
            is_typed: false,
            token: None,
            objects: Vec::new(),
            items: 0,
        }
    }

    /// Returns how many objects this chunk completed.
    pub fn feed(&mut self, chunk: &[u8]) -> Result<usize> {
        let before = self.items;
        self.buffer.extend_from_slice(chunk);
        if self.place == Place::Magic && self.buffer.len() >= MAGIC.len() {
            ensure!(self.buffer.split_to(MAGIC.len()) == MAGIC, "it is not Kubernetes protobuf");
            self.place = Place::BeforeList;
        }
        while self.place != Place::Magic && self.take_field()? {}
        Ok(self.items - before)
    }

    /// That of the next page, once it has arrived; empty on the last.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// The objects and the token of the next page. A reply that ends early is an error.
    pub fn finish(self) -> Result<(Vec<AnyObject>, String)> {
        match self.token {
            Some(token) if self.place == Place::AfterList && self.buffer.is_empty() => Ok((self.objects, token)),
            _ => bail!("the list ends early"),
        }
    }

    /// False when the next field has not arrived whole.
    fn take_field(&mut self) -> Result<bool> {
        let mut rest = &self.buffer[..];
        let Some(key) = varint(&mut rest)? else { return Ok(false) };
        let Some(length) = varint(&mut rest)? else { return Ok(false) };
        let (field, header) = (key >> 3, self.buffer.len() - rest.len());
        // Envelopes and lists have only length-delimited fields.
        ensure!(key & 7 == 2, "field {field} has the wrong type");
        if (self.place, field) == (Place::BeforeList, 2) {
            ensure!(self.is_typed, "it does not say what it lists");
            self.buffer.advance(header);
            self.place = Place::InList(length);
            return Ok(true);
        }
        ensure!(length <= LARGEST_FIELD, "field {field} claims {length} bytes");
        if (rest.len() as u64) < length {
            return Ok(false);
        }
        self.buffer.advance(header);
        let content = self.buffer.split_to(length as usize).freeze();
        match (self.place, field) {
            (Place::InList(left), _) => {
                let Some(left) = left.checked_sub(header as u64 + length) else { bail!("an item overruns the list") };
                self.place = if left == 0 { Place::AfterList } else { Place::InList(left) };
                self.take_list_field(field, content)?;
            }
            (Place::BeforeList, 1) => {
                let listed = Pair::decode(content)?.second;
                ensure!(listed == format!("{}List", self.kind.name), "it is not a list of {}", self.kind.plural);
                self.is_typed = true;
            }
            (Place::AfterList, 3 | 4) => {}
            _ => bail!("the envelope has an unexpected field {field}"),
        }
        Ok(true)
    }

    fn take_list_field(&mut self, field: u64, content: Bytes) -> Result<()> {
        match field {
            1 if self.token.is_none() => self.token = Some(Third::decode(content)?.text),
            2 => self.take_item(content)?,
            // Skipping it, as protobuf would, could drop an item whose tag was damaged.
            _ => bail!("the list has an unexpected field {field}"),
        }
        Ok(())
    }

    fn take_item(&mut self, item: Bytes) -> Result<()> {
        self.items += 1;
        if let Some(keeps) = &self.sieve {
            let glimpse = meta::glimpse(item.clone())?;
            // One without a name is damaged, and is refused below.
            if !glimpse.name.is_empty() && !keeps(&glimpse) {
                return Ok(());
            }
        }
        let object = detail::wanting(self.kind.depth, || (self.decode)(self.kind, item))?;
        ensure!(!object.meta().name.is_empty(), "an item has no name");
        self.objects.push(object);
        Ok(())
    }
}

/// `None` while its last byte is still to come.
fn varint(bytes: &mut &[u8]) -> Result<Option<u64>> {
    if bytes.len() < 10 && bytes.iter().all(|byte| byte & 0x80 != 0) {
        return Ok(None);
    }
    Ok(Some(prost::encoding::decode_varint(bytes)?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    pub fn field(number: u64, content: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        prost::encoding::encode_varint(number << 3 | 2, &mut bytes);
        prost::encoding::encode_varint(content.len() as u64, &mut bytes);
        [&bytes, content].concat()
    }

    fn reply(names: &[String], token: &str) -> Vec<u8> {
        let items = names
            .iter()
            .flat_map(|name| field(2, &[field(1, &field(1, name.as_bytes())), field(2, &field(10, b"n1"))].concat()));
        let list: Vec<u8> = field(1, &field(3, token.as_bytes())).into_iter().chain(items).collect();
        [MAGIC, &field(1, &field(2, b"PodList")), &field(2, &list)].concat()
    }

    fn decode(bytes: &[u8], chunk: usize) -> Result<(Vec<String>, String)> {
        let mut decoder = PageDecoder::new(&POD, pod::decode, None);
        bytes.chunks(chunk).try_for_each(|chunk| decoder.feed(chunk).map(drop))?;
        let (objects, token) = decoder.finish()?;
        Ok((objects.iter().map(|object| object.meta().name.to_string()).collect(), token))
    }

    #[test]
    fn a_sieve_drops_items_but_not_damage() {
        let sifted = |names: &[&str]| {
            let mut decoder = PageDecoder::new(&POD, pod::decode, Some(std::sync::Arc::new(|it| it.name == "b")));
            let read = decoder.feed(&reply(&Vec::from_iter(names.iter().map(ToString::to_string)), ""))?;
            anyhow::Ok((read, Vec::from_iter(decoder.finish()?.0.iter().map(|object| object.meta().name.as_str()))))
        };
        assert_eq!(sifted(&["a", "b", "c"]).unwrap(), (3, vec!["b"]));
        assert!(sifted(&["a", ""]).is_err());
    }

    fn names() -> impl Strategy<Value = Vec<String>> {
        prop::collection::vec("[a-z]{1,200}", 0..6)
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn chunk_boundaries_do_not_matter(names in names(), token in "[a-z]{0,9}", chunk in 1..300usize) {
            prop_assert_eq!(decode(&reply(&names, &token), chunk).unwrap(), (names, token));
        }

        #[test]
        fn a_truncated_reply_is_an_error(names in names(), cut in any::<prop::sample::Index>()) {
            let bytes = reply(&names, "");
            prop_assert!(decode(&bytes[..cut.index(bytes.len())], 7).is_err());
        }

        #[test]
        fn a_damaged_reply_is_never_a_shorter_list(names in names(), at in any::<prop::sample::Index>(), bit in 0..8u8) {
            let mut bytes = reply(&names, "");
            let at = at.index(bytes.len());
            bytes[at] ^= 1 << bit;
            if let Ok((read, _)) = decode(&bytes, 64) {
                prop_assert_eq!(read.len(), names.len());
            }
        }

        #[test]
        fn noise_never_panics(noise in prop::collection::vec(any::<u8>(), 0..200)) {
            prop_assert!(decode(&[MAGIC, &noise].concat(), 16).is_err());
            let _ = pod::decode(&POD, noise.into());
        }
    }
}
