//! The real kube-scheduler, and the controllers of Deployments, ReplicaSets, Jobs, disruption budgets and aggregated roles.

use super::lab::Lab;
use super::server::Daemon;
use super::tools::tool;

/// They run until this value is dropped, which must be before the lab is.
pub struct Controllers {
    _daemons: Vec<Daemon>,
}

impl Controllers {
    pub fn start(lab: &Lab) -> Self {
        let controllers = "--controllers=deployment-controller,replicaset-controller,disruption-controller,job-controller,clusterrole-aggregation-controller";
        Self {
            _daemons: vec![start(lab, "kube-scheduler", &[]), start(lab, "kube-controller-manager", &[controllers])],
        }
    }

    pub fn only(lab: &Lab, controller: &str) -> Self {
        Self { _daemons: vec![start(lab, "kube-controller-manager", &[&format!("--controllers={controller}")])] }
    }
}

fn start(lab: &Lab, program: &str, more: &[&str]) -> Daemon {
    let kubeconfig = format!("--kubeconfig={}", lab.direct_kubeconfig());
    let args = [&[&kubeconfig, "--leader-elect=false", "--secure-port=0"], more].concat();
    Daemon::start(&tool(program), &Vec::from_iter(args.into_iter().map(str::to_owned)), &lab.server().folder)
}
