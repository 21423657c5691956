//! A pod's volumes.

use anyhow::Result;
use bytes::Bytes;
use prost::Message;

use super::meta::{First, detail, list, str, text};
use crate::model::pod::{ClaimSource, EmptyDir, Volume};
use crate::model::storage::Disk;
use crate::model::{Present, Shared};

#[derive(Message)]
pub struct WireVolume {
    #[prost(bytes = "bytes", tag = "1")]
    name: Bytes,
    #[prost(message, required, tag = "2")]
    source: WireSource,
}

/// The rare sources stay undecoded, which keeps this small.
#[derive(Message)]
struct WireSource {
    #[prost(message, optional, tag = "1")]
    host_path: Option<()>,
    #[prost(message, optional, tag = "2")]
    empty_dir: Option<First>,
    #[prost(bytes = "vec", optional, tag = "3")]
    gce_persistent_disk: Option<Vec<u8>>,
    #[prost(bytes = "vec", optional, tag = "4")]
    aws_elastic_block_store: Option<Vec<u8>>,
    #[prost(bytes = "vec", optional, tag = "8")]
    iscsi: Option<Vec<u8>>,
    #[prost(message, optional, tag = "10")]
    persistent_volume_claim: Option<First>,
    #[prost(bytes = "vec", optional, tag = "11")]
    rbd: Option<Vec<u8>>,
    #[prost(bytes = "vec", optional, tag = "13")]
    cinder: Option<Vec<u8>>,
    #[prost(bytes = "vec", optional, tag = "22")]
    azure_disk: Option<Vec<u8>>,
    #[prost(message, optional, tag = "29")]
    ephemeral: Option<()>,
}

/// Of AWS or GCE.
#[derive(Message)]
struct WireCloudDisk {
    #[prost(bytes = "bytes", tag = "1")]
    name: Bytes,
    #[prost(bool, tag = "4")]
    read_only: bool,
}

#[derive(Message)]
struct WireCinder {
    #[prost(bytes = "bytes", tag = "1")]
    volume_id: Bytes,
    #[prost(bool, tag = "3")]
    read_only: bool,
}

#[derive(Message)]
struct WireAzureDisk {
    #[prost(bytes = "bytes", tag = "2")]
    disk_uri: Bytes,
    #[prost(bool, tag = "5")]
    read_only: bool,
}

#[derive(Message)]
struct WireIscsi {
    #[prost(bytes = "bytes", tag = "2")]
    iqn: Bytes,
    #[prost(bool, tag = "6")]
    read_only: bool,
}

#[derive(Message)]
struct WireRbd {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    monitors: Vec<Bytes>,
    #[prost(bytes = "bytes", tag = "2")]
    image: Bytes,
    #[prost(bytes = "bytes", tag = "4")]
    pool: Bytes,
    #[prost(bool, tag = "8")]
    read_only: bool,
}

impl WireVolume {
    pub fn slim(&self) -> Result<Volume> {
        let first = |source: &Option<First>| source.as_ref().map(|source| text(&source.text)).transpose();
        Ok(Volume {
            empty_dir: first(&self.source.empty_dir)?.map(|medium| EmptyDir { medium }),
            persistent_volume_claim: first(&self.source.persistent_volume_claim)?
                .map(|claim_name| ClaimSource { claim_name }),
            host_path: self.source.host_path.map(|()| Present {}),
            name: str(&self.name)?.into(),
            ..detail(|| self.slim_detail())?
        })
    }

    fn slim_detail(&self) -> Result<Volume> {
        let source = &self.source;
        Ok(Volume {
            ephemeral: source.ephemeral.map(|()| Present {}),
            aws_elastic_block_store: disk(&source.aws_elastic_block_store, |wire: WireCloudDisk| {
                Ok(Disk { volume_id: text(&wire.name)?, read_only: wire.read_only, ..Disk::default() })
            })?,
            gce_persistent_disk: disk(&source.gce_persistent_disk, |wire: WireCloudDisk| {
                Ok(Disk { pd_name: text(&wire.name)?, read_only: wire.read_only, ..Disk::default() })
            })?,
            azure_disk: disk(&source.azure_disk, |wire: WireAzureDisk| {
                Ok(Disk { disk_uri: text(&wire.disk_uri)?, read_only: wire.read_only, ..Disk::default() })
            })?,
            cinder: disk(&source.cinder, |wire: WireCinder| {
                Ok(Disk { volume_id: text(&wire.volume_id)?, read_only: wire.read_only, ..Disk::default() })
            })?,
            iscsi: disk(&source.iscsi, |wire: WireIscsi| {
                Ok(Disk { iqn: text(&wire.iqn)?, read_only: wire.read_only, ..Disk::default() })
            })?,
            rbd: disk(&source.rbd, |wire: WireRbd| {
                let (monitors, image, pool) = (list(&wire.monitors, text)?, text(&wire.image)?, text(&wire.pool)?);
                Ok(Disk { monitors, image, pool, read_only: wire.read_only, ..Disk::default() })
            })?,
            ..Volume::default()
        })
    }
}

fn disk<W: Message + Default>(
    bytes: &Option<Vec<u8>>,
    slim: impl Fn(W) -> Result<Disk>,
) -> Result<Option<Shared<Disk>>> {
    bytes.as_deref().map(|bytes| Ok(slim(W::decode(bytes)?)?.into())).transpose()
}
