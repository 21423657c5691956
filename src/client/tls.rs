//! Whom to trust and who to be, for every connection. OpenSSL does the checking, set up to accept what Go accepts.

use std::collections::BTreeSet;
use std::error::Error;
use std::net::IpAddr;

use anyhow::{Chain, Context, Result, anyhow, ensure};
use hyper_openssl::client::legacy::{HttpsConnector, HttpsLayer};
use openssl::error::ErrorStack;
use openssl::pkey::PKey;
use openssl::ssl::{ConnectConfiguration, SslConnector, SslConnectorBuilder, SslMethod, SslVerifyMode, SslVersion};
use openssl::x509::X509;
use openssl::x509::store::X509StoreBuilder;
use openssl::x509::verify::{X509CheckFlags, X509VerifyFlags};
use tower::Layer;

use crate::model::words::digest;

#[cfg(all(target_feature = "crt-static", target_env = "gnu"))]
const _: () = assert!(
    option_env!("CRATE_CC_NO_DEFAULTS").is_some(),
    "a static build needs CRATE_CC_NO_DEFAULTS=1, or OpenSSL is built without threads; see .cargo/config.toml"
);

/// OpenSSL's `X509_V_ERR_INVALID_PURPOSE`.
const INVALID_PURPOSE: i32 = 26;
const VERIFY_FAILED: &str = "certificate verify failed";

#[derive(Clone, Default)]
pub enum Trust {
    #[default]
    System,
    Only(Vec<X509>),
    Anyone,
}

impl Trust {
    pub fn in_pem(pem: &[u8]) -> Result<Self> {
        certificates_in(pem).map(Self::Only)
    }

    /// The same for the same certificates, however they are written down. For one, it is its usual fingerprint.
    pub fn digest(&self) -> Option<String> {
        let Self::Only(authorities) = self else { return None };
        let encoded = BTreeSet::from_iter(authorities.iter().filter_map(|authority| authority.to_der().ok()));
        Some(digest(Vec::from_iter(encoded).concat()))
    }
}

/// In PEM. It has no `Debug`, since it holds a key.
#[derive(Clone)]
pub struct ClientCertificate {
    pub chain: Vec<u8>,
    pub key: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Tls {
    pub trust: Trust,
    pub certificate: Option<ClientCertificate>,
    /// The name that the server must have, if not the URL's host.
    pub server_name: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Protocol {
    Http1,
    Http2,
}

impl Tls {
    /// Adds TLS to the connections that `plain` makes for `https` URLs.
    pub fn over<C>(&self, plain: C, protocol: Protocol) -> Result<HttpsConnector<C>> {
        let mut builder = SslConnector::builder(SslMethod::tls_client())?;
        builder.set_min_proto_version(Some(SslVersion::TLS1_2))?;
        builder.set_alpn_protos(match protocol {
            Protocol::Http1 => b"\x08http/1.1",
            Protocol::Http2 => b"\x02h2",
        })?;
        match &self.trust {
            Trust::System => trust(&mut builder, &system_authorities())?,
            Trust::Only(authorities) => trust(&mut builder, authorities)?,
            Trust::Anyone => builder.set_verify(SslVerifyMode::NONE),
        }
        if let Some(certificate) = &self.certificate {
            present(&mut builder, certificate)?;
        }
        let (mut layer, name) = (HttpsLayer::with_connector(builder)?, self.server_name.clone());
        layer.set_callback(move |connection, url| {
            expect_name(connection, name.as_deref().or(url.host()).unwrap_or_default().trim_matches(['[', ']']))
        });
        Ok(layer.layer(plain))
    }
}

fn certificates_in(pem: &[u8]) -> Result<Vec<X509>> {
    // One by one, since a damaged one must not spoil a bundle.
    let text = String::from_utf8_lossy(pem);
    let blocks = text.split_inclusive("-----END CERTIFICATE-----");
    let found = Vec::from_iter(blocks.filter_map(|block| X509::from_pem(block.as_bytes()).ok()));
    ensure!(!found.is_empty(), "it holds no certificate in PEM");
    Ok(found)
}

/// The OpenSSL that is built in does not know where this system keeps them.
fn system_authorities() -> Vec<X509> {
    rustls_native_certs::load_native_certs().certs.iter().filter_map(|der| X509::from_der(der).ok()).collect()
}

fn trust(builder: &mut SslConnectorBuilder, authorities: &[X509]) -> Result<(), ErrorStack> {
    let mut store = X509StoreBuilder::new()?;
    authorities.iter().try_for_each(|authority| store.add_cert(authority.clone()))?;
    // Each of them is trusted, also an intermediate or the server's own certificate.
    store.set_flags(X509VerifyFlags::PARTIAL_CHAIN)?;
    builder.set_cert_store(store.build());
    // A server that presents one of these very certificates may have marked it for signing others only, which Go
    // does not mind. Its name and its dates are checked all the same.
    let pinned = authorities.to_vec();
    builder.set_verify_callback(SslVerifyMode::PEER, move |is_valid, check| {
        let is_pinned = || check.current_cert().is_some_and(|own| pinned.iter().any(|known| **known == *own));
        is_valid || check.error().as_raw() == INVALID_PURPOSE && check.error_depth() == 0 && is_pinned()
    });
    Ok(())
}

fn present(builder: &mut SslConnectorBuilder, ClientCertificate { chain, key }: &ClientCertificate) -> Result<()> {
    let chain = certificates_in(chain).context("cannot use the client certificate")?;
    // Given no passphrase at all, OpenSSL would ask for one.
    let key = PKey::private_key_from_pem_passphrase(key, b"")
        .map_err(|_| anyhow!("cannot use the client key: it holds no unencrypted key in PEM"))?;
    builder
        .set_certificate(&chain[0])
        .map_err(|error| anyhow!("cannot use the client certificate: {}", reason(&error)))?;
    chain[1..].iter().try_for_each(|issuer| builder.add_extra_chain_cert(issuer.clone()))?;
    let paired = builder.set_private_key(&key).and_then(|()| builder.check_private_key());
    paired.map_err(|_| anyhow!("the client key does not belong to the client certificate"))
}

/// Replaces the library's own check, which lets a common name stand in for missing names and mistakes an IPv6 address.
fn expect_name(connection: &mut ConnectConfiguration, name: &str) -> Result<(), ErrorStack> {
    connection.set_verify_hostname(false);
    connection.set_use_server_name_indication(false);
    connection.param_mut().set_hostflags(X509CheckFlags::NO_PARTIAL_WILDCARDS | X509CheckFlags::NEVER_CHECK_SUBJECT);
    if let Ok(address) = name.parse::<IpAddr>() {
        return connection.param_mut().set_ip(address);
    }
    // To OpenSSL, a leading dot would mean any name below.
    let name = name.trim_matches('.');
    // This refuses an empty name, which would turn the check off.
    connection.set_hostname(name)?;
    connection.param_mut().set_host(name)
}

/// Without OpenSSL's codes and source files.
fn reason(error: &ErrorStack) -> &str {
    error.errors().iter().find_map(openssl::error::Error::reason).unwrap_or("no reason given")
}

fn stack_in<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a ErrorStack> {
    Chain::new(error).find_map(|cause| cause.downcast_ref())
}

pub fn is_about_trust(error: &(dyn Error + 'static)) -> bool {
    stack_in(error).is_some_and(|stack| stack.errors().iter().any(|entry| entry.reason() == Some(VERIFY_FAILED)))
}

/// In plain words, if the failure is OpenSSL's.
pub fn complaint(error: &(dyn Error + 'static)) -> Option<String> {
    let stack = stack_in(error)?;
    if !is_about_trust(error) {
        return Some(format!("TLS failed: {}", reason(stack)));
    }
    // The connector gives the verdict only in its message, after OpenSSL's own.
    let (own, messages) = (format!("{stack}: "), Chain::new(error).map(ToString::to_string));
    let verdict = messages.filter_map(|message| Some(message.strip_prefix(&own)?.to_owned())).next();
    Some(format!("its certificate is not accepted: {}", verdict.as_deref().unwrap_or(VERIFY_FAILED)))
}
