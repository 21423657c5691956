//! Hands a run's metrics to a file or a Pushgateway, since a Job is gone before any scrape.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use http::{Method, Uri, header};
use tracing::warn;

use super::{Exit, Flags, values};
use crate::client::tls::Trust;
use crate::client::{Outside, Url, clock};
use crate::plan::{Gauge, Mode};
use crate::report::metrics::{self, Run};
use crate::report::{Report, output};

const PUSH_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Export<'a> {
    pass: &'static str,
    flags: &'a Flags,
    started: Instant,
}

impl<'a> Export<'a> {
    pub fn begin(pass: &'static str, flags: &'a Flags) -> Self {
        Self { pass, flags, started: Instant::now() }
    }

    pub fn is_wanted(&self) -> bool {
        self.flags.metrics_file.is_some() || self.flags.pushgateway.is_some()
    }

    /// Exports how the run `ended`, and passes that on. `own` are further gauges to go with it.
    pub async fn finish(self, report: Option<&Report>, mut ended: Result<Exit>, own: &[Gauge]) -> Result<Exit> {
        let (time, duration) = (clock(), self.started.elapsed());
        let succeeded = |ended: &Result<Exit>| matches!(ended, Ok(Exit::Finished | Exit::CallsForAttention));
        let text = |succeeded: bool, earlier: &str| {
            let run = Run { pass: self.pass, report, succeeded, ended: time, duration };
            anyhow::Ok(metrics::render(&run.gauges(earlier))? + &metrics::render(own)?)
        };
        // The file comes first, so that the push can tell if it was not written.
        if let Some(path) = &self.flags.metrics_file {
            let earlier =
                if path.is_file() { std::fs::read_to_string(path).unwrap_or_default() } else { String::new() };
            match output::to_file(path, true, |out| Ok(out.write_all(text(succeeded(&ended), &earlier)?.as_bytes())?)) {
                Ok(()) => {}
                Err(also) if ended.is_err() => warn!("{also:#}"),
                Err(error) => ended = Err(error),
            }
        }
        if let Some(gateway) = self.flags.pushgateway.as_deref().and_then(values::http_url) {
            // POST replaces only the families that it holds, which spares the time of the last success.
            let method = if succeeded(&ended) { Method::PUT } else { Method::POST };
            let pushed =
                tokio::time::timeout(PUSH_TIMEOUT, self.push(&gateway, method, text(succeeded(&ended), "")?)).await;
            if let Err(error) = pushed.context("it did not answer in time").flatten() {
                warn!("cannot push metrics to the Pushgateway at {}: {error:#}", gateway.host().unwrap_or_default());
            }
        }
        ended
    }

    /// The grouping key keeps passes, namespaces and dry runs from replacing each other's metrics.
    fn path(&self, gateway: &Uri) -> String {
        let base = gateway.path().trim_end_matches('/');
        if base.contains("/metrics/job") {
            return base.to_owned();
        }
        let mut key = Url::default()
            .segment("metrics")
            .segment("job")
            .segment("kubectl-sched")
            .segment("pass")
            .segment(self.pass);
        if let Some(namespace) = self.flags.namespaces.or(None) {
            key = key.segment("scope").segment(&namespace);
        }
        if self.flags.mode() != Mode::Apply {
            key = key.segment("dry_run").segment("true");
        }
        format!("{base}{}", key.as_str())
    }

    async fn push(&self, gateway: &Uri, method: Method, text: String) -> Result<()> {
        let request = http::Request::builder()
            .method(method)
            .uri(self.path(gateway))
            .header(header::CONTENT_TYPE, prometheus::TEXT_FORMAT);
        let status = Outside::at(gateway, Trust::System)?.send(request, text).await?.status();
        ensure!(status.is_success(), "it answered {status}");
        Ok(())
    }
}
