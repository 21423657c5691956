//! Gardener's kinds. `Option` marks the fields where being set matters, even to `{}` or `""`.

use crate::model::condition::Flag;
use crate::model::quantity::Quantities;
use crate::model::selector::{LabelSelector, Requirement};
use crate::model::{Fields, Keep, Labels, List, Meta, Named, Object, Present, Shared, Text, Typed, objects, slim};

pub const EMERGENCY_STOP: &str = "shoot.gardener.cloud/emergency-stop-reconciliations";

const fn gardener<T: Object + Fields + serde::de::DeserializeOwned>(
    name: &'static str,
    plural: &'static str,
) -> Typed<T> {
    Typed::new("core.gardener.cloud", "v1beta1", name, plural).of("Gardener").salvageable()
}

pub static SHOOT: Typed<Shoot> = gardener("Shoot", "shoots");
pub static SEED: Typed<Seed> = gardener("Seed", "seeds").cluster_scoped().annotations(Keep::Only(&[EMERGENCY_STOP]));
pub static PROJECT: Typed<Project> = gardener("Project", "projects").cluster_scoped();
pub static PROFILE: Typed<Profile> =
    gardener("CloudProfile", "cloudprofiles").cluster_scoped().short(&["cprofile", "cpfl"]);
pub static NAMESPACED_PROFILE: Typed<NamespacedProfile> =
    gardener("NamespacedCloudProfile", "namespacedcloudprofiles").short(&["nscpfl"]);

slim! {
    pub struct Shoot {
        metadata: Meta,
        spec: ShootSpec,
        status: ShootStatus,
    }

    pub struct ShootSpec {
        seed_name: Option<Text>,
        scheduler_name: Option<Text>,
        purpose: Text,
        region: Text,
        cloud_profile: Option<ProfileReference>,
        cloud_profile_name: Text,
        provider: ShootProvider,
        seed_selector: SeedSelector,
        control_plane: ControlPlane,
        access_restrictions: List<Named>,
        dns: Domain,
        networking: Shared<Networking>,
        tolerations: List<Taint>,
    }

    pub struct ProfileReference {
        kind: Text,
        name: Text,
    }

    pub struct ShootProvider {
        r#type: Text,
        workers: List<Pool>,
    }

    pub struct Pool {
        zones: List<Text>,
        control_plane: Option<Present>,
    }

    pub struct SeedSelector {
        match_labels: Labels,
        match_expressions: List<Requirement>,
        provider_types: List<Text>,
    }

    pub struct ControlPlane {
        high_availability: HighAvailability,
        zones: List<Text>,
    }

    pub struct HighAvailability {
        failure_tolerance: FailureTolerance,
    }

    pub struct FailureTolerance {
        r#type: Text,
    }

    pub struct Domain {
        domain: Box<str>,
    }

    pub struct Networking {
        nodes: Option<Text>,
        pods: Option<Text>,
        services: Option<Text>,
        ip_families: List<Text>,
    }

    /// A seed's taint, and equally a shoot's toleration.
    pub struct Taint {
        key: Text,
        value: Option<Text>,
    }

    pub struct ShootStatus {
        seed_name: Option<Text>,
        networking: Option<Ranges>,
        last_operation: Option<LastOperation>,
    }

    pub struct Ranges {
        nodes: List<Text>,
        pods: List<Text>,
        services: List<Text>,
    }

    pub struct LastOperation {
        r#type: Text,
        state: Text,
        description: Text,
    }

    pub struct Seed {
        metadata: Meta,
        spec: SeedSpec,
        status: SeedStatus,
    }

    pub struct SeedSpec {
        provider: SeedProvider,
        settings: Settings,
        backup: Option<Present>,
        access_restrictions: List<Named>,
        dns: SeedDns,
        networks: SeedNetworks,
        taints: List<Taint>,
    }

    pub struct SeedProvider {
        r#type: Text,
        region: Text,
        zones: List<Text>,
    }

    pub struct Settings {
        scheduling: Option<Scheduling>,
        zone_selection: ZoneSelection,
    }

    pub struct Scheduling {
        visible: bool,
    }

    pub struct ZoneSelection {
        mode: Text,
    }

    pub struct SeedDns {
        defaults: List<Domain>,
    }

    pub struct SeedNetworks {
        nodes: Option<Text>,
        pods: Option<Text>,
        services: Option<Text>,
        shoot_defaults: Networking,
    }

    pub struct SeedStatus {
        last_operation: Option<Present>,
        conditions: List<Flag>,
        allocatable: Quantities,
    }

    pub struct Project {
        metadata: Meta,
        spec: ProjectSpec,
    }

    pub struct ProjectSpec {
        namespace: Text,
    }

    pub struct Profile {
        metadata: Meta,
        spec: ProfileSpec,
    }

    pub struct ProfileSpec {
        seed_selector: SeedSelector,
    }

    pub struct NamespacedProfile {
        metadata: Meta,
        status: NamespacedProfileStatus,
    }

    pub struct NamespacedProfileStatus {
        cloud_profile_spec: ProfileSpec,
    }
}

objects!(Shoot, Seed, Project, Profile, NamespacedProfile);

impl SeedSelector {
    pub fn labels(&self) -> LabelSelector {
        LabelSelector { match_labels: self.match_labels.clone(), match_expressions: self.match_expressions.clone() }
    }
}

impl Shoot {
    pub fn scheduler(&self) -> &'static str {
        self.spec.scheduler_name.map_or("default-scheduler", |name| name.as_str())
    }

    /// With the one that Gardener's API gives every shoot in the namespace `garden`.
    pub fn tolerations(&self) -> Vec<Taint> {
        let mut tolerations = self.spec.tolerations.to_vec();
        let protected = Taint { key: "seed.gardener.cloud/protected".into(), value: None };
        if self.metadata.namespace == "garden" && !tolerations.contains(&protected) {
            tolerations.push(protected);
        }
        tolerations
    }
}
