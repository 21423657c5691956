//! Runs the binary with an environment of its own, so that no test meets the user's kubeconfig.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_kubectl-sched");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// `line` is split at spaces. Paths in it are relative to the repository.
pub fn command(program: impl AsRef<Path>, line: &str) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(line.split_whitespace()).current_dir(ROOT).env_clear().env("HOME", "/nonexistent");
    command
        .env("PATH", std::env::var_os("PATH").unwrap())
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn sched(line: &str) -> Ran {
    Ran::of(&mut command(BINARY, line))
}

pub fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// Reads the child's stderr up to the end of `text`, and no further.
pub fn wait_for_log(child: &mut Child, text: &str) {
    let (stderr, mut read) = (child.stderr.as_mut().unwrap(), Vec::new());
    while !read.ends_with(text.as_bytes()) {
        let mut byte = [0];
        assert!(stderr.read_exact(&mut byte).is_ok(), "it never logged {text:?}:\n{}", String::from_utf8_lossy(&read));
        read.extend(byte);
    }
}

#[derive(Debug)]
pub struct Ran {
    /// -1 if a signal ended it.
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        Self::after(command.spawn().unwrap())
    }

    pub fn fed(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        // The program may rightly refuse before it has read everything.
        child.stdin.take().unwrap().write_all(input.as_ref()).ok();
        Self::after(child)
    }

    pub fn after(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Self { code: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "stderr lacks {text:?}:\n{}", self.err);
        self
    }

    #[track_caller]
    pub fn shows(self, text: &str) -> Self {
        assert!(self.out.contains(text), "stdout lacks {text:?}:\n{}", self.out);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    #[track_caller]
    pub fn decisions(&self) -> Vec<Value> {
        self.json()["decisions"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn decision(&self, name: &str) -> Value {
        let found = self.decisions().into_iter().find(|decision| decision["subject"]["name"] == name);
        found.unwrap_or_else(|| panic!("no decision on {name}: {self:?}"))
    }

    pub fn actions(&self) -> Vec<Value> {
        self.decisions().iter().flat_map(|decision| decision["actions"].as_array().unwrap().clone()).collect()
    }

    pub fn results(&self) -> Vec<String> {
        self.actions().iter().map(|action| action["result"].as_str().unwrap().to_owned()).collect()
    }
}

/// A temporary folder. Its methods return paths as text, to go into command lines.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    pub fn write(&self, name: &str, content: impl ToString) -> String {
        std::fs::create_dir_all(self.0.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content.to_string()).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }
}

/// A file of the repository.
pub fn source(path: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}
