//! Which proxy a request goes through, by Go's rules. No message quotes a proxy's URL, which may hold a password.

use std::env;
use std::net::IpAddr;

use anyhow::{Context, Result};
use http::Uri;
use ipnet::IpNet;
use tracing::warn;

use super::url::{has_host, port_of};

/// A kubeconfig's `proxy-url`.
pub fn parse(text: &str) -> Result<Uri> {
    let is_usable = |url: &Uri| {
        // An `@` after the host ends a password whose `/`, `?` or `#` was not escaped.
        let is_whole = url.authority().is_some_and(|it| it.as_str().matches('@').count() == text.matches('@').count());
        matches!(url.scheme_str(), Some("http" | "https" | "socks5" | "socks5h")) && has_host(url) && is_whole
    };
    text.trim().parse().ok().filter(is_usable).context(
        "it is not an http, https or socks5 URL; in a password, write characters such as / # ? and spaces with %",
    )
}

/// The variable for the URL's scheme, unless `NO_PROXY` names the host or it is loopback.
pub fn from_environment(url: &Uri) -> Option<Uri> {
    let variable = |name: &str| {
        [name.to_owned(), name.to_lowercase()].iter().find_map(|name| env::var(name).ok().filter(|v| !v.is_empty()))
    };
    let name = if url.scheme_str() == Some("http") { "HTTP_PROXY" } else { "HTTPS_PROXY" };
    let proxy = variable(name).filter(|_| !is_exempt(url, &variable("NO_PROXY").unwrap_or_default()))?;
    let proxy = if proxy.contains("://") { proxy } else { format!("http://{proxy}") };
    parse(&proxy).inspect_err(|error| warn!("ignoring {name}: {error}")).ok()
}

fn is_exempt(url: &Uri, no_proxy: &str) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']).to_lowercase();
    let address = host.parse::<IpAddr>().ok();
    let covers = |entry: &str| {
        if let Ok(network) = entry.parse::<IpNet>() {
            return address.is_some_and(|address| network.contains(&address));
        }
        let (name, port) = match entry.rsplit_once(':') {
            Some((name, port)) if entry.parse::<IpAddr>().is_err() => (name.trim_matches(['[', ']']), Some(port)),
            _ => (entry, None),
        };
        let is_named = match (address, name.strip_prefix("*.").or(name.strip_prefix('.'))) {
            (Some(address), _) => name.parse() == Ok(address),
            (None, Some(parent)) => host.ends_with(&format!(".{parent}")),
            (None, None) => host == name || host.ends_with(&format!(".{name}")),
        };
        is_named && port.is_none_or(|port| port.parse() == Ok(port_of(url)))
    };
    let no_proxy = no_proxy.to_lowercase();
    let mut entries = no_proxy.split(',').map(str::trim).filter(|entry| !entry.is_empty());
    host == "localhost"
        || address.is_some_and(|address| address.is_loopback())
        || entries.any(|entry| entry == "*" || covers(entry))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_is_read_as_go_reads_it() {
        for (url, exempting, others) in [
            (
                "https://api.example.com:6443",
                &["*", "a,*", "example.com,", " x , .Example.COM", "*.example.com", "api.example.com:6443"][..],
                &["", ",", "ample.com", ".api.example.com", "api.example.com:443", "10.0.0.0/8", "a/b,::,:"][..],
            ),
            ("https://example.com", &["example.com:443"], &[".example.com", "example.com:80"]),
            (
                "https://10.1.2.3:6443",
                &["*", "10.0.0.0/8,", "10.1.2.3", "10.1.2.3:6443"],
                &["10.1.2.3:1", "2.3", "10.2.0.0/16"],
            ),
            ("https://[fd00::1]:6443", &["fd00::1", "[fd00::1]:6443", "fd00::/8"], &["[fd00::1]:1", "10.0.0.0/8"]),
            ("https://127.0.0.2", &[""], &[]),
            ("http://localhost:8001", &[""], &[]),
        ] {
            let url = url.parse().unwrap();
            exempting.iter().for_each(|list| assert!(is_exempt(&url, list), "{url} {list}"));
            others.iter().for_each(|list| assert!(!is_exempt(&url, list), "{url} {list}"));
        }
    }

    #[test]
    fn a_malformed_url_is_refused_without_its_password() {
        for text in [
            "http://u:hunter2/x@proxy",
            "http://u:12/hunter2@proxy",
            "http://u:hunter2#@p",
            "ftp://u:hunter2@p",
            "u:hunter2@p",
        ] {
            assert!(!format!("{:#}", parse(text).unwrap_err()).contains("hunter2"));
        }
        for text in ["http://u:p%2Fw@proxy:3128/", "socks5://[::1]:1080", "http://u:p@ss@proxy"] {
            assert!(parse(text).is_ok(), "{text}");
        }
    }
}
