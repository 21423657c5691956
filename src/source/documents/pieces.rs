//! Cuts a text into its items and documents, on a thread of its own, so that another core can decode them meanwhile.

use std::sync::mpsc::{self, SyncSender};
use std::thread;

use anyhow::{Result, anyhow};
use serde_json::{Map, Value};

use super::ITEMS;
use super::head::Head;
use crate::model::yaml;
use crate::source::input::{Input, STACK_FOR_NESTING};
use crate::source::json;

/// Pieces travel together, since waking the other thread costs as much as decoding one.
const BATCH_BYTES: usize = 128 << 10;
const BATCHES_AHEAD: usize = 4;

pub enum Piece {
    Item(Item),
    /// It ends the document of the items before it.
    Rest(Rest),
    /// The same, with `items` that were not taken on the way: they are behind an alias, or are no list.
    Whole(Value),
}

pub struct Item {
    pub json: String,
    pub head: Result<Head>,
}

impl Item {
    /// `list` is as much of the list's own head as came before its items.
    pub fn new(json: String, list: &Head) -> Result<Self> {
        // Before any item, whose shape a newer format may have changed.
        list.check_format()?;
        Ok(Self { head: Head::of(&json).map(|head| head.within(list)), json })
    }
}

/// What is left of a document when its items have been taken.
pub enum Rest {
    /// It was empty, or a bare list.
    Nothing,
    Fields {
        json: String,
        has_items: bool,
    },
}

/// Calls `take` with each piece, in order. Its failure leaves the thread behind, which may be waiting for a pipe.
pub fn each(input: Input, take: impl FnMut(Piece) -> Result<()>) -> Result<()> {
    let (sender, batches) = mpsc::sync_channel(BATCHES_AHEAD);
    let cutting = thread::Builder::new().stack_size(STACK_FOR_NESTING).spawn(move || {
        let mut outbox = Outbox { sender, batch: Vec::new(), bytes: 0 };
        let outcome = cut(input, &mut outbox);
        outbox.flush().and(outcome)
    })?;
    batches.into_iter().flatten().try_for_each(take)?;
    cutting.join().map_err(|_| anyhow!("bug: the parser failed"))?
}

fn cut(mut input: Input, outbox: &mut Outbox) -> Result<()> {
    while input.is_at_json()? {
        cut_json(&mut input, outbox)?;
    }
    let (meter, mut reader) = (input.meter.clone(), input.into_yaml());
    loop {
        let mut take = |item: Value, before: &Map<String, Value>| {
            meter.object_ended();
            let word = |name: &str| before.get(name)?.as_str().map(str::to_owned);
            let list = Head { api_version: word("apiVersion"), kind: word("kind"), member: None };
            outbox.put(Piece::Item(Item::new(serde_json::to_string(&item)?, &list)?))
        };
        let Some(document) = reader.document(Some(yaml::Stream { field: ITEMS, take: &mut take, unread: None }))?
        else {
            return Ok(());
        };
        meter.object_ended();
        outbox.put(Piece::Whole(document))?;
    }
}

fn cut_json(input: &mut Input, outbox: &mut Outbox) -> Result<()> {
    // The head of the list, as of so many fields.
    let (mut list, mut seen) = (Head::default(), 0);
    let mut take = |item: &str, before: &json::Fields| {
        if std::mem::replace(&mut seen, before.count) != before.count {
            list = Head::of(&before.text()).unwrap_or_default();
        }
        outbox.put(Piece::Item(Item::new(item.to_owned(), &list)?))
    };
    let mut fields = json::document(input, json::Stream { field: ITEMS, take: &mut take, unread: None })?;
    if fields.by_name.get(ITEMS).is_some_and(|items| !["[]", "null"].contains(&items.as_str())) {
        return outbox.put(Piece::Whole(serde_json::from_str(&fields.text())?));
    }
    let items = fields.by_name.remove(ITEMS);
    outbox.put(Piece::Rest(match items {
        None if fields.by_name.is_empty() => Rest::Nothing,
        _ => Rest::Fields { json: fields.text(), has_items: items.is_some() },
    }))
}

struct Outbox {
    sender: SyncSender<Vec<Piece>>,
    batch: Vec<Piece>,
    bytes: usize,
}

impl Outbox {
    fn put(&mut self, piece: Piece) -> Result<()> {
        self.bytes += match &piece {
            Piece::Item(Item { json, .. }) | Piece::Rest(Rest::Fields { json, .. }) => json.len(),
            Piece::Rest(Rest::Nothing) => size_of::<Piece>(),
            Piece::Whole(document) => yaml::size_in_memory(document),
        };
        self.batch.push(piece);
        if self.bytes < BATCH_BYTES { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<()> {
        self.bytes = 0;
        self.sender.send(std::mem::take(&mut self.batch)).map_err(|_| anyhow!("nobody wants the rest"))
    }
}
