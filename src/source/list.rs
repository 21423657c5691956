//! One whole list from a server, page by page. It is complete or it is an error.

use bytes::Bytes;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio_util::task::AbortOnDropHandle;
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
    Decoding(Task<Vec<AnyObject>>),
}

impl Page {
    async fn objects(self) -> Result<Vec<AnyObject>, Failure> {
        match self {
            Self::Decoded(objects) => Ok(objects),
            Self::Decoding(task) => task.outcome().await,
        }
    }
}

/// Work that goes on by itself until it is dropped. Bodies are read in one, because they come in pieces of a few kB,
/// and on any thread but the connection's each piece would cost two switches.
struct Task<T>(AbortOnDropHandle<Result<T, Failure>>);

impl<T: Send + 'static> Task<T> {
    fn start(work: impl Future<Output = Result<T, Failure>> + Send + 'static) -> Self {
        Self(AbortOnDropHandle::new(tokio::spawn(work)))
    }

    fn blocking(work: impl FnOnce() -> Result<T, Failure> + Send + 'static) -> Self {
        Self(AbortOnDropHandle::new(tokio::task::spawn_blocking(work)))
    }

    async fn outcome(self) -> Result<T, Failure> {
        self.0.await.map_err(|error| Failure::Invalid(format!("bug: {error}")))?
    }
}

pub async fn read(
    api: &Api,
    kind: &'static Kind,
    url: &Url,
    encoding: Encoding,
    sieve: Option<&Sieve>,
) -> Result<Vec<AnyObject>, Failure> {
    let size = if matches!(encoding, Encoding::Protobuf(_)) { PROTOBUF_PAGE } else { FIRST_JSON_PAGE };
    let mut pages = Pages { api, kind, url, encoding, sieve, size, ceiling: None, may_ask_ahead: true, ahead: None };
    let (mut objects, mut token, mut starts) = (Vec::new(), String::new(), 1);
    let mut previous = Page::Decoded(Vec::new());
    loop {
        let fetched = pages.fetch(&token).await;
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
    }
}

/// How the pages of one list are asked for.
struct Pages<'a> {
    api: &'a Api,
    kind: &'static Kind,
    url: &'a Url,
    encoding: Encoding,
    sieve: Option<&'a Sieve>,
    /// Unless the user has chosen one.
    size: u32,
    /// Set once a page has taken too long.
    ceiling: Option<u32>,
    /// Until a request fails.
    may_ask_ahead: bool,
    /// The request for the page after the last that came whole, if it is sent already.
    ahead: Option<Task<Reply>>,
}

impl Pages<'_> {
    /// A page, and the token of the next.
    async fn fetch(&mut self, token: &str) -> Result<(Page, String), Failure> {
        let (mut retries, mut has_failed) = (Retries::new(), false);
        loop {
            let was_asked_ahead = self.ahead.is_some();
            let failure = match self.fetch_once(token).await {
                Ok(page) => return Ok(page),
                Err(failure) => failure,
            };
            self.may_ask_ahead = false;
            let is_too_slow = failure.code() == Some(504) || matches!(failure, Failure::TimedOut(_));
            // Its time, here and at the server, was running while the page before was read. So this attempt is free.
            if was_asked_ahead && (is_too_slow || matches!(failure, Failure::Silent(_) | Failure::Broken(_))) {
                debug!("asking for {} one page at a time: {failure}", self.kind.resource());
                continue;
            }
            // A server whose time is up breaks off a reply that has begun, but so does a connection now and then.
            let is_broken_again = std::mem::replace(&mut has_failed, true) && matches!(failure, Failure::Broken(_));
            if is_too_slow || is_broken_again {
                self.ceiling = Some((self.limit().unwrap_or(self.size) / SHRINKING).max(SMALLEST_PAGE));
            }
            tokio::time::sleep(retries.pause_after(&failure).ok_or(failure)?).await;
        }
    }

    fn limit(&self) -> Option<u32> {
        let limit = self.api.chunk_size.map_or(Some(self.size), |asked| (asked > 0).then_some(asked));
        limit.into_iter().chain(self.ceiling).min()
    }

    fn request(&self, token: &str) -> Request {
        let limit = self.limit().map(|limit| limit.to_string()).unwrap_or_default();
        Request::get(self.url.clone().param("limit", &limit).param("continue", token)).accepting(match self.encoding {
            Encoding::Json => JSON,
            Encoding::Metadata => METADATA_LIST,
            Encoding::Protobuf(_) => protobuf::ACCEPT,
        })
    }

    async fn fetch_once(&mut self, token: &str) -> Result<(Page, String), Failure> {
        let reply = match self.ahead.take() {
            Some(sent) => sent.outcome().await?,
            None => self.api.send(&self.request(token)).await?,
        };
        match self.encoding {
            Encoding::Protobuf(decode) if reply.is_protobuf => self.take_protobuf(reply, decode).await,
            _ => self.take_json(reply).await,
        }
    }

    /// The token comes before the items, so the server can prepare the next page while this one is read.
    async fn take_protobuf(&mut self, mut reply: Reply, decode: Decode) -> Result<(Page, String), Failure> {
        let mut decoder = PageDecoder::new(self.kind, decode, self.sieve.cloned());
        while decoder.token().is_none() && feed(&mut decoder, &mut reply).await? {}
        let ahead = decoder.token().filter(|token| !token.is_empty() && self.may_ask_ahead).map(|token| {
            let (api, request) = (self.api.clone(), self.request(token));
            Task::start(async move { api.send(&request).await })
        });
        let rest = Task::start(async move {
            while feed(&mut decoder, &mut reply).await? {}
            decoder.finish().map_err(damaged)
        });
        let (objects, token) = rest.outcome().await?;
        // Only now, since a page that is read again may end elsewhere.
        self.ahead = ahead;
        Ok((Page::Decoded(objects), token))
    }

    async fn take_json(&mut self, reply: Reply) -> Result<(Page, String), Failure> {
        let body = Task::start(reply.bytes_in(Vec::with_capacity(JSON_PAGE_ROOM))).outcome().await?;
        let (items, token) = split_json(&body)?;
        info!(objects_read = items.len());
        let item_bytes = items.iter().map(Bytes::len).sum::<usize>() / items.len().max(1);
        self.size = (JSON_PAGE_BYTES / item_bytes.max(1)).clamp(100, PROTOBUF_PAGE as usize) as u32;
        let (kind, sieve) = (self.kind, self.sieve.cloned());
        let decode = move || {
            let wanted = items.iter().filter(|item| sieve.as_ref().is_none_or(|sieve| may_pass(sieve, item)));
            wanted.map(|item| decode_json(kind, item)).collect()
        };
        Ok((Page::Decoding(Task::blocking(decode)), token))
    }
}

/// False at the end of the reply.
async fn feed(decoder: &mut PageDecoder, reply: &mut Reply) -> Result<bool, Failure> {
    let Some(chunk) = reply.chunk().await? else { return Ok(false) };
    let objects_read = decoder.feed(&chunk).map_err(damaged)?;
    info!(objects_read);
    Ok(true)
}

fn damaged(error: anyhow::Error) -> Failure {
    Failure::Broken(error.to_string())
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
