//! Request paths in which names stay names, whatever characters they hold.

use http::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::model::{Handle, Kind};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone, Debug, Default)]
pub struct Url(String);

impl Url {
    /// `/api/v1` or `/apis/GROUP/VERSION`.
    pub fn group(group: &str, version: &str) -> Self {
        let root = if group.is_empty() { "/api" } else { "/apis" };
        Self(root.to_owned()).segment(group).segment(version)
    }

    /// An empty namespace means all of them.
    pub fn collection(kind: &Kind, namespace: &str) -> Self {
        let url = Self::group(kind.group, kind.version);
        let url = if namespace.is_empty() { url } else { url.segment("namespaces").segment(namespace) };
        url.segment(kind.plural)
    }

    pub fn object(handle: &Handle) -> Self {
        Self::collection(handle.kind, &handle.meta().namespace).segment(&handle.meta().name)
    }

    /// Appends a segment, unless it is empty.
    pub fn segment(mut self, text: &str) -> Self {
        match text {
            "" => return self,
            // Servers resolve dot segments even when escaped, so these must not look like one.
            "." | ".." => self.0 += &format!("/{}", "%252E".repeat(text.len())),
            _ => self.0 += &format!("/{}", utf8_percent_encode(text, ESCAPED)),
        }
        self
    }

    /// Appends a query parameter, unless its value is empty.
    pub fn param(mut self, name: &str, value: &str) -> Self {
        if !value.is_empty() {
            let separator = if self.0.contains('?') { '&' } else { '?' };
            self.0 += &format!("{separator}{name}={}", utf8_percent_encode(value, ESCAPED));
        }
        self
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Not a clap parser, whose error would print a password in the URL.
pub fn http_url(text: &str) -> Option<Uri> {
    text.parse::<Uri>().ok().filter(|url| {
        matches!(url.scheme_str(), Some("http" | "https")) && url.host().is_some_and(|host| !host.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::pod::POD;

    #[test]
    fn names_cannot_change_the_path_or_the_query() {
        let url = Url::collection(&POD, "..").segment("a/b?c#d").param("labelSelector", "x=y&limit=1");
        assert_eq!(url.as_str(), "/api/v1/namespaces/%252E%252E/pods/a%2Fb%3Fc%23d?labelSelector=x%3Dy%26limit%3D1");
    }
}
