//! Requests and limits. A large cluster repeats a few of them in every pod, so each is decoded once.

use std::cell::RefCell;
use std::collections::HashMap;

use anyhow::Result;
use bytes::Bytes;
use prost::Message;

use super::meta::{QuantityEntry, quantities};
use crate::model::quantity::Resources;

/// Replicas follow one another in a list, so a few are enough.
const MOST_REMEMBERED: usize = 256;

thread_local! {
    /// Copies, since a slice would keep its part of the reply alive.
    static DECODED: RefCell<HashMap<Box<[u8]>, Resources>> = RefCell::default();
}

#[derive(Message)]
struct WireResources {
    #[prost(message, repeated, tag = "1")]
    limits: Vec<QuantityEntry>,
    #[prost(message, repeated, tag = "2")]
    requests: Vec<QuantityEntry>,
}

pub fn resources(message: &Bytes) -> Result<Resources> {
    if message.is_empty() {
        return Ok(Resources::default());
    }
    DECODED.with_borrow_mut(|decoded| {
        if let Some(known) = decoded.get(&message[..]) {
            return Ok(known.clone());
        }
        let wire = WireResources::decode(message.clone())?;
        let resources = Resources { requests: quantities(&wire.requests)?, limits: quantities(&wire.limits)? };
        if decoded.len() == MOST_REMEMBERED {
            decoded.clear();
        }
        decoded.insert(message[..].into(), resources.clone());
        Ok(resources)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::source::protobuf::tests::field;

    #[test]
    fn each_message_gives_its_own_values_whatever_came_before() {
        for cores in (0..2 * MOST_REMEMBERED).flat_map(|cores| [cores, cores / 2]).map(|cores| cores.to_string()) {
            let cpu = [field(1, b"cpu"), field(2, &field(1, cores.as_bytes()))].concat();
            for (number, side) in [(1, "limits"), (2, "requests")] {
                assert_eq!(json!(resources(&field(number, &cpu).into()).unwrap()), json!({side: {"cpu": cores}}));
            }
        }
        assert!(DECODED.with_borrow(HashMap::len) <= MOST_REMEMBERED);
        assert!(resources(&Bytes::from_static(b"\x0a\x05")).is_err());
    }
}
