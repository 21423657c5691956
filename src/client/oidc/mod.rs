//! The `oidc` auth provider. A provider may accept each refresh token only once, so the next one is saved for kubectl.

mod provider;
mod store;

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::Value;
use tokio::runtime::Handle;
use tracing::{debug, info, warn};

use self::provider::Provider;
use super::kubeconfig::UserEntry;
use crate::error::hinted;

const ID_TOKEN: &str = "id-token";
const REFRESH_TOKEN: &str = "refresh-token";
/// A token with less time left counts as expired.
const MARGIN_SECONDS: f64 = 10.0;

/// Held from spending a refresh token until its successor is saved.
static SPENDING: Mutex<()> = Mutex::new(());

/// The `config` of the auth provider.
type Settings = HashMap<String, String>;

/// Waits for a refresh that was left behind, as by a deadline: exiting now would log the user out.
pub fn finish_refreshing() {
    std::mem::forget(SPENDING.try_lock().or_else(|_| {
        info!("Waiting for the OIDC provider, so that its new token is not lost.");
        SPENDING.lock()
    }));
}

/// One that has not expired. Blocks while it asks the provider.
pub fn id_token(settings: &Settings, entry: &UserEntry) -> Result<String> {
    if let Some(token) = unexpired(settings) {
        return Ok(token);
    }
    let _turn = store::take_turn(entry);
    // Whoever had the turn before may have refreshed it.
    let settings = store::read(entry).unwrap_or_else(|| settings.clone());
    if let Some(token) = unexpired(&settings) {
        return Ok(token);
    }
    let failure = |error: anyhow::Error| {
        let message = format!("cannot refresh the expired OIDC token of the user {:?}: {error:#}", entry.name);
        hinted(message, "if kubectl fails in the same way, log in again")
    };
    let spent = settings.get(REFRESH_TOKEN).context("the kubeconfig has no refresh-token").map_err(failure)?;
    let provider = Handle::current().block_on(Provider::discover(&settings)).map_err(failure)?;
    store::wait_for_lock(entry)?;

    let _spending = SPENDING.lock().unwrap_or_else(PoisonError::into_inner);
    let tokens = Handle::current().block_on(provider.refresh(spent)).map_err(failure)?;
    let changes = [(ID_TOKEN, tokens.id_token.as_deref()), (REFRESH_TOKEN, tokens.refresh_token.as_deref())];
    let is_rotated = tokens.refresh_token.as_ref().is_some_and(|new| new != spent);
    match store::save(entry, &changes) {
        Ok(()) => debug!("refreshed the OIDC token, and saved it in {}", entry.file.display()),
        Err(error) if is_rotated => {
            warn!("{error:#}; the provider replaced the refresh token, so you may have to log in again")
        }
        // A kubeconfig that is mounted from a Secret is read-only, and goes on working.
        Err(error) => debug!("{error:#}"),
    }
    tokens.id_token.context("the provider's answer has no id_token; was the scope openid asked for?").map_err(failure)
}

/// Only the server checks the signature.
fn unexpired(settings: &Settings) -> Option<String> {
    let token = settings.get(ID_TOKEN)?;
    let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?.trim_end_matches('=')).ok()?;
    let expiry = serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_f64()?;
    let now = std::time::UNIX_EPOCH.elapsed().ok()?.as_secs_f64();
    (now + MARGIN_SECONDS < expiry).then(|| token.clone())
}
