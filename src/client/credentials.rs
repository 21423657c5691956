//! Turns a kubeconfig's user into plain credentials. kube would run a plugin three times, print its output on
//! failure, hide its install hint, keep a token's final newline, and drop a new refresh token.

use std::fs;
use std::io::{ErrorKind, IsTerminal};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use super::kubeconfig::{UserEntry, data_or_file};
use super::oidc;
use super::tls::ClientCertificate;
use crate::error::hinted;

#[derive(Clone)]
pub struct Credentials {
    pub user: AuthInfo,
    pub entry: Option<UserEntry>,
}

impl Credentials {
    /// Whether resolving again can give fresher ones.
    pub fn can_renew(&self) -> bool {
        self.user.token_file.is_some() || self.user.exec.is_some() || self.user.auth_provider.is_some()
    }

    /// What travels in headers, and the certificate. Blocks while a plugin or a provider answers.
    pub fn resolve(self) -> Result<(AuthInfo, Option<ClientCertificate>)> {
        let Self { mut user, entry } = self;
        let mut certificate = certificate_of(&user)?;
        match user.token_file.take().map(fs::read_to_string) {
            Some(Ok(token)) => user.token = Some(token.into()),
            // Without its name, which may be the token itself in the wrong field.
            Some(Err(error)) if user.token.is_none() => return Err(error).context("cannot read the user's tokenFile"),
            _ => {}
        }
        let has_login = user.token.is_some() || user.username.is_some();
        if let Some(provider) = user.auth_provider.take_if(|provider| has_login || provider.name == "oidc")
            && let Some(entry) = entry.filter(|_| !has_login)
        {
            user.token = Some(oidc::id_token(&provider.config, &entry)?.into());
        }
        if let Some(plugin) = user.exec.take().filter(|_| !has_login && certificate.is_none()) {
            let status = run(&plugin)?;
            let field = |name: &str| status[name].as_str().filter(|text| !text.is_empty());
            user.token = field("token").map(Into::into);
            let pair = field("clientCertificateData").zip(field("clientKeyData"));
            certificate = pair.map(|(chain, key)| ClientCertificate { chain: chain.into(), key: key.into() });
            ensure!(
                user.token.is_some() || pair.is_some(),
                "the credential plugin gave neither a token nor a certificate"
            );
        }
        if let Some(token) = &mut user.token {
            *token = token.expose_secret().trim().into();
            // kube panics on such a token.
            ensure!(http::HeaderValue::from_str(token.expose_secret()).is_ok(), "the token holds a control character");
        }
        Ok((user, certificate))
    }
}

fn certificate_of(user: &AuthInfo) -> Result<Option<ClientCertificate>> {
    let chain = data_or_file(user.client_certificate_data.as_deref(), user.client_certificate.as_deref());
    let Some(chain) = chain.context("cannot use the client certificate")? else { return Ok(None) };
    let key = data_or_file(user.client_key_data.as_ref().map(ExposeSecret::expose_secret), user.client_key.as_deref());
    let key = key.context("cannot use the client key")?;
    let key = key.ok_or_else(|| hinted("the client certificate has no key", "pass --client-key, or add client-key"))?;
    Ok(Some(ClientCertificate { chain, key }))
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
    let entries = plugin.env.iter().flatten();
    let variables =
        entries.filter_map(|entry| Some((entry.get("name")?, entry.get("value").map_or("", String::as_str))));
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
