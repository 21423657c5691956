//! Files that the binary generates, and output that the docs quote, must not drift from it.
//! `UPDATE=1 cargo test generated` rewrites them.

use std::os::unix::fs::symlink;
use std::path::Path;

use crate::support::run::{BINARY, ROOT, command};
use crate::support::*;

fn assert_current(path: &str, generated: &str) {
    let file = Path::new(ROOT).join(path);
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&file, generated).unwrap();
    }
    let committed = std::fs::read_to_string(file).unwrap_or_default();
    let diff = similar::TextDiff::from_lines(committed.as_str(), generated).unified_diff().to_string();
    assert!(committed == generated, "{path} is out of date; run UPDATE=1 cargo test generated\n{diff}");
}

#[test]
fn cronjobs() {
    let mut kustomization = "\
# Generated. No image is published: build the Containerfile, and set newName to your copy.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
images:
- name: localhost/kubectl-sched
  newName: localhost/kubectl-sched
resources:
"
    .to_owned();
    for example in &EXAMPLES {
        assert_current(
            &format!("manifests/cronjobs/{}.yaml", example.pass),
            &sched(&format!("manifests {}", example.pass)).ok().out,
        );
        kustomization += &format!("- {}.yaml\n", example.pass);
    }
    assert_current("manifests/cronjobs/kustomization.yaml", &kustomization);
}

#[test]
fn completions() {
    for (shell, file) in [
        ("bash", "kubectl-sched.bash"),
        ("zsh", "_kubectl-sched"),
        ("fish", "kubectl-sched.fish"),
        ("powershell", "kubectl-sched.ps1"),
    ] {
        assert_current(&format!("completions/{file}"), &sched(&format!("completion {shell}")).ok().out);
    }
}

#[test]
fn cli_reference() {
    let top = sched("--help").ok().out;
    let listed = top.lines().take_while(|line| *line != "Options:").filter_map(|line| line.strip_prefix("  "));
    let names: Vec<&str> = listed.filter_map(|line| line.split(' ').next()).filter(|name| !name.is_empty()).collect();
    // A section that an earlier command has in the same words is not repeated.
    let mut seen: Vec<(String, &str)> = Vec::new();
    let mut page = format!("# Command reference\n\nGenerated from `--help`.\n\n```text\n{top}```\n");
    for name in names {
        let long = sched(&format!("{name} --help")).ok().out;
        let (mut sections, mut shared) = (Vec::new(), Vec::new());
        for section in sched(&format!("{name} -h")).ok().out.split("\n\n").skip(1).map(str::trim_end) {
            let title = section.lines().next().unwrap().trim_end_matches(':');
            match seen.iter().find(|(text, _)| text == section) {
                _ if title.starts_with("Rules of") || title == "Logging" => shared.push(title.to_owned()),
                Some((_, first)) if title != "Options" => shared.push(format!("{title} (as for `{first}`)")),
                _ => {
                    seen.push((section.to_owned(), name));
                    sections.push(section.to_owned());
                }
            }
        }
        page += &format!(
            "\n## {name}\n\n```text\n{}{}\n```\n\nAlso: {}.\n",
            long.split("Usage:").next().unwrap(),
            sections.join("\n\n"),
            shared.join("; ")
        );
    }
    let (short, long) = (sched("check -h").ok().out, sched("check --help").ok().out);
    let is_left_out =
        |entry: &&str| entry.trim_start().starts_with('-') && !short.contains(entry.lines().next().unwrap());
    let entries = Vec::from_iter(long.split("\n\n").filter(is_left_out));
    page += &format!("\n## More connection flags\n\n`-h` leaves these out.\n\n```text\n{}\n```\n", entries.join("\n"));
    assert_current("docs/reference.md", &page);
}

/// Runs the commands of every `console` block in a scratch folder that has the examples.
#[test]
fn output_in_the_docs() {
    let pages = std::fs::read_dir(Path::new(ROOT).join("docs"))
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let mut commands = 0;
    for page in pages.chain(["README.md".to_owned()]).filter(|page| page != "docs/reference.md") {
        let scratch = Scratch::new();
        symlink(Path::new(ROOT).join("examples"), scratch.path("examples")).unwrap();
        let (mut rewritten, mut in_block, mut typed) = (String::new(), false, String::new());
        for line in run::source(&page).lines() {
            let is_typed = in_block && (line.starts_with("$ ") || !typed.is_empty());
            in_block = line == "```console" || in_block && line != "```";
            if !in_block || is_typed || line == "```console" {
                rewritten += &format!("{line}\n");
            }
            if is_typed {
                typed += &format!("{}\n", line.trim_start_matches("$ "));
                if !line.ends_with('\\') {
                    let script =
                        std::mem::take(&mut typed).replace("kubectl sched", BINARY).replace("cargo run -q --", BINARY);
                    rewritten +=
                        &Ran::of(command("sh", "-c").arg(format!("exec 2>&1; {script}")).current_dir(scratch.path("")))
                            .ok()
                            .out;
                    commands += 1;
                }
            }
        }
        assert_current(&page, &rewritten);
    }
    assert!(commands > 10);
}
