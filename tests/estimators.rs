//! `deschedule` with estimators: a real API server as the control plane, and a gRPC server for member2.

use std::net::TcpListener;

use crate::support::estimator::*;
use crate::support::*;

const BINDING: &str = "storefront-deployment";

fn answering(stuck: i32, room: i32) -> impl Fn(&Call) -> Answer {
    move |call| Answer::Number(if call.method == STUCK { stuck } else { room })
}

fn run(lab: &Lab, estimator: &Estimator, more: &str) -> Ran {
    lab.sched(&Example::of("deschedule").line(&format!("--estimator member2={} {more}", estimator.address)))
}

fn rooms(ran: &Ran) -> Vec<Value> {
    let prediction = &ran.decision(BINDING)["facts"]["prediction"];
    prediction["clusters"].as_array().unwrap().iter().map(|cluster| cluster["room"].clone()).collect()
}

/// The two requests about `shop/web` with these requirements, when the estimator gives these replies.
fn exchange(requirements: Value, replies: [Vec<u8>; 2]) -> (Ran, [Vec<u8>; 2]) {
    let lab = Example::of("deschedule").lab();
    let spec = json!({"resource": {"name": "web"}, "replicaRequirements": null});
    lab.patch("ResourceBinding", &format!("shop/{BINDING}"), json!({"spec": spec}));
    lab.patch("ResourceBinding", &format!("shop/{BINDING}"), json!({"spec": {"replicaRequirements": requirements}}));
    lab.delete("ResourceBinding", "shop/search-deployment");
    lab.patch("Cluster", "member2", json!({"status": {"resourceSummary": {"allocatable": {"cpu": "99"}}}}));
    let estimator = Estimator::start(None, move |call| Answer::Raw(replies[usize::from(call.method == ROOM)].clone()));
    let ran = run(&lab, &estimator, "--dry-run --unschedulable-threshold 2s").ok();
    (ran, [STUCK, ROOM].map(|method| estimator.calls(method).into_iter().flat_map(|call| call.body).collect()))
}

#[test]
fn requests_carry_every_field_under_its_number() {
    let rule = json!({"key": "metadata.name", "operator": "In", "values": ["a", "b"]});
    let claim = json!({
        "nodeSelector": {"os": "linux"},
        "hardNodeAffinity": {"nodeSelectorTerms": [{"matchExpressions": [{"key": "fast", "operator": "Exists"}], "matchFields": [rule]}]},
        "tolerations": [{"key": "down", "value": "yes", "effect": "NoExecute", "tolerationSeconds": 30}],
    });
    let requirements = json!({"nodeClaim": claim, "namespace": "shop", "priorityClassName": "high", "resourceRequest": {"cpu": "250m"}});
    let (ran, [stuck, room]) = exchange(requirements, [framed(integer(1, 3)), framed(Vec::new())]);

    let resource = [field(1, "apps/v1"), field(2, "Deployment"), field(3, "shop"), field(4, "web")].concat();
    assert_eq!(stuck, framed([field(1, "member2"), field(2, resource), integer(3, 2_000_000_000)].concat()));
    let by_name = [field(1, "metadata.name"), field(2, "In"), field(3, "a"), field(3, "b")].concat();
    let term = [field(1, [field(1, "fast"), field(2, "Exists")].concat()), field(2, by_name)].concat();
    let toleration = [field(1, "down"), field(2, ""), field(3, "yes"), field(4, "NoExecute"), integer(5, 30)].concat();
    let claim =
        [field(2, [field(1, "os"), field(2, "linux")].concat()), field(4, field(1, term)), field(5, toleration)];
    let request = [field(1, "cpu"), field(2, field(1, "250m"))].concat();
    let requirements = [field(1, claim.concat()), field(3, "shop"), field(4, "high"), field(5, request)].concat();
    assert_eq!(room, framed([field(1, "member2"), field(2, requirements)].concat()));
    assert_eq!((&ran.decision(BINDING)["facts"]["clusters"][0]["stuck"], &rooms(&ran)[1]), (&json!(3), &json!(0)));
}

/// The file has Karmada's own two exchanges in hex: each request on a line after `> `, each reply after `< `.
#[test]
#[ignore = "needs RECORDED_EXCHANGES"]
fn recorded_exchanges_are_repeated_byte_for_byte() {
    let text = std::fs::read_to_string(std::env::var("RECORDED_EXCHANGES").unwrap()).unwrap();
    let bytes =
        |hex: &str| (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect();
    let after = |mark: &str| -> [Vec<u8>; 2] {
        Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix(mark)).map(bytes)).try_into().unwrap()
    };
    let claim = json!({
        "nodeSelector": {"disk": "ssd"},
        "hardNodeAffinity": {"nodeSelectorTerms": [{"matchExpressions": [{"key": "pool", "operator": "NotIn", "values": ["gpu"]}]}]},
        "tolerations": [{"key": "spot", "operator": "Exists", "effect": "NoSchedule"}],
    });
    let (ran, requests) = exchange(json!({"nodeClaim": claim, "resourceRequest": {"cpu": "1"}}), after("< "));
    assert_eq!(requests, after("> "));
    assert_eq!((&ran.decision(BINDING)["facts"]["clusters"][0]["stuck"], &rooms(&ran)[1]), (&json!(2), &json!(8)));
}

#[test]
fn a_cut_needs_no_way_into_the_member_and_its_snapshot_no_estimator() {
    let (lab, estimator) = (Example::of("deschedule").lab(), Estimator::start(None, answering(1, 0)));
    let file = lab.scratch.path("snapshot.json");
    let shown = run(&lab, &estimator, &format!("--dry-run --save-snapshot {file}")).ok();
    for flags in ["".to_owned(), format!("--estimator member2={}", estimator.address)] {
        let replayed = sched(&format!("deschedule -f {file} -o json {flags}")).ok();
        assert_eq!((&replayed.out, replayed.err.as_str()), (&shown.out, ""));
    }
    assert_eq!([STUCK, ROOM].map(|method| estimator.calls(method).len()), [2, 1]);
    sched(&format!("deschedule -f {file} --unschedulable-threshold 1m")).exits(1).says("--unschedulable-threshold");

    assert_eq!(run(&lab, &estimator, "").ok().results(), ["Applied"]);
    assert_eq!(lab.get("ResourceBinding", &format!("shop/{BINDING}"))["spec"]["clusters"][1]["replicas"], 4);
    assert!(lab.proxy.seen().iter().all(|seen| !seen.path.contains("/proxy/")));
}

#[test]
fn a_file_or_a_context_counts_before_an_estimator_which_still_gives_the_room() {
    let lab = Example::of("deschedule").lab();
    lab.patch("Cluster", "member2", json!({"status": {"resourceSummary": {"allocatable": {"cpu": "99"}}}}));
    let file = lab.scratch.path("snapshot.json");
    for source in ["--member-file member2=examples/deschedule/member2.yaml", "--member-context member2=test"] {
        let estimator = Estimator::start(None, answering(1, 2));
        let ran = run(&lab, &estimator, &format!("--dry-run {source} --save-snapshot {file}")).ok();
        assert_eq!((&ran.decision(BINDING)["facts"]["clusters"][0]["stuck"], &rooms(&ran)[1]), (&json!(3), &json!(2)));
        assert!(estimator.calls(STUCK).is_empty());
        assert_eq!(lab.sched(&format!("deschedule -f {file} {source} -o json")).ok().out, ran.out);
    }
    let estimator = Estimator::start(None, answering(1, 2));
    let from_files =
        format!("deschedule -f examples/deschedule/bindings.yaml --estimator member2={}", estimator.address);
    sched(&from_files).ok().says("only files count").shows("MemberUnavailable");
    assert!(estimator.calls(STUCK).is_empty() && estimator.calls(ROOM).is_empty());
}

#[test]
fn a_slow_absent_or_senseless_estimator_makes_its_member_unavailable() {
    let lab = Example::of("deschedule").lab();
    // Only one of the member's two Deployments gets the bad answer.
    let failing = |bad: fn() -> Answer| {
        Estimator::start(None, move |call| if call.names("search") { bad() } else { Answer::Number(3) }).address
    };
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let mute = TcpListener::bind("127.0.0.1:0").unwrap();
    for (address, why) in [
        (failing(|| Answer::Never), "no answer within 1s"),
        (failing(|| Answer::Number(-1)), "it answered -1"),
        (failing(|| Answer::Status(14, "draining")), "it answered Unavailable: draining"),
        (failing(|| Answer::Raw(framed(vec![8]))), "decode"),
        (failing(|| Answer::Raw(Vec::new())), "cannot ask its estimator"),
        (closed, "refused"),
        (mute.local_addr().unwrap().to_string(), "no answer within 1s"),
    ] {
        let file = lab.scratch.path("snapshot.json");
        let flags = format!("--estimator member2={address} --estimator-timeout 1s --save-snapshot {file}");
        let ran = lab.sched(&Example::of("deschedule").line(&flags)).exits(1).says("member2 is unavailable").says(why);
        assert_eq!(ran.decision(BINDING)["reason"], "MemberUnavailable");
        assert_eq!(sched(&format!("deschedule -f {file} -o json")).ok().says(why).out, ran.out);
    }
    assert!(lab.proxy.saw_only_reads());
}

#[test]
fn a_missing_deployment_holds_up_only_its_own_binding() {
    let lab = Example::of("deschedule").lab();
    let missing = || Answer::Status(2, "deployments.apps search not found");
    let estimator =
        Estimator::start(None, move |call| if call.names("search") { missing() } else { Answer::Number(9) });
    let ran = run(&lab, &estimator, "").exits(1).says("unavailable for shop/search-deployment").says("not found");
    assert_eq!(ran.decision("search-deployment")["reason"], "MemberUnavailable");
    assert_eq!(ran.actions()[0]["patch"]["spec"]["clusters"][1]["replicas"], 2, "two are ready");
}

#[test]
fn no_answer_for_the_room_only_warns() {
    let lab = Example::of("deschedule").lab();
    let without = lab.sched(&Example::of("deschedule").line("--dry-run")).ok();
    for bad in [|| Answer::Never, || Answer::Number(-1), || Answer::Status(2, "no")] as [fn() -> Answer; 3] {
        let estimator = Estimator::start(None, move |_| bad());
        let flags = format!("--dry-run --estimator member1={} --estimator-timeout 1s", estimator.address);
        let ran = lab.sched(&Example::of("deschedule").line(&flags)).ok().says("the room in member1 is judged by");
        assert_eq!(ran.out, without.out);
    }
}

#[test]
fn no_answer_for_the_room_does_not_cost_a_later_round_its_count() {
    let lab = Example::of("deschedule").lab();
    let estimator = Estimator::start(None, |call| if call.method == ROOM { Answer::Never } else { Answer::Number(1) });
    lab.proxy.once(proxy::Seen::is_action, |_| Some(Fault::status(409)));
    assert_eq!(run(&lab, &estimator, "--estimator-timeout 0 --request-timeout 2s").ok().results(), ["Applied"]);
    assert_eq!([STUCK, ROOM].map(|method| estimator.calls(method).len()), [3, 1]);
}

#[test]
fn a_what_if_asks_anew_where_it_can_and_warns_where_it_cannot() {
    let lab = Example::of("deschedule").lab();
    let estimator = Estimator::start(None, |call| Answer::Number(if call.names("100m") { 2 } else { 1 }));
    let smaller = json!({
        "apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding", "metadata": {"name": BINDING, "namespace": "shop"},
        "spec": {"replicaRequirements": {"resourceRequest": {"cpu": "100m"}}},
    });
    lab.patch("Cluster", "member2", json!({"status": {"resourceSummary": {"allocatable": {"cpu": "15"}}}}));
    let (with, file) = (lab.scratch.write("smaller.json", smaller), lab.scratch.path("snapshot.json"));
    assert_eq!(rooms(&run(&lab, &estimator, &format!("--with {with}")).ok())[1], 2);
    run(&lab, &estimator, &format!("--dry-run --save-snapshot {file}")).ok();
    let replayed =
        sched(&format!("deschedule -f {file} --with {with} -o json")).ok().says("the snapshot has no answer");
    assert_eq!(rooms(&replayed)[1], 5);
}

#[test]
fn tls_checks_the_server_and_can_show_a_client_certificate() {
    let (lab, own, other) = (Example::of("deschedule").lab(), Authority::new(), Authority::new());
    let trusting = |name: &str, pem: String| format!("--estimator-ca-file {}", lab.scratch.write(name, pem));
    let showing = |name: &str, authority: &Authority| {
        let (certificate, key) = authority.issue("client");
        let certificate = lab.scratch.write(&format!("{name}.crt"), certificate.pem());
        format!(
            "--estimator-cert-file {certificate} --estimator-key-file {}",
            lab.scratch.write(name, key.serialize_pem())
        )
    };
    let (trusted, insecure) = (trusting("ca", own.pem()), "--estimator-insecure-skip-verify".to_owned());
    let from_windows = trusting("bom", format!("\u{feff}{}{}", own.pem(), other.pem()).replace('\n', "\r\n"));
    for (name, checks_clients, flags, complaint) in [
        ("127.0.0.1", false, trusted.clone(), ""),
        ("127.0.0.1", false, from_windows, ""),
        ("127.0.0.1", false, String::new(), "it may expect TLS"),
        ("127.0.0.1", false, trusting("other-ca", other.pem()), "certificate is not accepted"),
        ("elsewhere", false, trusted.clone(), "IP address mismatch"),
        ("elsewhere", false, insecure.clone(), ""),
        ("127.0.0.1", true, trusted.clone(), "it may want a client certificate"),
        ("127.0.0.1", true, format!("{trusted} {}", showing("friend", &own)), ""),
        ("127.0.0.1", true, format!("{insecure} {}", showing("guest", &own)), ""),
        ("127.0.0.1", true, format!("{trusted} {}", showing("stranger", &other)), "it may not trust the certificate"),
    ] {
        let estimator = Estimator::start(Some(own.server(name, checks_clients)), answering(1, 0));
        let ran = run(&lab, &estimator, &format!("--dry-run {flags}")).exits((!complaint.is_empty()).into());
        assert_eq!(ran.says(complaint).actions().len(), usize::from(complaint.is_empty()), "{name} {flags}");
    }
    let plain = Estimator::start(None, answering(1, 0));
    run(&lab, &plain, &format!("--dry-run {trusted}")).exits(1);
    assert!(plain.calls(STUCK).is_empty());
}

#[test]
fn bad_flags_and_files_are_refused_before_anything_is_written() {
    let (lab, estimator) = (Example::of("deschedule").lab(), Estimator::start(None, answering(1, 0)));
    for flags in [
        "--estimator localhost:1",
        "--estimator m=localhost",
        "--estimator m=:1",
        "--estimator m=http://localhost:1",
        "--estimator m=localhost:99999",
        "--estimator-cert-file a --estimator-ca-file c",
        "--estimator-key-file b --estimator-ca-file c",
        "--estimator-cert-file a --estimator-key-file b",
        "--cooldown -1s",
    ] {
        run(&lab, &estimator, flags).exits(2);
    }
    let authority = Authority::new();
    let ((certificate, key), (_, other_key)) = (authority.issue("a"), authority.issue("b"));
    let certificate = lab.scratch.write("client.crt", certificate.pem());
    let with_key = |name: &str, pem: String| {
        let key = lab.scratch.write(name, pem);
        format!("--estimator-insecure-skip-verify --estimator-cert-file {certificate} --estimator-key-file {key}")
    };
    for (flags, why) in [
        ("--estimator-ca-file no-such.crt".to_owned(), "cannot read --estimator-ca-file no-such.crt"),
        ("--estimator-ca-file README.md".to_owned(), "no certificate"),
        (with_key("other.key", other_key.serialize_pem()), "does not belong to the client certificate"),
        (with_key("flat.key", key.serialize_pem().replace('\n', " ")), "no unencrypted key"),
    ] {
        // The parser would quote the key as a list of numbers.
        let said = run(&lab, &estimator, &flags).exits(1).says(why).err;
        assert!(!said.contains("45, 45") && key.serialize_pem().lines().all(|line| !said.contains(line)), "{said}");
    }
    assert!(lab.proxy.seen().is_empty());
}
