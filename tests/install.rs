//! The plugin as kubectl finds it, and the binary as the image would hold it.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::support::run::{BINARY, ROOT, command, source};
use crate::support::*;

#[test]
fn kubectl_runs_the_plugin_and_completes_it() {
    let lab = Example::of("gate").lab();
    symlink(BINARY, lab.scratch.path("kubectl-sched")).unwrap();
    let path = format!("{}:{ROOT}/completions:/usr/bin:/bin", lab.scratch.path(""));
    Ran::of(lab.kubectl("sched gate -A --dry-run").env("PATH", &path)).ok().shows("train-6");

    let complete = |before: &str, current: &str| {
        let ran = Ran::of(lab.kubectl(&format!("__complete sched {before}")).arg(current).env("PATH", &path)).ok();
        ran.out.lines().map(|line| line.split('\t').next().unwrap().to_owned()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(complete("", "de"), "deschedule :4");
    assert_eq!(complete("gate", "--stri"), "--strict-fifo :4");
    assert_eq!(complete("gate -o", ""), "table wide diff markdown name json yaml :4");
    assert_eq!(complete("gate -n", "rese"), "research :4");
    assert_eq!(complete("-n", "teac"), "teaching :4");
    assert_eq!(complete("-n teaching", "ga"), "gate :4");
    assert_eq!(complete("spread --context", ""), "test :4");
    assert_eq!(complete("gate -f", "examples/gat"), "examples/gate/ :6");
    assert_eq!(complete("gate", "--namespace=rese"), "research :4");
    assert_eq!(complete("gate", "-o=j"), "json :4");
    assert_eq!(complete("gate", "--dry-run="), "none client server :4");
    assert_eq!(complete("check", "--user="), "test :4");
    assert_eq!(complete("manifests gate -n", "rese"), "research :4");

    lab.store(Example::of("spread").objects());
    lab.store([json!({"kind": "Deployment", "metadata": {"namespace": "shop", "name": "web"}})]);
    assert_eq!(complete("explain", "po"), "pod/ :6");
    assert_eq!(complete("-n research explain", "pod/train-"), "pod/train-6 pod/train-7 :4");
    assert_eq!(complete("explain", "pod/train-"), ":4");
    assert_eq!(complete("explain -A", "po/note"), "po/notebook :4");
    assert_eq!(complete("spread --namespace=shop", "deploy/"), "deploy/web :4");
    assert_eq!(complete("place --drain", "node-1"), "node-1 :4");
    assert_eq!(complete("place", "--drain=node-2"), "node-2 :4");
    assert_eq!(complete("place --token wrong --drain", ""), ":4");
}

#[test]
fn with_files_names_are_completed_from_them_and_from_no_cluster() {
    let lab = Lab::new();
    assert_eq!(lab.sched("__complete explain -f examples/gate pod/note").ok().out, "pod/notebook\n:4\n");
    assert_eq!(lab.sched("__complete gate -f examples/gate -n rese").ok().out, "research\n:4\n");
    assert!(lab.proxy.seen().is_empty());
}

#[test]
fn the_bash_script_completes() {
    let complete = |words: &str| {
        let script = format!(
            "source completions/kubectl-sched.bash; COMP_WORDS=(kubectl-sched {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             $(complete -p kubectl-sched | sed 's/.*-F //; s/ .*//') kubectl-sched \"${{COMP_WORDS[-1]#=}}\"; echo ${{COMPREPLY[@]}}"
        );
        let path = format!("{}:/usr/bin:/bin", Path::new(BINARY).parent().unwrap().display());
        Ran::of(command("bash", "-c").arg(script).env("PATH", path)).ok().out
    };
    assert_eq!(complete("spread --by"), "--by-owner\n");
    assert_eq!(complete("assign-seed --strat"), "--strategy\n");
    assert_eq!(complete("gate --output ="), "table wide diff markdown name json yaml\n");
    assert_eq!(complete("gate --output = j"), "json\n");
    assert_eq!(complete("place -f examples/spread --drain ''"), "node-1 node-2 node-3\n");
    assert_eq!(complete("--filename = examples/gate explain pod/note"), "pod/notebook\n");
}

#[test]
#[ignore = "needs root, and STATIC_BINARY set to the output of scripts/build-static"]
fn the_static_binary_runs_in_an_empty_root_as_a_pod_would() {
    let (lab, root) = (Example::of("spread").lab(), Scratch::new());
    let manifests = source("manifests/cronjobs/spread.yaml");
    lab.apply(&manifests);
    let account = "var/run/secrets/kubernetes.io/serviceaccount";
    root.write(&format!("{account}/token"), lab.token_of("kube-system/kubectl-sched-spread"));
    root.write(&format!("{account}/namespace"), "kube-system");
    root.write(
        &format!("{account}/ca.crt"),
        std::fs::read_to_string(lab.server().folder.join("apiserver.crt")).unwrap(),
    );
    std::fs::copy(Path::new(ROOT).join(std::env::var("STATIC_BINARY").unwrap()), root.path("kubectl-sched")).unwrap();
    // OpenSSL names its source files. Built without threads, it aborts about one run in a thousand.
    assert!(memchr::memmem::find(&std::fs::read(root.path("kubectl-sched")).unwrap(), b"threads_pthread.c").is_some());
    std::fs::set_permissions(root.path(""), std::fs::Permissions::from_mode(0o755)).unwrap();

    let job = api::objects_in(&manifests).pop().unwrap();
    let args: Vec<String> =
        serde_json::from_value(job["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"][0]["args"].clone())
            .unwrap();
    let mut pod =
        command("chroot", &format!("--userspec=65532:65532 {} /kubectl-sched {}", root.path(""), args.join(" ")));
    pod.env("KUBERNETES_SERVICE_HOST", "127.0.0.1").env("KUBERNETES_SERVICE_PORT", lab.url.rsplit(':').next().unwrap());
    assert_eq!(Ran::of(&mut pod).ok().shows("1 changed").err, "");
}
