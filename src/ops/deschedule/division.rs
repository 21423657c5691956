//! How karmada-scheduler divides further replicas among Clusters that have room for them all.

use std::cmp::{Ordering, Reverse};

use serde::Serialize;

use crate::model::Text;

/// Go's sort keeps the order of equal items only up to this many.
const MOST_SORTED_STABLY: usize = 12;

#[derive(Clone, Serialize)]
pub struct Portion {
    pub name: Text,
    pub room: i64,
    pub gets: i64,
    /// What it has already; `None` if the binding does not list it.
    #[serde(skip)]
    pub share: Option<i64>,
}

/// Which name wins where all else is equal.
#[derive(Clone, Copy)]
pub enum Tie {
    FirstName,
    LastName,
}

impl Tie {
    /// Karmada goes by the UID's 32-bit FNV-1a hash, so that workloads do not all favour one Cluster.
    pub fn of_workload(uid: &str) -> Self {
        let hash = uid.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        if !uid.is_empty() && hash % 2 == 1 { Self::LastName } else { Self::FirstName }
    }

    fn favour(self, a: Text, b: Text) -> Ordering {
        match self {
            Self::FirstName => b.cmp(&a),
            Self::LastName => a.cmp(&b),
        }
    }
}

pub fn room_in(portions: &[Portion]) -> i64 {
    portions.iter().map(|portion| portion.room).sum()
}

/// The few that `Aggregated` fills. `None` if chance decides which they are.
pub fn fewest_with_room(portions: &mut [Portion], need: i64) -> Option<&mut [Portion]> {
    portions.sort_by_key(|it| (Reverse((it.share > Some(0), it.room, it.share)), it.name));
    let mut room = 0;
    let last = portions.iter().position(|portion| {
        room += portion.room;
        room >= need
    })?;
    let ends_between_equals = portions.get(last + 1).is_some_and(|next| next.room == portions[last].room);
    (portions.len() <= MOST_SORTED_STABLY || !ends_between_equals).then(|| &mut portions[..=last])
}

/// Webster's method: each replica in turn goes to the highest room / (2 × gets + 1).
pub fn divide(portions: &mut [Portion], need: i64, tie: Tie) {
    // The method strays from exact proportion by at most half a replica for each Cluster, so this many are certain.
    // Handing them out at once keeps the turns few, however large the need.
    let certain = i128::from(need - portions.len() as i64).max(0);
    let all_room = i128::from(room_in(portions));
    for portion in portions.iter_mut() {
        portion.gets = (certain * i128::from(portion.room) / all_room.max(1)) as i64;
    }
    let claim = |of: &Portion, against: &Portion| i128::from(of.room) * i128::from(2 * against.gets + 1);
    for _ in portions.iter().map(|portion| portion.gets).sum()..need {
        let strongest = portions
            .iter_mut()
            .max_by(|a, b| claim(a, b).cmp(&claim(b, a)).then(b.gets.cmp(&a.gets)).then(tie.favour(a.name, b.name)));
        strongest.into_iter().for_each(|portion| portion.gets += 1);
    }
}
