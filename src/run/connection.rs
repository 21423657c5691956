//! kubectl's flags for reaching a cluster. As there, an empty value counts as none.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::builder::{BoolishValueParser, OsStringValueParser, TypedValueParser};
use clap::{ArgAction, Args, ValueHint};

use super::values;
use crate::client::{Connection, Identity, Overrides};
use crate::error::usage;

#[derive(Args, Clone)]
#[command(next_help_heading = "Connection")]
pub struct ConnectionFlags {
    /// Use this kubeconfig instead of KUBECONFIG or ~/.kube/config
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, value_parser = OsStringValueParser::new().map(PathBuf::from))]
    pub kubeconfig: Option<PathBuf>,

    /// Use this kubeconfig context
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,

    /// Act as this user or service account
    #[arg(long = "as", value_name = "USER", value_parser = values::identity)]
    pub as_user: Option<String>,

    /// Act as a member of this group (repeatable)
    #[arg(long, value_name = "GROUP", value_parser = values::identity, requires = "as_user")]
    pub as_group: Vec<String>,

    /// Act as a user with this UID
    #[arg(long, value_name = "UID", value_parser = values::identity, requires = "as_user", hide_short_help = true)]
    pub as_uid: Option<String>,

    /// Give up on a single request after this long; 0 never does
    #[arg(long, value_name = "DURATION", value_parser = values::request_timeout)]
    pub request_timeout: Option<Duration>,

    /// Read lists in pages of N objects; 0 reads them whole [default: by kind and size]
    #[arg(long, value_name = "N")]
    pub chunk_size: Option<u32>,

    /// Do not ask the server to compress its replies
    #[arg(long)]
    pub disable_compression: bool,

    /// Use this kubeconfig cluster instead of the context's
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub cluster: Option<String>,

    /// Use this kubeconfig user instead of the context's
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub user: Option<String>,

    /// Reach the API server at this address
    #[arg(short, long, value_name = "URL", hide_short_help = true)]
    pub server: Option<String>,

    /// Send this bearer token
    #[arg(long, allow_hyphen_values = true, hide_short_help = true)]
    pub token: Option<String>,

    /// Trust the authorities in this file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, hide_short_help = true)]
    pub certificate_authority: Option<String>,

    /// Present the certificate in this file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, hide_short_help = true)]
    pub client_certificate: Option<String>,

    /// Use the key in this file for the client certificate
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, hide_short_help = true)]
    pub client_key: Option<String>,

    /// Expect this name in the server's certificate, instead of its address
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub tls_server_name: Option<String>,

    /// Accept any certificate from the server, and so let anyone pose as it
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    #[arg(default_missing_value = "true", hide_possible_values = true, hide_short_help = true)]
    pub insecure_skip_tls_verify: Option<bool>,
}

impl ConnectionFlags {
    pub fn settings(&self) -> Result<Connection> {
        let given = |value: &Option<String>| value.clone().filter(|text| !text.is_empty());
        let overrides = Overrides {
            cluster: given(&self.cluster),
            user: given(&self.user),
            server: given(&self.server),
            certificate_authority: given(&self.certificate_authority),
            tls_server_name: given(&self.tls_server_name),
            skips_verifying: self.insecure_skip_tls_verify == Some(true),
            token: given(&self.token).map(Into::into),
            client_certificate: given(&self.client_certificate),
            client_key: given(&self.client_key),
        };
        if overrides.skips_verifying && overrides.certificate_authority.is_some() {
            return Err(usage("--insecure-skip-tls-verify contradicts --certificate-authority"));
        }
        let identity = |user: String| Identity { user, uid: self.as_uid.clone(), groups: self.as_group.clone() };
        Ok(Connection {
            kubeconfig: self.kubeconfig.clone().filter(|path| !path.as_os_str().is_empty()),
            context: given(&self.context),
            overrides,
            impersonate: self.as_user.clone().map(identity),
            request_timeout: values::limit(self.request_timeout),
            chunk_size: self.chunk_size,
            disable_compression: self.disable_compression,
        })
    }
}
