//! Certificates of the odd sorts that people have, and a small HTTPS server to present them.

use std::io::Write;
use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;

use openssl::asn1::Asn1Time;
use openssl::bn::BigNum;
use openssl::ec::{EcGroup, EcKey};
use openssl::hash::MessageDigest;
use openssl::nid::Nid;
use openssl::pkey::{PKey, Private};
use openssl::ssl::{SslAcceptor, SslMethod};
use openssl::x509::extension::{BasicConstraints, KeyUsage, SubjectAlternativeName};
use openssl::x509::{X509, X509Name};
use serde_json::Value;

use super::proxy::{Seen, read_request};

#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub common_name: &'a str,
    /// Without it and `is_authority`, the certificate is of X.509 version 1.
    pub name: Option<&'a str>,
    pub is_authority: bool,
    pub has_expired: bool,
    pub curve: Nid,
}

pub const CLIENT: Order =
    Order { common_name: "someone", name: None, is_authority: false, has_expired: false, curve: Nid::X9_62_PRIME256V1 };
pub const SERVER: Order = Order { common_name: "server", name: Some("127.0.0.1"), ..CLIENT };
pub const AUTHORITY: Order = Order { common_name: "authority", is_authority: true, ..CLIENT };

pub struct Certificate {
    x509: X509,
    pub key: PKey<Private>,
}

impl Order<'_> {
    /// It belongs to `system:masters`.
    pub fn signed_by(self, issuer: Option<&Certificate>) -> Certificate {
        let key = PKey::from_ec_key(EcKey::generate(&EcGroup::from_curve_name(self.curve).unwrap()).unwrap()).unwrap();
        let mut subject = X509Name::builder().unwrap();
        subject.append_entry_by_text("O", "system:masters").unwrap();
        subject.append_entry_by_text("CN", self.common_name).unwrap();
        let subject = subject.build();
        let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64;
        let hours = |hours: i64| Asn1Time::from_unix(now + hours * 3600).unwrap();
        let mut x509 = X509::builder().unwrap();
        x509.set_version(if self.name.is_some() || self.is_authority { 2 } else { 0 }).unwrap();
        x509.set_serial_number(&BigNum::from_u32(1).unwrap().to_asn1_integer().unwrap()).unwrap();
        x509.set_subject_name(&subject).unwrap();
        x509.set_issuer_name(issuer.map_or(&subject, |issuer| issuer.x509.subject_name())).unwrap();
        x509.set_pubkey(&key).unwrap();
        x509.set_not_before(&hours(-2)).unwrap();
        x509.set_not_after(&hours(if self.has_expired { -1 } else { 2 })).unwrap();
        if self.is_authority {
            x509.append_extension(BasicConstraints::new().critical().ca().build().unwrap()).unwrap();
            x509.append_extension(KeyUsage::new().key_cert_sign().build().unwrap()).unwrap();
        }
        if let Some(name) = self.name {
            let mut names = SubjectAlternativeName::new();
            if name.parse::<std::net::IpAddr>().is_ok() {
                names.ip(name)
            } else {
                names.dns(name)
            };
            x509.append_extension(names.build(&x509.x509v3_context(None, None)).unwrap()).unwrap();
        }
        x509.sign(issuer.map_or(&key, |issuer| &issuer.key), MessageDigest::sha256()).unwrap();
        Certificate { x509: x509.build(), key }
    }
}

impl Certificate {
    /// From `STEM.crt` and `STEM.key`.
    pub fn read(stem: &Path) -> Self {
        let [x509, key] = ["crt", "key"].map(|ending| std::fs::read(stem.with_extension(ending)).unwrap());
        Self { x509: X509::from_pem(&x509).unwrap(), key: PKey::private_key_from_pem(&key).unwrap() }
    }

    pub fn pem(&self) -> String {
        String::from_utf8(self.x509.to_pem().unwrap()).unwrap()
    }

    /// In the form that `openssl ecparam` writes.
    pub fn key_pem(&self) -> String {
        String::from_utf8(self.key.ec_key().unwrap().private_key_to_pem().unwrap()).unwrap()
    }

    /// Answers on 127.0.0.1, and returns the URL.
    pub fn serve(&self, answer: impl Fn(&Seen) -> (u16, Value) + Send + Sync + 'static) -> String {
        let mut tls = SslAcceptor::mozilla_intermediate_v5(SslMethod::tls()).unwrap();
        tls.set_certificate(&self.x509).unwrap();
        tls.set_private_key(&self.key).unwrap();
        let (shared, listener) = (Arc::new((tls.build(), answer)), TcpListener::bind("127.0.0.1:0").unwrap());
        let url = format!("https://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for (stream, shared) in listener.incoming().flatten().zip(std::iter::repeat(shared)) {
                std::thread::spawn(move || {
                    let mut stream = shared.0.accept(stream).ok()?;
                    let (code, body) = shared.1(&read_request(&mut stream)?);
                    let (body, headers) = (body.to_string(), "content-type: application/json\r\nconnection: close");
                    write!(stream, "HTTP/1.1 {code} Reply\r\n{headers}\r\ncontent-length: {}\r\n\r\n{body}", body.len())
                        .ok()
                });
            }
        });
        url
    }
}
