//! Finds Kubernetes' programs and Helm, or installs them into a cache folder.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

const MINOR: &str = "1.34";
const RELEASE: &str = "v1.34.1";
const HELM: &str = "4.2.0";

pub fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// From `KUBEBUILDER_ASSETS`, then `PATH`, then the cache. `kubectl` comes from `PATH` only if the
/// server does, so that the two fit together.
pub fn tool(name: &str) -> PathBuf {
    let assets =
        env::var_os("KUBEBUILDER_ASSETS").map(|folder| Path::new(&folder).join(name)).filter(|path| path.is_file());
    let installed = on_path(name).filter(|_| name != "kubectl" || on_path("kube-apiserver").is_some());
    assets.or(installed).unwrap_or_else(|| match name {
        "helm" => cached(name, &format!("helm-{HELM}"), &[format!("kubernetes-helm={HELM}")], download_helm),
        _ => {
            let packages = [format!("kubernetes-server={MINOR}"), format!("kubernetes-client={MINOR}"), "etcd".into()];
            cached(name, &format!("kubernetes-{MINOR}"), &packages, download_kubernetes)
        }
    })
}

/// `download` fills a folder with programs, where there is no micromamba to install the `packages`.
fn cached(name: &str, folder: &str, packages: &[String], download: fn(&Path)) -> PathBuf {
    static ONE_THREAD: Mutex<()> = Mutex::new(());
    let home =
        env::var_os("XDG_CACHE_HOME").map(PathBuf::from).unwrap_or_else(|| env::home_dir().unwrap().join(".cache"));
    let cache = home.join("kubectl-sched");
    fs::create_dir_all(&cache).unwrap();
    let (_thread, process) = (ONE_THREAD.lock(), File::create(cache.join("lock")).unwrap());
    process.lock().unwrap();

    let prefix = cache.join(folder);
    let (path, finished) = (prefix.join("bin").join(name), prefix.join("complete"));
    if !finished.exists() {
        fs::remove_dir_all(&prefix).ok();
        match on_path("micromamba") {
            Some(micromamba) => run(Command::new(micromamba)
                .args(["create", "-y", "-q", "-c", "conda-forge", "-p"])
                .arg(&prefix)
                .args(packages)),
            None => download(&prefix.join("bin")),
        }
        fs::write(finished, "").unwrap();
    }
    assert!(path.is_file(), "{name} is not available for this platform; put it in KUBEBUILDER_ASSETS or on PATH");
    path
}

/// As Go spells them.
fn system_and_processor() -> (String, String) {
    let processor = env::consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
    (env::consts::OS.replace("macos", "darwin"), processor)
}

fn fetch(url: String, file: &Path) {
    run(Command::new("curl").args(["-fsSL", "--retry", "3", "--create-dirs", "-o"]).arg(file).arg(url));
}

fn unpack(url: String, depth: usize, bin: &Path) {
    let archive = bin.join("archive.tar.gz");
    fetch(url, &archive);
    run(Command::new("tar").args([&format!("--strip-components={depth}"), "-xzf"]).arg(&archive).arg("-C").arg(bin));
}

fn download_helm(bin: &Path) {
    let (os, arch) = system_and_processor();
    unpack(format!("https://get.helm.sh/helm-v{HELM}-{os}-{arch}.tar.gz"), 1, bin);
}

fn download_kubernetes(bin: &Path) {
    let (os, arch) = system_and_processor();
    let releases = "https://github.com/kubernetes-sigs/controller-tools/releases/download";
    unpack(format!("{releases}/envtest-{RELEASE}/envtest-{RELEASE}-{os}-{arch}.tar.gz"), 2, bin);
    // The archive has etcd, kube-apiserver and kubectl. Kubernetes builds these two for Linux only.
    for name in ["kube-scheduler", "kube-controller-manager"].into_iter().filter(|_| os == "linux") {
        fetch(format!("https://dl.k8s.io/release/{RELEASE}/bin/linux/{arch}/{name}"), &bin.join(name));
        run(Command::new("chmod").arg("+x").arg(bin.join(name)));
    }
}

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(
        output.status.success(),
        "cannot install a program for the tests; {command:?} said: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}
