//! `-f` takes what people have, and refuses what is broken.

use crate::support::run::{BINARY, command, source};
use crate::support::*;

fn gate(flags: &str) -> Ran {
    sched(&Example::of("gate").line(flags))
}

#[test]
fn the_same_objects_give_the_same_plan_however_they_are_saved() {
    let (scratch, objects, yaml) =
        (Scratch::new(), Example::of("gate").objects(), source("examples/gate/cluster.yaml"));
    let expected = gate("-f examples/gate").ok().out;
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    for (index, object) in objects.iter().enumerate() {
        scratch.write(&format!("tree/{}/{index}.{}", index % 2, ["YAML", "yml", "Json"][index % 3]), object);
    }
    scratch.write("tree/notes.txt", "not: [yaml");
    scratch
        .write("tree/other.yaml", "apiVersion: example.com/v1\nkind: Pod\nmetadata: {name: x}\nspec: {containers: 7}");
    for path in [
        scratch.write("windows.yaml", format!("\u{feff}{}", yaml.replace('\n', "\r\n"))),
        scratch.write("list.json", format!("\u{feff}{list:#}")),
        scratch.write("list.yaml", serde_yaml::to_string(&list).unwrap()),
        scratch.write("reversed.json", objects.iter().rev().map(|object| format!("{object}\n")).collect::<String>()),
        scratch.path("tree"),
    ] {
        assert_eq!(gate(&format!("-f {path}")).ok().out, expected, "{path}");
    }
    assert_eq!(Ran::fed(&mut command(BINARY, &Example::of("gate").line("-f -")), yaml).ok().out, expected);
}

#[test]
fn kubectls_own_dumps_give_the_live_plan() {
    let lab = Example::of("spread").lab();
    let live = lab.sched(&Example::of("spread").line("--dry-run")).ok().out;
    for form in ["yaml", "json"] {
        let dump = Ran::of(&mut lab.kubectl(&format!("get pods,nodes,pdb -A -o {form}"))).ok().out;
        assert_eq!(Ran::fed(&mut command(BINARY, &Example::of("spread").line("-f -")), dump).ok().out, live);
    }
}

#[test]
fn the_later_copy_wins_with_a_warning() {
    let ran = gate("-f examples/gate -f examples/what-if/bigger-quota.yaml").ok().says("research/compute");
    assert_eq!(ran.decision("train-7")["reason"], "Fits");
}

#[test]
fn nothing_relevant_is_a_warning() {
    assert!(gate("-f examples/assign-seed").ok().says("nothing relevant").decisions().is_empty());
}

#[test]
fn an_impossible_namespace_is_a_warning() {
    let misspelt = source("examples/gate/cluster.yaml").replace("namespace: teaching", "namespace: Teaching");
    Ran::fed(&mut command(BINARY, "gate -f -"), misspelt).ok().says("\"Teaching\" is not a valid namespace");
}

#[test]
fn a_broken_file_is_named_with_the_place() {
    let scratch = Scratch::new();
    for (name, content, place) in [
        ("syntax.yaml", "kind: Pod\nmetadata:\n  name: [a\nspec: {}", "line"),
        ("cut.json", "{\"kind\": \"List\",\n \"items\": [", "line 2"),
        (
            "type.yaml",
            "---\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {priority: high}",
            "Pod \"a\": spec.priority",
        ),
        (
            "time.yaml",
            "apiVersion: v1\nkind: Pod\nmetadata: {name: a, creationTimestamp: today}",
            "metadata.creationTimestamp",
        ),
        ("nameless.yaml", "apiVersion: v1\nkind: Pod", "metadata.name"),
        ("versionless.yaml", "kind: Pod\nmetadata: {name: a}", "apiVersion"),
    ] {
        let ran = gate(&format!("-f {}", scratch.write(name, content))).exits(1).says(name).says(place);
        assert_eq!(ran.out, "");
    }
    gate("-f examples/nowhere.yaml").exits(1).says("examples/nowhere.yaml");
}

#[test]
fn input_beyond_the_limits_is_refused() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("huge.json")).unwrap().set_len(9 << 30).unwrap();
    gate(&format!("-f {}", scratch.path("huge.json"))).exits(1).says("limit of 8 GiB");
    let nested = |depth| format!("kind: Other\nx: {}1{}", "{a: ".repeat(depth), "}".repeat(depth));
    Ran::fed(&mut command(BINARY, "gate -f -"), nested(99)).ok();
    Ran::fed(&mut command(BINARY, "gate -f -"), nested(101)).exits(1).says("limit of 100 levels");
    Ran::fed(&mut command(BINARY, "gate -f -"), format!("{{\"a\": \"{}", "x".repeat(33 << 20)))
        .exits(1)
        .says("limit of 32 MiB");
}

#[test]
fn an_absurd_quantity_is_refused_and_holds_back_only_its_pod() {
    let scratch = Scratch::new();
    let file =
        scratch.write("absurd.yaml", source("examples/gate/cluster.yaml").replace("cpu: 500m", "cpu: 1e999999999"));
    let ran = gate(&format!("-f {file}")).exits(1).says("research/notebook").says("1e999999999");
    assert_eq!([&ran.decision("notebook")["reason"], &ran.decision("train-6")["reason"]], ["InvalidQuantity", "Fits"]);
}
