//! Turns a token file or an exec plugin into plain credentials. kube would run the plugin three
//! times, print its output on failure, hide its install hint, and keep a token's final newline.

use std::io::{ErrorKind, IsTerminal};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use crate::error::hinted;

/// Whether resolving again can give fresher credentials.
pub fn can_renew(auth: &AuthInfo) -> bool {
    auth.token_file.is_some() || auth.exec.is_some()
}

pub fn resolve(mut auth: AuthInfo) -> Result<AuthInfo> {
    auth.token.take_if(|token| token.expose_secret().is_empty());
    if let Some(path) = auth.token_file.take().filter(|path| !path.is_empty()) {
        let token = std::fs::read_to_string(&path).with_context(|| format!("cannot read the token file {path}"))?;
        auth.token = Some(token.into());
    }
    if let Some(plugin) = auth.exec.take()
        && auth.token.is_none()
    {
        let status = run(&plugin)?;
        let field = |name: &str| status[name].as_str().filter(|text| !text.is_empty());
        auth.token = field("token").map(Into::into);
        match field("clientCertificateData").zip(field("clientKeyData")) {
            Some((certificate, key)) => {
                auth.client_certificate_data = Some(BASE64_STANDARD.encode(certificate));
                auth.client_key_data = Some(BASE64_STANDARD.encode(key).into());
            }
            None => ensure!(auth.token.is_some(), "the credential plugin gave neither a token nor a certificate"),
        }
    }
    if let Some(token) = &mut auth.token {
        *token = token.expose_secret().trim().into();
        // kube panics on such a token.
        ensure!(http::HeaderValue::from_str(token.expose_secret()).is_ok(), "the token holds a control character");
    }
    Ok(auth)
}

/// The `status` of the plugin's ExecCredential.
fn run(plugin: &ExecConfig) -> Result<Value> {
    let program = plugin.command.as_deref().context("the kubeconfig's exec section has no command")?;
    let interactive = plugin.interactive_mode != Some(ExecInteractiveMode::Never) && std::io::stdin().is_terminal();
    let mut request =
        json!({"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": {"interactive": interactive}});
    if let Some(cluster) = &plugin.cluster {
        request["spec"]["cluster"] = json!(cluster);
    }
    let variables = plugin.env.iter().flatten().filter_map(|entry| entry.get("name").zip(entry.get("value")));
    let output = Command::new(program)
        .args(plugin.args.iter().flatten())
        .envs(variables)
        .env("KUBERNETES_EXEC_INFO", request.to_string())
        .stdin(if interactive { Stdio::inherit() } else { Stdio::null() })
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| {
            let hint = if error.kind() == ErrorKind::NotFound { plugin.install_hint.as_deref() } else { None };
            let message = format!("cannot run the credential plugin {program}: {error}");
            hinted(message, hint.unwrap_or("install it, or correct the kubeconfig's exec section").trim())
        })?;
    ensure!(output.status.success(), "the credential plugin {program} failed ({})", output.status);
    let credential: Value = serde_yaml::from_slice(&output.stdout)
        .map_err(|_| anyhow!("the credential plugin {program} did not print an ExecCredential"))?;
    Ok(credential["status"].clone())
}
