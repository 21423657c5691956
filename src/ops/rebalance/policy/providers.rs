//! Where a policy says that measured usage comes from.

use anyhow::{Result, ensure};

use crate::model::{Text, slim};
use crate::ops::rebalance::arguments::not_among;
use crate::ops::rebalance::utilization::{METRICS_SOURCE, PROMETHEUS_SOURCE, Providers};
use crate::plan::{Probe, SecretKey};

const TOKEN_KEY: &str = "prometheusAuthToken";

slim! {
    pub struct Provider {
        source: Text,
        prometheus: Prometheus,
    }

    pub struct Prometheus {
        url: String,
        auth_token: Option<AuthToken>,
    }

    pub struct AuthToken {
        secret_reference: SecretReference,
    }

    pub struct SecretReference {
        namespace: Text,
        name: Text,
    }

    pub struct Collector {
        enabled: bool,
    }
}

pub fn check(written: &[Provider], collector: &Collector, warnings: &mut Vec<String>) -> Result<Providers> {
    let mut providers = Providers { has_metrics: collector.enabled, prometheus: None };
    for (index, Provider { source, prometheus }) in written.iter().enumerate() {
        let path = format!("metricsProviders[{index}]");
        ensure!(written[..index].iter().all(|it| it.source != *source), "{path}.source: {source:?} is named twice");
        match source.as_str() {
            METRICS_SOURCE => {
                ensure!(!collector.enabled, "{path}.source: metricsCollector.enabled names {source} too; drop that");
                providers.has_metrics = true;
            }
            PROMETHEUS_SOURCE => providers.prometheus = Some(prometheus.server(&format!("{path}.prometheus"))?),
            other => warnings.push(not_among(&format!("{path}.source"), other, &[METRICS_SOURCE, PROMETHEUS_SOURCE])),
        }
    }
    Ok(providers)
}

impl Prometheus {
    /// Without a query.
    fn server(&self, path: &str) -> Result<Probe> {
        // The complaint leaves the URL out, since it may hold a login.
        let example = "such as https://prometheus.monitoring.svc:9090";
        let is_url = self.url.parse::<http::Uri>().is_ok_and(|url| url.scheme().is_some() || !self.url.contains('@'));
        ensure!(is_url, "{path}.url: expected a URL, {example}");
        let mut token = None;
        if let Some(AuthToken { secret_reference: SecretReference { namespace, name } }) = self.auth_token {
            for (field, value) in [("namespace", namespace), ("name", name)] {
                ensure!(!value.is_empty(), "{path}.authToken.secretReference.{field}: it is missing");
            }
            token = Some(SecretKey { namespace, name, key: TOKEN_KEY });
        }
        Ok(Probe { url: self.url.clone(), query: String::new(), token })
    }
}
