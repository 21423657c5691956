//! The envelope around every reply in Kubernetes' protobuf form.

use bytes::Bytes;
use prost::Message;

pub const MEDIA_TYPE: &str = "application/vnd.kubernetes.protobuf";
pub const MAGIC: &[u8] = b"k8s\0";

/// The envelope, and equally the type in its field 1.
#[derive(Message)]
pub struct Pair {
    #[prost(bytes = "bytes", tag = "2")]
    pub second: Bytes,
}

/// A Status, and equally a list's metadata: field 3 is the message or the page token.
#[derive(Message)]
pub struct Third {
    #[prost(string, tag = "3")]
    pub text: String,
}

/// The message of an error reply; empty if it has none.
pub fn status_message(body: &[u8]) -> String {
    let envelope = body.strip_prefix(MAGIC).and_then(|rest| Pair::decode(rest).ok());
    envelope.and_then(|envelope| Third::decode(envelope.second).ok()).map(|status| status.text).unwrap_or_default()
}
