//! Kubeconfigs, flags and proxies work, or fail, as they do for kubectl.

use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;

use super::beside::{both, kubeconfig};
use crate::support::certificates::{AUTHORITY, CLIENT, Certificate};
use crate::support::proxy::{Seen, read_request};
use crate::support::server::{ADMIN_TOKEN, GUEST_TOKEN};
use crate::support::*;

fn authority(lab: &Lab) -> String {
    lab.server().folder.join("apiserver.crt").display().to_string()
}

fn admin() -> Value {
    json!({"token": ADMIN_TOKEN})
}

#[test]
fn base64_may_be_wrapped_and_unset_fields_may_be_empty() {
    let lab = Lab::new();
    let own = CLIENT.signed_by(Some(&Certificate::read(&lab.server().folder.join("clients"))));
    let wrapped = |pem: String| String::from_iter(pem.as_bytes().chunks(48).map(|line| BASE64.encode(line) + "\r\n"));
    let cluster = json!({
        "server": lab.url, "certificate-authority-data": wrapped(std::fs::read_to_string(authority(&lab)).unwrap()),
        "certificate-authority": "", "proxy-url": "", "tls-server-name": "",
    });
    let user = json!({
        "client-certificate-data": wrapped(own.pem()), "client-key-data": wrapped(own.key_pem()),
        "client-certificate": "", "token": "", "tokenFile": "", "username": "", "password": "", "as": "", "exec": null,
    });
    both(&lab.scratch, kubeconfig(cluster, user)).flags("--context= --server= --token= --kubeconfig=").connect();

    std::fs::copy(authority(&lab), lab.scratch.path("beside.crt")).unwrap();
    let by_hand = format!(
        "\u{feff}current-context: old\ncurrent-context: a\ncontexts:\n{}- {{name: a, context: {{cluster: a, user: a, namespace: ''}}}}
clusters: [{{name: a, cluster: {{server: '{}/', certificate-authority: beside.crt, certificate-authority-data: '', insecure-skip-tls-verify: no}}}}]
users: [{{name: a, user: {{token: {ADMIN_TOKEN}, client-key-data: '', client-certificate-data: ''}}}}]",
        "# an old context\n".repeat(200),
        lab.url
    );
    both(&lab.scratch, by_hand).connect();
}

#[test]
fn unquoted_words_keep_their_spelling_and_a_misplaced_key_is_not_printed() {
    let lab = Lab::new();
    let script = format!(r#"echo "$0 $1 $ON" >&2; echo '{{"status": {{"token": "{ADMIN_TOKEN}"}}}}'"#);
    let config = format!(
        "current-context: 7\ncontexts: [{{name: 7, context: {{cluster: y, user: 007, namespace: no}}}}]
clusters: [{{name: y, cluster: {{server: '{}', insecure-skip-tls-verify: yes}}}}]
users: [{{name: 007, user: {{exec: {{command: sh, args: [-c, {}, 012345670123, 1e3], env: [{{name: ON, value: true}}]}}}}}}]",
        lab.url,
        json!(script)
    );
    both(&lab.scratch, config).plugin().ok().says("012345670123 1e3 true");

    let own = CLIENT.signed_by(None);
    for key in [own.key_pem(), BASE64.encode(own.key_pem())] {
        let user = json!({"client-certificate-data": BASE64.encode(own.pem()), "client-key": key});
        let ran =
            both(&lab.scratch, lab.server().kubeconfig(&lab.url, user)).fail().says("where a file's name belongs");
        assert!(!ran.err.contains(&key[40..60]));
    }
}

#[test]
fn only_the_entries_in_use_must_make_sense() {
    let lab = Lab::new();
    let mut config = lab.server().kubeconfig(&lab.url, admin());
    let mut add = |list: &str, entry: Value| config[list].as_array_mut().unwrap().push(entry);
    add("contexts", json!({"name": "no-cluster", "context": {"user": "test"}}));
    add("contexts", json!({"name": "nothing", "context": null}));
    add("users", json!({"name": "odd", "user": {"exec": {"command": "x", "interactiveMode": "hunter2", "env": null}}}));
    add("users", json!({"name": "bare", "user": {"auth-provider": {"name": "oidc", "config": null}}}));
    add("clusters", json!({"name": "gone", "cluster": {"certificate-authority": "/no/such/file"}}));
    let with = |flags| both(&lab.scratch, &config).flags(flags);
    with("").connect();
    assert!(!with("--user odd").fail().says("exec.interactiveMode").err.contains("hunter2"));
    with("--cluster gone").fail().says("no server");
    with("--user nobody").fail().says("no user \"nobody\"").says("test, odd, bare");
    with("--cluster none").fail().says("no cluster \"none\"").says("test, gone");
    with("--context nothing --cluster test --user test").connect();
}

#[test]
fn flags_replace_parts_of_the_context_or_all_of_it() {
    let lab = Lab::new();
    let (url, trusted) = (&lab.url, authority(&lab));
    let alone =
        |flags: &str| both(&lab.scratch, "").env("KUBECONFIG", "/no/such/file").flags(format!("-s {url} {flags}"));
    alone(&format!("--certificate-authority {trusted} --token {ADMIN_TOKEN}")).connect();
    alone(&format!("--token {ADMIN_TOKEN}")).fail().says("not accepted");
    let own = CLIENT.signed_by(Some(&Certificate::read(&lab.server().folder.join("clients"))));
    let (chain, key) = (lab.scratch.write("crt", own.pem()), lab.scratch.write("key", own.key_pem()));
    alone(&format!("--insecure-skip-tls-verify --client-certificate {chain} --client-key {key}")).connect();
    alone(&format!("--insecure-skip-tls-verify --client-certificate {chain}")).fail().says("--client-key");
    alone(&format!("--insecure-skip-tls-verify --certificate-authority {trusted}")).plugin().exits(2);

    let stranger = BASE64.encode(AUTHORITY.signed_by(None).pem());
    let wrong =
        json!({"server": "https://127.0.0.1:1", "certificate-authority-data": stranger, "tls-server-name": "other"});
    let plugin = json!({"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "false"});
    let flags = format!("--server={url} --certificate-authority={trusted} --token={ADMIN_TOKEN}");
    for user in [json!({"token": GUEST_TOKEN}), json!({"exec": plugin})] {
        both(&lab.scratch, kubeconfig(wrong.clone(), user)).flags(&flags).connect();
    }
}

#[test]
fn a_uid_is_impersonated_and_kubectls_levels_turn_the_log_on() {
    let lab = Lab::new();
    let direct = |flags| both(&lab.scratch, lab.server().kubeconfig(&lab.url, admin())).flags(flags);
    for flags in ["-v=6", "-v 6", "--v=6", "--v 6", "-v6"] {
        assert!(!direct(flags).connect().says("GET https://").err.contains(ADMIN_TOKEN));
    }
    for flags in ["-v", "-vv", "--verbose", "-vn shop"] {
        direct(flags).plugin().ok().says("GET https://");
    }
    assert_eq!(direct("-v=0").connect().err, "");
    direct("--as boss --as-uid 7 --as-group system:masters").connect();
    lab.sched("-v 6 --as boss --as-uid 7 --as-group system:masters workers --dry-run").ok();
    assert_eq!(lab.proxy.seen()[0].header("impersonate-uid"), Some("7"));
}

#[test]
fn a_server_without_a_scheme_is_plain_http_and_gets_no_credentials() {
    let lab = Lab::new();
    let (plain, secure) = (&lab.proxy.url["http://".len()..], &lab.url["https://".len()..]);
    // What `kubectl proxy` does.
    lab.proxy.on(|seen| {
        assert_eq!(seen.header("authorization"), None);
        Some(Fault::Ask("authorization", "Bearer token-of-the-administrator"))
    });
    both(&lab.scratch, lab.server().kubeconfig(plain, admin())).connect();
    for server in [plain, &lab.proxy.url] {
        both(&lab.scratch, lab.server().kubeconfig(&lab.url, admin())).flags(format!("-s {server}")).connect();
    }
    both(&lab.scratch, "").flags(format!("-s {plain} --token hunter2 --insecure-skip-tls-verify")).connect();
    both(&lab.scratch, lab.server().kubeconfig("http://127.0.0.1:1", admin()))
        .flags(format!("-s {}", lab.proxy.url))
        .connect();
    both(&lab.scratch, lab.server().kubeconfig(secure, admin())).fail().says("begin its address with https://");
    for server in ["https://", "/api", "https://u:hunter2/x@127.0.0.1:1", "ftp://127.0.0.1:1", "a b"] {
        let ran = both(&lab.scratch, lab.server().kubeconfig(server, admin())).plugin().exits(1).says("not a URL");
        assert!(!ran.err.contains("hunter2"));
    }
}

/// A proxy that tunnels to the lab's server whatever it is asked for. Returns its address and what it was asked.
fn tunnel(lab: &Lab) -> (String, mpsc::Receiver<Seen>) {
    let (listener, (tell, asked)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let (address, target) = (listener.local_addr().unwrap().to_string(), lab.url["https://".len()..].to_owned());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let Some(seen) = read_request(&client) else { continue };
            tell.send(seen).ok();
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").ok();
            let server = TcpStream::connect(&target).unwrap();
            for (mut from, mut to) in [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)] {
                std::thread::spawn(move || io::copy(&mut from, &mut to).and(to.shutdown(std::net::Shutdown::Both)));
            }
        }
    });
    (address, asked)
}

#[test]
fn no_proxy_exempts_what_it_does_for_kubectl() {
    let lab = Lab::new();
    let ((proxy, asked), port) = (tunnel(&lab), lab.url.rsplit(':').next().unwrap());
    // It leads to this machine, but is no loopback address, which would never be proxied.
    let cluster = json!({"server": format!("https://0.0.0.0:{port}"), "certificate-authority": authority(&lab), "tls-server-name": "kubernetes"});
    for (list, is_proxied) in [
        ("", true),
        ("example.com,", true),
        ("0.0.0.0:1,10.0.0.0/8", true),
        ("0.0.0.0,", false),
        (&format!("x, 0.0.0.0:{port}"), false),
        ("0.0.0.0/8", false),
        ("*", false),
    ] {
        let both =
            both(&lab.scratch, kubeconfig(cluster.clone(), admin())).env("HTTPS_PROXY", &proxy).env("NO_PROXY", list);
        both.kubectl().ok();
        assert_eq!(asked.try_iter().count() > 0, is_proxied, "{list}");
        both.plugin().ok();
        assert_eq!(asked.try_iter().count() > 0, is_proxied, "{list}");
    }
}

#[test]
fn a_proxys_password_is_sent_to_it_and_never_printed() {
    let lab = Lab::new();
    let (proxy, asked) = tunnel(&lab);
    let through = |url: String| {
        let cluster = json!({"server": lab.url, "certificate-authority": authority(&lab), "proxy-url": url});
        both(&lab.scratch, kubeconfig(cluster, admin())).env("NO_PROXY", "*").flags("-v=6")
    };
    assert!(!through(format!("http://me:hunter2%40@{proxy}")).connect().err.contains("hunter2"));
    let logins = Vec::from_iter(asked.try_iter().map(|seen| seen.header("proxy-authorization").unwrap().to_owned()));
    assert!(logins.len() > 1 && logins.iter().all(|login| *login == format!("Basic {}", BASE64.encode("me:hunter2@"))));
    for url in [
        format!("ftp://me:hunter2@{proxy}"),
        format!("me:hunter2@{proxy}"),
        format!("http://me:hunter2/x@{proxy}"),
        format!("http://me:hunter2 x@{proxy}"),
        "http://me:hunter2@127.0.0.1:1".to_owned(),
        "socks5://me:hunter2@127.0.0.1:1".to_owned(),
    ] {
        assert!(!through(url).fail().says("proxy").err.contains("hunter2"));
    }
}

#[test]
fn the_new_flags_are_only_in_the_long_help_and_no_secret_is_in_a_manifest() {
    let (short, long) = (sched("gate -h").ok().out, sched("gate --help").ok().out);
    for flag in ["--server", "--token", "--cluster", "--user", "--client-key", "--tls-server-name", "--as-uid"] {
        assert!(long.contains(flag) && !short.contains(flag), "{flag}");
    }
    for flags in [
        "--token hunter2",
        "--token=hunter2 --token=",
        "-s me:hunter2@a -s b",
        "--client-key LS0tLS1CRUdJTihunter2",
        "-shttps://me:hunter2@a -s b",
    ] {
        let ran = sched(&format!("manifests gate -- {flags}")).exits(2).says("Secret");
        assert!(ran.out.is_empty() && !ran.err.contains("hunter2"));
    }
    sched("manifests spread -- --as boss --as-uid 7").ok().shows("- uids");
}
