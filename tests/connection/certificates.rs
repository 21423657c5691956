//! The plugin accepts the certificates that kubectl accepts, and no others.

use openssl::nid::Nid;
use openssl::symm::Cipher;

use super::beside::{Both, both, kubeconfig};
use crate::support::certificates::{AUTHORITY, CLIENT, Certificate, Order, SERVER};
use crate::support::server::ADMIN_TOKEN;
use crate::support::*;

/// The lab's server behind this certificate.
fn behind<'a>(lab: &'a Lab, presented: &Certificate, trusted: Option<&Certificate>) -> Both<'a> {
    let api = lab.server().api.clone();
    let server = presented.serve(move |seen| api.call(&seen.method, &seen.path, &Value::Null));
    let authority = trusted.map(|trusted| lab.scratch.write("authority", trusted.pem()));
    both(
        &lab.scratch,
        kubeconfig(json!({"server": server, "certificate-authority": authority}), json!({"token": ADMIN_TOKEN})),
    )
}

#[test]
fn a_server_is_trusted_by_any_certificate_of_its_chain() {
    let (lab, root) = (Lab::new(), AUTHORITY.signed_by(None));
    let intermediate = Order { common_name: "intermediate", ..AUTHORITY }.signed_by(Some(&root));
    let (own, below) = (SERVER.signed_by(Some(&root)), SERVER.signed_by(Some(&intermediate)));
    let (self_signed, as_authority) = (SERVER.signed_by(None), Order { is_authority: true, ..SERVER }.signed_by(None));
    let p521 = Order { curve: Nid::SECP521R1, ..SERVER }.signed_by(Some(&root));
    for (presented, trusted) in [
        (&own, &root),
        (&own, &own),
        (&below, &intermediate),
        (&self_signed, &self_signed),
        (&as_authority, &as_authority),
        (&p521, &root),
    ] {
        behind(&lab, presented, Some(trusted)).connect();
    }
}

#[test]
fn a_damaged_certificate_does_not_spoil_a_bundle() {
    let (lab, root) = (Lab::new(), AUTHORITY.signed_by(None));
    let bundle = lab.scratch.write("bundle", root.pem().replacen("MII", "AAA", 1) + &root.pem());
    behind(&lab, &SERVER.signed_by(Some(&root)), None).flags(format!("--certificate-authority {bundle}")).connect();
}

#[test]
fn a_wrong_name_a_wrong_authority_and_an_expired_certificate_fail() {
    let (lab, root) = (Lab::new(), AUTHORITY.signed_by(None));
    let issued = |order: Order| order.signed_by(Some(&root));
    let (good, expired) = (issued(SERVER), issued(Order { has_expired: true, ..SERVER }));
    let elsewhere = issued(Order { name: Some("kube.example.com"), ..SERVER });
    let self_signed = |order: Order| Order { is_authority: true, ..order }.signed_by(None);
    let (own, own_expired) = (self_signed(SERVER), self_signed(Order { has_expired: true, ..SERVER }));
    let old_root = Order { has_expired: true, ..AUTHORITY }.signed_by(None);
    for (presented, trusted, flags, cause) in [
        (&elsewhere, &root, "", "IP address mismatch"),
        (&elsewhere, &elsewhere, "", "IP address mismatch"),
        (&elsewhere, &root, "--tls-server-name example.com", "hostname mismatch"),
        (&good, &root, "--tls-server-name server", "hostname mismatch"),
        (&good, &Order { common_name: "other", ..AUTHORITY }.signed_by(None), "", "issuer"),
        (&good, &AUTHORITY.signed_by(None), "", "signature"),
        (&good, &issued(SERVER), "", "issuer"),
        (&SERVER.signed_by(Some(&good)), &good, "", "not accepted"),
        (&own, &own, "--tls-server-name example.com", "hostname mismatch"),
        (&own, &self_signed(SERVER), "", "self-signed"),
        (&own_expired, &own_expired, "", "expired"),
        (&elsewhere, &root, "--tls-server-name .example.com", "hostname mismatch"),
        (&expired, &root, "", "expired"),
        (&expired, &expired, "", "expired"),
        (&SERVER.signed_by(Some(&old_root)), &old_root, "", "expired"),
    ] {
        behind(&lab, presented, Some(trusted)).flags(flags).fail().says(cause).says("certificate-authority");
    }
    behind(&lab, &elsewhere, Some(&root)).flags("--tls-server-name kube.example.com").connect();
    behind(&lab, &expired, Some(&root)).flags("--insecure-skip-tls-verify").connect();
    behind(&lab, &expired, Some(&root)).flags("--insecure-skip-tls-verify=True").connect();
    behind(&lab, &expired, Some(&root)).flags("--insecure-skip-tls-verify=false").fail();
}

#[test]
fn the_systems_authorities_count_only_where_the_kubeconfig_names_none() {
    let (lab, root) = (Lab::new(), AUTHORITY.signed_by(None));
    let (server, system) = (SERVER.signed_by(Some(&root)), lab.scratch.write("system", root.pem()));
    behind(&lab, &server, None).fail().says("issuer");
    behind(&lab, &server, None).env("SSL_CERT_FILE", &system).connect();
    behind(&lab, &server, Some(&AUTHORITY.signed_by(None))).env("SSL_CERT_FILE", &system).fail();
}

#[test]
fn a_client_certificate_may_be_of_version_1_or_have_a_p521_key() {
    let lab = Lab::new();
    let authority = Certificate::read(&lab.server().folder.join("clients"));
    let with = |chain: String, key: String| {
        let user =
            json!({"client-certificate": lab.scratch.write("crt", chain), "client-key": lab.scratch.write("key", key)});
        both(&lab.scratch, lab.server().kubeconfig(&lab.url, user))
    };
    for order in [CLIENT, Order { curve: Nid::SECP521R1, ..CLIENT }] {
        let own = order.signed_by(Some(&authority));
        with(own.pem(), own.key_pem()).connect();
    }
    let intermediate = AUTHORITY.signed_by(Some(&authority));
    let own = CLIENT.signed_by(Some(&intermediate));
    with(own.pem() + &intermediate.pem(), own.key_pem()).connect();
    with(own.pem(), own.key_pem()).fail().says("401");
    with(own.pem(), intermediate.key_pem()).fail().says("does not belong");
    let encrypted = own.key.private_key_to_pem_pkcs8_passphrase(Cipher::aes_128_cbc(), b"secret").unwrap();
    with(own.pem(), String::from_utf8(encrypted).unwrap()).fail().says("no unencrypted key");
}
