//! One whole list from a server, page by page. It is complete or it is an error.

use bytes::Bytes;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::task::{JoinHandle, JoinSet};
use tracing::{debug, info};

use super::protobuf::{self, Decode, PageDecoder};
use super::salvage;
use crate::client::{Api, Failure, JSON, Reply, Request, Retries, Url};
use crate::model::{AnyObject, Glimpse, Kind};
use crate::plan::Sieve;

/// Protobuf is reduced as it arrives, so its pages can be large, which spares the server.
const PROTOBUF_PAGE: u32 = 20_000;
/// A JSON page is held whole while it is decoded, so after the first they are sized in bytes.
const FIRST_JSON_PAGE: u32 = 2_000;
const JSON_PAGE_BYTES: usize = 8 << 20;
/// Only what is filled costs memory. glibc returns a block of this size to the system, and keeps smaller ones.
const JSON_PAGE_ROOM: usize = 33 << 20;
const SMALLEST_PAGE: u32 = 10;
/// From the largest page to the smallest within the attempts that a request has.
const SHRINKING: u32 = 8;
const MOST_STARTS: u32 = 4;
const METADATA_LIST: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

#[derive(Clone, Copy)]
pub enum Encoding {
    Json,
    Protobuf(Decode),
    Metadata,
}

enum Page {
    Decoded(Vec<AnyObject>),
    /// Being decoded on another thread while the next page is fetched.
    Decoding {
        task: JoinHandle<Result<Vec<AnyObject>, Failure>>,
        item_bytes: usize,
    },
}

impl Page {
    async fn objects(self) -> Result<Vec<AnyObject>, Failure> {
        match self {
            Self::Decoded(objects) => Ok(objects),
            Self::Decoding { task, .. } => task.await.map_err(|error| Failure::Invalid(error.to_string()))?,
        }
    }
}

pub async fn read(
    api: &Api,
    kind: &'static Kind,
    url: &Url,
    encoding: Encoding,
    sieve: Option<&Sieve>,
) -> Result<Vec<AnyObject>, Failure> {
    let (accept, mut page_size) = match encoding {
        Encoding::Json => (JSON, FIRST_JSON_PAGE),
        Encoding::Metadata => (METADATA_LIST, FIRST_JSON_PAGE),
        Encoding::Protobuf(_) => (protobuf::ACCEPT, PROTOBUF_PAGE),
    };
    let (mut objects, mut token, mut starts) = (Vec::new(), String::new(), 1);
    let mut previous = Page::Decoded(Vec::new());
    // Set once a page has taken too long.
    let mut ceiling: Option<u32> = None;
    loop {
        let (mut retries, mut has_failed) = (Retries::new(), false);
        let fetched = loop {
            let limit = api.chunk_size.map_or(Some(page_size), |asked| (asked > 0).then_some(asked));
            let limit = limit.into_iter().chain(ceiling).min();
            let url = url.clone().param("limit", &limit.map(|limit| limit.to_string()).unwrap_or_default());
            let request = Request::get(url.param("continue", &token)).accepting(accept);
            let failure = match fetch_page(api, kind, &request, encoding, sieve).await {
                Ok(page) => break Ok(page),
                Err(failure) => failure,
            };
            // A server whose time is up breaks off a reply that has begun, but so does a connection now and then.
            let is_broken_again = std::mem::replace(&mut has_failed, true) && matches!(failure, Failure::Broken(_));
            if failure.code() == Some(504) || matches!(failure, Failure::TimedOut(_)) || is_broken_again {
                ceiling = Some((limit.unwrap_or(page_size) / SHRINKING).max(SMALLEST_PAGE));
            }
            match retries.pause_after(&failure) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => break Err(failure),
            }
        };
        objects.extend(previous.objects().await?);
        (previous, token) = match fetched {
            Ok((page, next)) if next.is_empty() => {
                objects.extend(page.objects().await?);
                return Ok(objects);
            }
            Ok((_, next)) if next == token => {
                return Err(Failure::Invalid("the server sends the same page again and again".into()));
            }
            Ok(fetched) => fetched,
            // Going on with the token in the error would mix two points in time.
            Err(failure) if failure.code() == Some(410) && starts < MOST_STARTS => {
                debug!("the page token for {} expired; starting again", kind.resource());
                objects.clear();
                starts += 1;
                (Page::Decoded(Vec::new()), String::new())
            }
            // Only the first page's 404 can mean that the kind is not served.
            Err(failure) if failure.code() == Some(404) && !token.is_empty() => {
                return Err(Failure::Invalid(failure.to_string()));
            }
            Err(failure) => return Err(failure),
        };
        if let Page::Decoding { item_bytes, .. } = previous {
            page_size = (JSON_PAGE_BYTES / item_bytes.max(1)).clamp(100, PROTOBUF_PAGE as usize) as u32;
        }
    }
}

async fn fetch_page(
    api: &Api,
    kind: &'static Kind,
    request: &Request,
    encoding: Encoding,
    sieve: Option<&Sieve>,
) -> Result<(Page, String), Failure> {
    let reply = api.send(request).await?;
    if let (Encoding::Protobuf(decode), true) = (encoding, reply.is_protobuf) {
        let decoder = PageDecoder::new(kind, decode, sieve.cloned());
        let (objects, token) = beside_the_connection(decode_protobuf(reply, decoder)).await?;
        return Ok((Page::Decoded(objects), token));
    }
    let body = beside_the_connection(reply.bytes_in(Vec::with_capacity(JSON_PAGE_ROOM))).await?;
    let (items, token) = split_json(&body)?;
    info!(objects_read = items.len());
    let item_bytes = items.iter().map(Bytes::len).sum::<usize>() / items.len().max(1);
    let sieve = sieve.cloned();
    let decode = move || {
        let wanted = items.iter().filter(|item| sieve.as_ref().is_none_or(|sieve| may_pass(sieve, item)));
        wanted.map(|item| decode_json(kind, item)).collect()
    };
    Ok((Page::Decoding { task: tokio::task::spawn_blocking(decode), item_bytes }, token))
}

/// A reply comes in pieces of a few kB. On any thread but its connection's, each piece would cost two switches.
async fn beside_the_connection<T: Send + 'static>(
    reading: impl Future<Output = Result<T, Failure>> + Send + 'static,
) -> Result<T, Failure> {
    // A set ends its task when it is dropped.
    let outcome = JoinSet::from_iter([reading]).join_next().await.and_then(Result::ok);
    outcome.unwrap_or_else(|| Err(Failure::Invalid("bug: the decoder failed".into())))
}

async fn decode_protobuf(mut reply: Reply, mut decoder: PageDecoder) -> Result<(Vec<AnyObject>, String), Failure> {
    let damaged = |error: anyhow::Error| Failure::Broken(error.to_string());
    while let Some(chunk) = reply.chunk().await? {
        let objects_read = decoder.feed(&chunk).map_err(damaged)?;
        info!(objects_read);
    }
    decoder.finish().map_err(damaged)
}

/// By its metadata alone, which costs far less than digesting a template. What cannot be read is left for the decoder.
fn may_pass(sieve: &Sieve, item: &[u8]) -> bool {
    Glimpse::of_json(item).is_none_or(|glimpse| sieve(&glimpse))
}

#[derive(Deserialize)]
struct JsonPage<'a> {
    #[serde(default)]
    metadata: ListMeta,
    /// Required, so that any other JSON cannot pass for an empty list. Go writes `null` for none.
    #[serde(borrow, deserialize_with = "Option::deserialize")]
    items: Option<Vec<&'a RawValue>>,
}

#[derive(Default, Deserialize)]
struct ListMeta {
    r#continue: Option<String>,
}

/// The items of a page, undecoded, and the token of the next.
pub fn split_json(body: &Bytes) -> Result<(Vec<Bytes>, String), Failure> {
    let page: JsonPage<'_> =
        serde_json::from_slice(body).map_err(|error| Failure::Broken(format!("it is not a whole list ({error})")))?;
    let items = page.items.unwrap_or_default().iter().map(|item| body.slice_ref(item.get().as_bytes())).collect();
    Ok((items, page.metadata.r#continue.unwrap_or_default()))
}

pub fn decode_json(kind: &Kind, item: &[u8]) -> Result<AnyObject, Failure> {
    let decoded = std::str::from_utf8(item).map_err(anyhow::Error::from).and_then(|json| salvage::decode(kind, json));
    decoded.map_err(|error| {
        let object: serde_json::Value = serde_json::from_slice(item).unwrap_or_default();
        Failure::Invalid(format!("{} {}: {error}", kind.name, object["metadata"]["name"]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_list_is_a_list() {
        let whole = br#"{"items":[{"metadata":{"name":"a"}}],"metadata":{"continue":"next"}}"#;
        assert_eq!(split_json(&Bytes::from_static(whole)).unwrap().1, "next");
        assert!(split_json(&Bytes::from_static(br#"{"items":null}"#)).unwrap().0.is_empty());
        assert!(split_json(&Bytes::from_static(br#"{"kind":"Status"}"#)).is_err());
        for end in 0..whole.len() {
            assert!(split_json(&Bytes::from_static(&whole[..end])).is_err());
        }
    }
}
