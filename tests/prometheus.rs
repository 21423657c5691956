//! `rebalance` by a Prometheus query: against the real server, and a stand-in that records what it is sent.

use std::io::Write;
use std::net::TcpListener;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use percent_encoding::percent_decode_str;

use crate::support::api::Api;
use crate::support::proxy::{Seen, read_request};
use crate::support::server::{ADMIN_TOKEN, Daemon, free_port};
use crate::support::*;

const TOKEN: &str = "token-of-prometheus";

/// A dry run on the example, with a policy that asks `url`.
fn run(lab: &Lab, url: &str, query: &str, has_token: bool, more: &str) -> Ran {
    let token = has_token.then(|| json!({"secretReference": {"namespace": "default", "name": "prometheus"}}));
    let source = json!({"source": "Prometheus", "prometheus": {"query": query}});
    let args = json!({"thresholds": {"MetricResource": 20}, "targetThresholds": {"MetricResource": 70}, "metricsUtilization": source});
    let policy = json!({
        "apiVersion": "descheduler/v1alpha2",
        "metricsProviders": [{"source": "Prometheus", "prometheus": {"url": url, "authToken": token}}],
        "profiles": [{"pluginConfig": [{"name": "LowNodeUtilization", "args": args}], "plugins": {"balance": {"enabled": ["LowNodeUtilization"]}}}],
    });
    lab.sched(&format!("rebalance -A --dry-run -o json --policy {} {more}", lab.scratch.write("policy.json", policy)))
        .ok()
}

fn store_token(lab: &Lab) {
    let data = json!({"prometheusAuthToken": BASE64.encode(format!("{TOKEN}\n"))});
    lab.create(&json!({"kind": "Secret", "metadata": {"name": "prometheus", "namespace": "default"}, "data": data}));
}

/// Only `node-2` is hot, although `node-1` has the most requests.
const LOADS: [(&str, &str); 4] = [("node-1", "0.5"), ("node-2", "0.9"), ("node-3", "0.5"), ("node-4", "0.1")];

fn assert_cools_node_2(ran: &Ran) {
    let facts = &ran.decision("api-2")["facts"];
    assert_eq!([&facts["cause"], &facts["landing"]["node"]], ["MetricResource 90% > 70%", "node-4"]);
    assert_eq!(ran.actions().len(), 1);
}

/// Its URL, and the requests that it gets.
fn stand_in(answer: impl Fn(&Seen) -> (u16, String) + Send + 'static) -> (String, Receiver<Seen>) {
    let (listener, (seen, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let Some(request) = read_request(&mut stream) else { continue };
            let (code, body) = answer(&request);
            seen.send(request).ok();
            write!(stream, "HTTP/1.1 {code} X\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())
                .ok();
        }
    });
    (url, requests)
}

fn vector() -> (u16, String) {
    let samples = LOADS.map(|(node, load)| json!({"metric": {"instance": node}, "value": [1, load]}));
    (200, json!({"status": "success", "data": {"resultType": "vector", "result": samples}}).to_string())
}

#[test]
#[ignore = "needs Debian's package prometheus"]
fn a_real_prometheus_says_which_node_is_hot() {
    let (lab, address) = (Example::of("rebalance").lab(), format!("127.0.0.1:{}", free_port()));
    let exposed = LOADS.map(|(node, load)| format!("load{{instance=\"{node}\",note=\"a&b=c+d%\"}} {load}\n")).concat();
    let (exporter, _) = stand_in(move |_| (200, exposed.clone()));
    let job = json!({"job_name": "nodes", "honor_labels": true, "static_configs": [{"targets": [exporter.trim_start_matches("http://")]}]});
    let config = json!({"global": {"scrape_interval": "1s"}, "scrape_configs": [job]});
    let args = [
        format!("--web.listen-address={address}"),
        format!("--config.file={}", lab.scratch.write("prometheus.yaml", config)),
        format!("--storage.tsdb.path={}", lab.scratch.path("data")),
    ];
    let _server = Daemon::start(Path::new("prometheus"), &args, &lab.server().folder);
    let url = format!("http://{address}");
    let prometheus = Api::new(url.clone(), "");
    eventually("a scrape", || {
        prometheus.call("GET", "/api/v1/query?query=load", &Value::Null).1.to_string().contains("node-4")
    });

    assert_cools_node_2(&run(&lab, &url, "load{note=\"a&b=c+d%\"} + 0 # é\n", false, ""));
    for (query, more, complaint) in [
        ("load{", "", "parse error"),
        ("1", "", "gives a scalar, not a vector"),
        ("sum(load) / 4", "", "lacks the label instance"),
        ("load * 100", "", "not between 0 and 1"),
        ("load > 0.2", "", "for node-4"),
        ("load", "--now 2020-01-01T00:00:00Z", "for node-1, node-2, node-3 and 1 more"),
    ] {
        assert!(run(&lab, &url, query, false, more).says(complaint).decisions().is_empty());
    }
}

#[test]
fn the_query_stays_text_and_only_the_secrets_token_is_sent_and_never_shown() {
    let (lab, query) = (Example::of("rebalance").lab(), "a{b=\"&time=1#\"} + c\r\n% é");
    let (url, requests) = stand_in(|seen| if seen.method == "POST" { (405, String::new()) } else { vector() });
    store_token(&lab);
    let snapshot = lab.scratch.path("snapshot.json");
    let more = format!("-v --now 2025-03-10T09:00:00Z --save-snapshot {snapshot}");
    let ran = run(&lab, &format!("{url}/behind/"), query, true, &more);
    assert_cools_node_2(&ran);

    let [post, get] = [(); 2].map(|()| requests.recv().unwrap());
    assert_eq!((post.path.as_str(), &get.path), ("/behind/api/v1/query", &format!("{}?{}", post.path, post.body)));
    let fields = post.body.split('&').map(|field| percent_decode_str(field).decode_utf8().unwrap().into_owned());
    assert_eq!(Vec::from_iter(fields), [format!("query={query}"), "time=2025-03-10T09:00:00Z".to_owned()]);
    assert_eq!(get.header("authorization").unwrap(), format!("Bearer {TOKEN}"));
    let everything = [&ran.out, &ran.err, &lab.scratch.read("snapshot.json")].map(String::as_str).concat();
    assert!(!everything.contains(TOKEN) && !everything.contains(&BASE64.encode(TOKEN)[..16]), "{everything}");

    assert_eq!(run(&lab, &format!("{url}/behind/"), query, true, &format!("-f {snapshot}")).out, ran.out);
    assert!(requests.try_recv().is_err());
    run(&lab, &url, query, false, "--as someone --as-group system:masters");
    let anonymous = format!("{:?}", requests.recv().unwrap()).to_lowercase();
    assert!(![ADMIN_TOKEN, "authorization", "impersonate"].iter().any(|word| anonymous.contains(word)), "{anonymous}");
}

#[test]
fn whatever_goes_wrong_is_a_warning_without_the_credentials() {
    let lab = Example::of("rebalance").lab();
    let (quoting, _) =
        stand_in(|seen| (401, json!({"error": format!("bad: {:?}", seen.header("authorization"))}).to_string()));
    let (chatty, _) = stand_in(|_| (200, "<html>Sign in</html>".to_owned()));
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    run(&lab, &quoting, "up", true, "").says("there is no Secret default/prometheus");
    store_token(&lab);
    for (url, complaint) in [
        (quoting.clone(), "Bearer <hidden>"),
        (quoting.replace("://", &format!("://me:{TOKEN}@")), "Basic <hidden>"),
        (chatty, "its reply is no answer to a query"),
        (format!("http://{}", silent.local_addr().unwrap()), "did not answer within 3s"),
        (format!("http://127.0.0.1:{}", free_port()), "cannot query Prometheus at 127.0.0.1"),
    ] {
        let ran =
            run(&lab, &url, "up", true, "--request-timeout 3s").says("LowNodeUtilization does nothing").says(complaint);
        assert!(ran.decisions().is_empty() && !ran.err.contains(TOKEN), "{ran:?}");
    }
}
