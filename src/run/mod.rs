//! The one way through: read, decide, apply, report. It knows no pass by name.

pub mod connection;
pub mod explain;
mod export;
pub mod flags;
mod omissions;
pub mod pass;
mod planning;
pub mod review;
mod session;
pub mod setup;
pub mod values;
pub mod visits;

use anyhow::Result;
use tracing::warn;

use self::export::Export;
pub use self::flags::Flags;
use self::session::Session;
use crate::apply::Stop;
use crate::plan::{Gauge, Reader, Scope, Snapshot};
use crate::report::{metrics, output};
use crate::source::MemberSources;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Finished = 0,
    Failed = 1,
    Usage = 2,
    CallsForAttention = 3,
}

/// Prints the gauges that a reader makes of what it read.
pub async fn gauges(
    reader: &'static dyn Reader,
    make: fn(&Snapshot, &Scope) -> Vec<Gauge>,
    flags: &Flags,
) -> Result<Exit> {
    flags.check_read_only(reader.name())?;
    let (export, stop) = (Export::begin(reader.name(), flags), Stop::on_signals()?);
    let _deadline = stop.after(values::limit(flags.timeout));
    let flags = flags.clone();
    let read = stop.race_on_thread(async move || {
        let session = Session::open(flags, reader.name(), reader.access(), &MemberSources::default()).await?;
        let (real, imagined) = session.gather(reader, session.now()).await?;
        session.warn_of_idle_edits();
        real.flaws().for_each(|flaw| warn!("{flaw}"));
        anyhow::Ok(make(imagined.as_ref().unwrap_or(&real), &session.scope))
    });
    let (gauges, read) = match read.await.flatten() {
        Ok(gauges) => (gauges, Ok(())),
        Err(error) => (Vec::new(), Err(error)),
    };
    let printed = read.and_then(|()| output::text_to_stdout(&metrics::render(&gauges)?));
    export.finish(None, printed.map(|()| Exit::Finished), &gauges).await
}
