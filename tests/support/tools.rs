//! Finds Kubernetes' programs, or installs them into a cache folder.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

const MINOR: &str = "1.34";
const RELEASE: &str = "v1.34.1";

pub fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// From `KUBEBUILDER_ASSETS`, then `PATH`, then the cache. `kubectl` comes from `PATH` only if the
/// server does, so that the two fit together.
pub fn tool(name: &str) -> PathBuf {
    let assets =
        env::var_os("KUBEBUILDER_ASSETS").map(|folder| Path::new(&folder).join(name)).filter(|path| path.is_file());
    let installed = on_path(name).filter(|_| name != "kubectl" || on_path("kube-apiserver").is_some());
    assets.or(installed).unwrap_or_else(|| cached(name))
}

fn cached(name: &str) -> PathBuf {
    static ONE_THREAD: Mutex<()> = Mutex::new(());
    let home =
        env::var_os("XDG_CACHE_HOME").map(PathBuf::from).unwrap_or_else(|| env::home_dir().unwrap().join(".cache"));
    let cache = home.join("kubectl-sched");
    fs::create_dir_all(&cache).unwrap();
    let (_thread, process) = (ONE_THREAD.lock(), File::create(cache.join("lock")).unwrap());
    process.lock().unwrap();

    let prefix = cache.join(format!("kubernetes-{MINOR}"));
    let (path, finished) = (prefix.join("bin").join(name), prefix.join("complete"));
    if !finished.exists() {
        fs::remove_dir_all(&prefix).ok();
        match on_path("micromamba") {
            Some(micromamba) => run(Command::new(micromamba)
                .args(["create", "-y", "-q", "-c", "conda-forge", "-p"])
                .arg(&prefix)
                .args([&format!("kubernetes-server={MINOR}"), &format!("kubernetes-client={MINOR}"), "etcd"])),
            None => download(&prefix.join("bin")),
        }
        fs::write(finished, "").unwrap();
    }
    assert!(path.is_file(), "{name} is not available for this platform; put it in KUBEBUILDER_ASSETS or on PATH");
    path
}

fn download(bin: &Path) {
    fs::create_dir_all(bin).unwrap();
    let os = env::consts::OS.replace("macos", "darwin");
    let arch = env::consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
    let fetch =
        |url: String, file: &Path| run(Command::new("curl").args(["-fsSL", "--retry", "3", "-o"]).arg(file).arg(url));
    let (releases, archive) =
        ("https://github.com/kubernetes-sigs/controller-tools/releases/download", bin.join("envtest.tar.gz"));
    fetch(format!("{releases}/envtest-{RELEASE}/envtest-{RELEASE}-{os}-{arch}.tar.gz"), &archive);
    run(Command::new("tar").args(["--strip-components=2", "-xzf"]).arg(&archive).arg("-C").arg(bin));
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
        "cannot install Kubernetes for the tests; {command:?} said: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}
