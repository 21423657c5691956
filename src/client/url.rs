//! Request paths in which names stay names, whatever characters they hold, and the parts of a server's URL.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::Uri;
use http::uri::Authority;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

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
    text.parse::<Uri>().ok().filter(|url| matches!(url.scheme_str(), Some("http" | "https")) && has_host(url))
}

/// And no port but a number: the parser lets any text pass for one, and then goes to the default port.
pub fn has_host(url: &Uri) -> bool {
    let (authority, host) = (url.authority().map_or("", Authority::as_str), url.host().unwrap_or_default());
    !host.is_empty() && (url.port().is_some() || authority.trim_end_matches(':').ends_with(host))
}

pub fn port_of(url: &Uri) -> u16 {
    url.port_u16().unwrap_or(if url.scheme_str() == Some("http") { 80 } else { 443 })
}

/// The scheme, host and port, without any login.
pub fn address_of(url: &Uri) -> String {
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    format!("{}://{}{port}", url.scheme_str().unwrap_or("https"), url.host().unwrap_or_default())
}

/// It has no `Debug`, since it holds a password.
pub struct Login {
    pub user: String,
    pub password: String,
}

impl Login {
    pub fn of(url: &Uri) -> Option<Self> {
        let (login, _) = url.authority()?.as_str().rsplit_once('@')?;
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let [user, password] = [user, password].map(|text| percent_decode_str(text).decode_utf8_lossy().into_owned());
        Some(Self { user, password })
    }

    /// For basic authentication.
    pub fn header(&self) -> String {
        format!("Basic {}", BASE64_STANDARD.encode(format!("{}:{}", self.user, self.password)))
    }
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
