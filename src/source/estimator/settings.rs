//! Where the estimators are, and the files for TLS with them.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::client::grpc::Secure;
use crate::client::tls::{ClientCertificate, Tls, Trust};
use crate::model::Text;
use crate::model::selector::is_dns_label;
use crate::source::input::Input;

/// The estimator flags.
#[derive(Clone, Default)]
pub struct EstimatorSettings {
    /// Each as `HOST:PORT`. Of two for one member, the later counts.
    pub addresses: Vec<(Text, String)>,
    pub for_all: bool,
    pub ca_file: Option<PathBuf>,
    pub skips_verifying: bool,
    /// The client's certificate and its key.
    pub identity_files: Option<(PathBuf, PathBuf)>,
}

impl EstimatorSettings {
    /// For a member without an address of its own, it is the Service that Karmada's installers create.
    pub fn address_of(&self, member: Text) -> Result<String> {
        if let Some((_, address)) = self.addresses.iter().rfind(|(name, _)| *name == member) {
            return Ok(address.clone());
        }
        // The name comes from a binding, and must not be able to choose another host.
        let service = format!("karmada-scheduler-estimator-{member}");
        ensure!(is_dns_label(&service), "no Service can be named after it; give its address with --estimator");
        Ok(format!("{service}.karmada-system.svc:10352"))
    }

    /// A server that disagrees about TLS hangs up without a word.
    pub fn likely_cause_of_hanging_up(&self) -> &'static str {
        if self.ca_file.is_none() && !self.skips_verifying {
            "it may expect TLS, which --estimator-ca-file turns on"
        } else if self.identity_files.is_none() {
            "it may want a client certificate, from --estimator-cert-file"
        } else {
            "it may not trust the certificate in --estimator-cert-file"
        }
    }

    /// `None` for plaintext. Blocks while it reads files.
    pub fn tls(&self) -> Result<Option<Secure>> {
        let trust = match &self.ca_file {
            _ if self.skips_verifying => Trust::Anyone,
            Some(path) => read(path, "--estimator-ca-file", |pem| Trust::in_pem(&pem))?,
            None => return Ok(None),
        };
        let certificate = match &self.identity_files {
            Some((certificate, key)) => Some(ClientCertificate {
                chain: read(certificate, "--estimator-cert-file", Ok)?,
                key: read(key, "--estimator-key-file", Ok)?,
            }),
            None => None,
        };
        let tls = Tls { trust, certificate, server_name: None };
        Secure::new(&tls).map(Some).context("cannot set up TLS for the estimators")
    }
}

fn read<T>(path: &Path, flag: &str, parse: impl FnOnce(Vec<u8>) -> Result<T>) -> Result<T> {
    let parsed = Input::open(path).and_then(|input| parse(io::read_to_string(input)?.into()));
    parsed.with_context(|| format!("cannot read {flag} {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_member_without_an_address_has_karmadas_service_if_its_name_allows() {
        let addresses = vec![("a".into(), "old:1".to_owned()), ("a".into(), "new:2".to_owned())];
        let settings = EstimatorSettings { addresses, for_all: true, ..EstimatorSettings::default() };
        let address = |member: &str| settings.address_of(member.into()).ok();
        assert_eq!(address("a").unwrap(), "new:2");
        assert_eq!(address("b").unwrap(), "karmada-scheduler-estimator-b.karmada-system.svc:10352");
        for name in ["x.example.com:1/", "x.y", "x@y", "", &"x".repeat(40)] {
            assert_eq!(address(name), None, "{name}");
        }
    }
}
