//! An OIDC provider that accepts each refresh token once, shared by kubectl and the plugin.

use std::collections::HashMap;
use std::os::unix::fs::PermissionsExt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD as BASE64, BASE64_URL_SAFE_NO_PAD};

use super::beside::{OURS, both};
use crate::support::certificates::SERVER;
use crate::support::run::{BINARY, command};
use crate::support::*;

#[derive(Default)]
struct State {
    refreshes: usize,
    wants_the_client_in_the_form: bool,
    delay: Duration,
}

fn expired() -> String {
    format!("e30.{}.e30", BASE64_URL_SAFE_NO_PAD.encode(r#"{"exp": 1}"#))
}

/// Returns a kubeconfig whose ID token has expired.
fn logged_in(lab: &Lab) -> (Value, Arc<Mutex<State>>) {
    // A ServiceAccount's token is a JWT that this server accepts, as an ID token would be.
    lab.apply(&sched("manifests spread --rbac-only").ok().out);
    let id_token = lab.token_of("kube-system/kubectl-sched-spread");
    let line = format!("{OURS} --token {id_token}");
    eventually("the user to be let in", || lab.sched(&line).code == 0);

    let (certificate, state) = (SERVER.signed_by(None), Arc::new(Mutex::new(State::default())));
    let shared = state.clone();
    let issuer = certificate.serve(move |seen| {
        if seen.path == "/realm/.well-known/openid-configuration" {
            return (200, json!({"token_endpoint": format!("https://{}/token?x=1", seen.header("host").unwrap())}));
        }
        let form: HashMap<_, _> = form_urlencoded::parse(seen.body.as_bytes()).into_owned().collect();
        let mut state = shared.lock().unwrap();
        let is_known = match state.wants_the_client_in_the_form {
            true => form.get("client_secret").is_some_and(|secret| secret == "a&b"),
            false => seen.header("authorization") == Some(&format!("Basic {}", BASE64.encode("kube:a%26b"))),
        };
        if !is_known || seen.path != "/token?x=1" || form["refresh_token"] != format!("hunter2-{}", state.refreshes) {
            return (400, json!({"error": "invalid_grant", "error_description": seen.body}));
        }
        state.refreshes += 1;
        std::thread::sleep(state.delay);
        (
            200,
            json!({"access_token": "x", "id_token": id_token, "refresh_token": format!("hunter2-{}", state.refreshes)}),
        )
    });
    let settings = json!({
        "idp-issuer-url": format!("{issuer}/realm/"), "idp-certificate-authority-data": BASE64.encode(certificate.pem()),
        "client-id": "kube", "client-secret": "a&b", "id-token": expired(), "refresh-token": "hunter2-0",
    });
    (lab.server().kubeconfig(&lab.url, json!({"auth-provider": {"name": "oidc", "config": settings}})), state)
}

fn saved(lab: &Lab, file: &str) -> Value {
    serde_yaml::from_str(&lab.scratch.read(file)).unwrap()
}

fn settings(kubeconfig: &mut Value) -> &mut Value {
    &mut kubeconfig["users"][0]["user"]["auth-provider"]["config"]
}

#[test]
fn kubectl_and_the_plugin_take_turns_with_one_login() {
    let lab = Lab::new();
    let (mut config, state) = logged_in(&lab);
    for turn in 1..=4 {
        state.lock().unwrap().wants_the_client_in_the_form = turn > 2;
        let both = both(&lab.scratch, &config).flags("-v=6");
        if turn % 2 == 1 {
            assert!(!both.plugin().ok().err.contains("hunter2"));
        }
        both.connect();
        assert_eq!(state.lock().unwrap().refreshes, turn);
        config = saved(&lab, "config");
        settings(&mut config)["id-token"] = json!(expired());
    }
    settings(&mut config)["refresh-token"] = json!("hunter2-0");
    assert!(!both(&lab.scratch, &config).fail().says("invalid_grant").says("log in again").err.contains("hunter2"));
}

#[test]
fn only_the_tokens_change_in_the_file_that_holds_the_user() {
    let lab = Lab::new();
    let (mut config, _) = logged_in(&lab);
    config["extensions"] = json!([{"name": "no", "extension": {"a": ["0644", "12e4567", "", 7, null], "b": "x\ny"}}]);
    settings(&mut config).as_object_mut().unwrap().remove("id-token");
    let (real, link) = (lab.scratch.write("dotfiles/real", &config), lab.scratch.path("link"));
    std::fs::set_permissions(&real, std::fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();

    let first = "current-context: test # untouched";
    both(&lab.scratch, first).env("KUBECONFIG", format!("{}:{link}", lab.scratch.path("config"))).plugin().ok();
    let mut after = saved(&lab, "dotfiles/real");
    let tokens = json!({"id-token": settings(&mut after)["id-token"].as_str().unwrap(), "refresh-token": "hunter2-1"});
    json_patch::merge(settings(&mut config), &tokens);
    assert_eq!((after, lab.scratch.read("config").as_str()), (config, first));
    assert_eq!(std::fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(std::fs::symlink_metadata(&link).unwrap().is_symlink() && !std::fs::exists(link + ".lock").unwrap());
    assert_eq!(std::fs::read_dir(lab.scratch.path("dotfiles")).unwrap().count(), 1);
}

#[test]
fn a_token_is_spent_once_and_neither_under_a_lock_nor_in_vain() {
    let lab = Lab::new();
    let (config, state) = logged_in(&lab);
    let (both, lock) = (both(&lab.scratch, &config), lab.scratch.write("config.lock", ""));
    both.plugin().exits(1).says("is locked").says(&lock);
    assert_eq!(state.lock().unwrap().refreshes, 0);
    std::fs::remove_file(lock).unwrap();

    state.lock().unwrap().delay = Duration::from_secs(3);
    let line = format!("{OURS} --kubeconfig {}", lab.scratch.path("config"));
    let mut first = command(BINARY, &line.replace(OURS, "check")).spawn().unwrap();
    eventually("the refresh to begin", || state.try_lock().is_err() || first.try_wait().unwrap().is_some());
    let second = command(BINARY, &line).spawn().unwrap();
    run::signal(&first, rustix::process::Signal::TERM);
    Ran::after(first).exits(1).says("Waiting for the OIDC provider");
    Ran::after(second).ok();
    assert_eq!(settings(&mut saved(&lab, "config"))["refresh-token"], "hunter2-1");
}

#[test]
fn a_kubeconfig_that_cannot_be_written_still_connects() {
    let lab = Lab::new();
    let (config, _) = logged_in(&lab);
    let mut piped = command(BINARY, &format!("{OURS} --kubeconfig /proc/self/fd/0"));
    Ran::fed(&mut piped, config.to_string()).ok().says("you may have to log in again");
}
