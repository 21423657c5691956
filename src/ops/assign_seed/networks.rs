//! Whether a shoot's address ranges can live on a seed.

use std::sync::LazyLock;

use ipnet::IpNet;

use super::kinds::{Seed, Shoot};
use super::reason::Say;
use crate::model::Text;

static RESERVED: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let ranges = ["240.0.0.0/8", "241.0.0.0/8", "242.0.0.0/8", "243.0.0.0/8", "244.0.0.0/8", "fd8f:6d53:b97a:1::/96"];
    ranges.into_iter().filter_map(parse).collect()
});

/// Through the standard library, which like Go refuses `010.0.0.0`.
fn parse(text: &str) -> Option<IpNet> {
    let (address, length) = text.split_once('/').filter(|(_, length)| !length.starts_with('+'))?;
    IpNet::new(address.parse().ok()?, length.parse().ok()?).ok()
}

fn overlap(a: IpNet, b: IpNet) -> bool {
    a.contains(&b.network()) || b.contains(&a.network())
}

#[derive(Clone, Copy)]
struct Range {
    /// Whose range it is, for messages.
    role: &'static str,
    text: Text,
    /// `None` if it is no CIDR.
    net: Option<IpNet>,
}

impl Range {
    fn new(role: &'static str, text: Text) -> Self {
        Self { role, text, net: parse(&text) }
    }
}

pub struct SeedRanges {
    own: Vec<Range>,
    default_pods: Option<Range>,
    default_services: Option<Range>,
}

impl SeedRanges {
    pub fn of(seed: &Seed) -> Self {
        let networks = &seed.spec.networks;
        let required = [("pods", networks.pods), ("services", networks.services)]
            .map(|(role, text)| Range::new(role, text.unwrap_or_default()));
        let default = |role: &'static str, text: Option<Text>| {
            text.map(|text| Range::new(role, text)).filter(|range| range.net.is_some())
        };
        Self {
            own: required.into_iter().chain(networks.nodes.map(|text| Range::new("nodes", text))).collect(),
            default_pods: default("default pods", networks.shoot_defaults.pods),
            default_services: default("default services", networks.shoot_defaults.services),
        }
    }
}

pub struct ShootRanges {
    own: Vec<Range>,
    takes_default_pods: bool,
    takes_default_services: bool,
    families: Vec<&'static str>,
    /// A list that `status.networking` must have and lacks.
    unreported: Option<&'static str>,
}

impl ShootRanges {
    pub fn of(shoot: &Shoot) -> Self {
        let (spec, status, has_workers) =
            (&shoot.spec.networking, shoot.status.networking.as_ref(), !shoot.spec.provider.workers.is_empty());
        let specified = [("nodes", spec.nodes), ("pods", spec.pods), ("services", spec.services)];
        let mut own: Vec<Range> =
            specified.into_iter().filter_map(|(role, text)| Some(Range::new(role, text?))).collect();
        for (role, list) in status
            .iter()
            .flat_map(|status| [("nodes", &status.nodes), ("pods", &status.pods), ("services", &status.services)])
        {
            own.extend(list.iter().map(|text| Range::new(role, *text)));
        }
        let unreported = match status {
            Some(status) if status.services.is_empty() => Some("services"),
            Some(status) if status.pods.is_empty() && has_workers => Some("pods"),
            _ => None,
        };
        let families = if spec.ip_families.is_empty() {
            vec!["IPv4"]
        } else {
            spec.ip_families.iter().map(Text::as_str).collect()
        };
        Self {
            own,
            takes_default_pods: spec.pods.is_none() && has_workers,
            takes_default_services: spec.services.is_none(),
            families,
            unreported,
        }
    }

    pub fn objection<T>(&self, seed: &SeedRanges, say: Say<T>) -> Option<T> {
        let is_ipv6 = |range: &Range| matches!(range.net, Some(IpNet::V6(_)));
        let defaults = [
            if self.takes_default_pods { seed.default_pods } else { None },
            if self.takes_default_services { seed.default_services } else { None },
        ];
        let defaults = defaults
            .into_iter()
            .flatten()
            .filter(|range| self.families.contains(&if is_ipv6(range) { "IPv6" } else { "IPv4" }));
        for range in self.own.iter().copied().chain(defaults) {
            let Range { role, text, net } = range;
            let Some(net) = net else { return Some(say(format_args!("the {role} range {text:?} is not a CIDR"))) };
            if let Some(reserved) = RESERVED.iter().find(|reserved| overlap(net, **reserved)) {
                return Some(say(format_args!("the {role} range {text} overlaps the reserved range {reserved}")));
            }
            // Gardener translates IPv4 addresses, so only IPv6 ranges must be apart.
            if let Some(theirs) =
                seed.own.iter().find(|theirs| is_ipv6(&range) && theirs.net.is_none_or(|theirs| overlap(net, theirs)))
            {
                let verb = if theirs.net.is_some() { "overlaps" } else { "cannot be compared with" };
                return Some(say(format_args!(
                    "the {role} range {text} {verb} the seed's {} range {:?}",
                    theirs.role, theirs.text
                )));
            }
        }
        self.unreported.map(|list| say(format_args!("the shoot's status.networking has no {list}")))
    }
}
