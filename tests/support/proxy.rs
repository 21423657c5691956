//! A plain-HTTP proxy in front of the server. It records requests, injects faults, and plays the
//! two aggregated APIs that no CRD can: Gardener's `shoots/binding` and Karmada's cluster proxy.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::api::{Api, With};

const MEMBER_PREFIX: &str = "/apis/cluster.karmada.io/v1alpha1/clusters/";

#[derive(Clone, Debug)]
pub struct Seen {
    pub method: String,
    pub path: String,
    pub headers: Vec<(String, String)>,
    pub body: String,
    /// The real server's answer; 0 if it was not asked.
    pub status: u16,
}

impl Seen {
    /// A write that a plan lists: not an event, nor the pass's lease.
    pub fn is_action(&self) -> bool {
        self.method != "GET" && !self.path.contains("/events") && !self.path.contains("/leases")
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub enum Fault {
    /// Answer in the server's place.
    Reply(u16, Value),
    /// 429, asking for a pause of this many seconds.
    Busy(u32),
    /// Close the connection without asking the server.
    Drop,
    /// Never answer.
    Hang,
    /// Ask the server, then close the connection.
    LoseReply,
    /// Pass on half of the server's reply as if it were all.
    Truncate,
    /// Pass on half of the server's reply, and never the rest.
    Stall,
    /// Replace a header of the request.
    Ask(&'static str, &'static str),
    /// Replace a header of the reply.
    Header(&'static str, String),
}

impl Fault {
    pub fn status(code: u16) -> Self {
        Self::saying(code, "a fault that the test injected")
    }

    pub fn saying(code: u16, message: &str) -> Self {
        Self::Reply(code, json!({"kind": "Status", "code": code, "message": message}))
    }
}

type Rule = Arc<dyn Fn(&Seen) -> Option<Fault> + Send + Sync>;

#[derive(Clone)]
pub struct Proxy {
    pub url: String,
    upstream: Api,
    rule: Arc<Mutex<Rule>>,
    seen: Arc<Mutex<Vec<Seen>>>,
}

pub struct Held {
    has_arrived: mpsc::Receiver<()>,
    _go_on: mpsc::Sender<()>,
}

impl Held {
    pub fn wait(&self) {
        self.has_arrived.recv_timeout(Duration::from_secs(60)).expect("the request never came");
    }
}

type Reply = (u16, Vec<(String, String)>, Vec<u8>);

impl Proxy {
    pub fn start(upstream: Api) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let proxy = Self { url, upstream, rule: Arc::new(Mutex::new(Arc::new(|_| None))), seen: Arc::default() };
        let serving = proxy.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let proxy = serving.clone();
                stream.set_nodelay(true).ok();
                thread::spawn(move || while proxy.serve(&stream).is_some() {});
            }
        });
        proxy
    }

    /// Asks `rule` about every request from now on, and forgets those seen so far.
    pub fn on(&self, rule: impl Fn(&Seen) -> Option<Fault> + Send + Sync + 'static) {
        *self.rule.lock().unwrap() = Arc::new(rule);
        self.seen.lock().unwrap().clear();
    }

    /// Asks `rule` about only the first request that `matches`.
    pub fn once(
        &self,
        matches: impl Fn(&Seen) -> bool + Send + Sync + 'static,
        rule: impl FnOnce(&Seen) -> Option<Fault> + Send + 'static,
    ) {
        let rule = Mutex::new(Some(rule));
        self.on(move |seen| {
            let first = matches(seen).then(|| rule.lock().unwrap().take()).flatten();
            first?(seen)
        });
    }

    /// Holds the first request that `matches` until the result is dropped.
    pub fn hold(&self, matches: fn(&Seen) -> bool) -> Held {
        let ((arrived, has_arrived), (go_on, may_go_on)) = (mpsc::channel(), mpsc::channel());
        self.once(matches, move |_| arrived.send(()).ok().and(may_go_on.recv().ok()).and(None));
        Held { has_arrived, _go_on: go_on }
    }

    /// Plays a server that lacks an API group, or one resource of it, in discovery too.
    pub fn hide(&self, group: &'static str, resource: Option<&'static str>) {
        let api = self.upstream.clone();
        self.on(move |seen| {
            let without = |list: &str, name: &str| {
                let mut found = api.expect("GET", &seen.path, &Value::Null);
                found[list].as_array_mut()?.retain(|entry| entry["name"] != name);
                Some(Fault::Reply(200, found))
            };
            match resource {
                _ if seen.path.contains(resource.unwrap_or(group)) => Some(Fault::status(404)),
                Some(resource) if seen.path.contains(group) && seen.path.matches('/').count() == 3 => {
                    without("resources", resource)
                }
                None if seen.path == "/apis" => without("groups", group),
                _ => None,
            }
        });
    }

    pub fn calm(&self) {
        self.on(|_| None);
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    pub fn actions(&self) -> Vec<Seen> {
        self.seen().into_iter().filter(Seen::is_action).collect()
    }

    pub fn saw_only_reads(&self) -> bool {
        self.seen().iter().all(|seen| seen.method == "GET")
    }

    /// `None` closes the connection.
    fn serve(&self, mut stream: &TcpStream) -> Option<()> {
        let mut seen = read_request(stream)?;
        let rule = self.rule.lock().unwrap().clone();
        let fault = rule(&seen);
        if let Some(Fault::Ask(name, value)) = fault {
            seen.headers.retain(|(known, _)| known != name);
            seen.headers.push((name.to_owned(), value.to_owned()));
        }
        let own = |code: u16, body: &Value| {
            (code, vec![("content-type".to_owned(), "application/json".to_owned())], body.to_string().into_bytes())
        };
        let (status, mut headers, mut body) = match &fault {
            Some(Fault::Reply(code, body)) => own(*code, body),
            Some(Fault::Busy(_)) => own(429, &json!({"kind": "Status", "message": "too many requests"})),
            Some(Fault::Drop | Fault::Hang) => own(0, &Value::Null),
            _ => {
                let reply = self
                    .forward(&seen)
                    .unwrap_or_else(|(code, message)| own(code, &json!({"kind": "Status", "message": message})));
                seen.status = reply.0;
                reply
            }
        };
        self.seen.lock().unwrap().push(seen);
        let stalls = matches!(fault, Some(Fault::Stall));
        match fault {
            Some(Fault::Hang) => return stream.read(&mut [0]).ok().and(None),
            Some(Fault::Drop | Fault::LoseReply) => return None,
            Some(Fault::Truncate) => body.truncate(body.len() / 2),
            Some(Fault::Busy(seconds)) => headers.push(("retry-after".to_owned(), seconds.to_string())),
            Some(Fault::Header(name, value)) => {
                headers.retain(|(known, _)| known != name);
                headers.push((name.to_owned(), value));
            }
            _ => {}
        }
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("HTTP/1.1 {status} Reply\r\n{headers}content-length: {}\r\n\r\n", body.len());
        if stalls {
            body.truncate(body.len() / 2);
        }
        stream.write_all(&[head.as_bytes(), &body].concat()).ok()
    }

    fn forward(&self, seen: &Seen) -> Result<Reply, (u16, &'static str)> {
        let caller = self
            .upstream
            .as_token(seen.header("authorization").and_then(|value| value.strip_prefix("Bearer ")).unwrap_or(""));
        // An aggregated server authorizes the subresource, then acts with its own rights.
        let authorize = |attributes: Value| {
            let review = json!({"spec": {"resourceAttributes": attributes}});
            let answer = caller.call("POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", &review).1;
            if answer["status"]["allowed"] == true {
                Ok(&self.upstream)
            } else {
                Err((403, "the subresource is forbidden"))
            }
        };
        let (api, path) = if let Some((member, rest)) =
            seen.path.strip_prefix(MEMBER_PREFIX).and_then(|rest| rest.split_once("/proxy"))
        {
            // The same server plays member2.
            let api = authorize(
                json!({"verb": "get", "group": "cluster.karmada.io", "resource": "clusters", "subresource": "proxy"}),
            )?;
            (member == "member2").then_some(()).ok_or((404, "no such member"))?;
            (api, rest.to_owned())
        } else if seen.path.contains("/shoots/") && seen.path.contains("/binding") {
            let shoots = json!({"verb": "patch", "group": "core.gardener.cloud", "resource": "shoots", "subresource": "binding"});
            (
                authorize(shoots.with(json!({"namespace": seen.path.split('/').nth(5)})))?,
                seen.path.replace("/binding", ""),
            )
        } else if seen.path.contains("/shoots/") && !seen.json()["spec"]["seedName"].is_null() {
            return Err((403, "spec.seedName can be set only through shoots/binding"));
        } else {
            (&caller, seen.path.clone())
        };
        let is_passed_on = |name: &str| {
            !["host", "authorization", "connection", "content-length", "transfer-encoding"].contains(&name)
        };
        let headers: Vec<(&str, &str)> = seen
            .headers
            .iter()
            .map(|(name, value)| (&**name, &**value))
            .filter(|(name, _)| is_passed_on(name))
            .collect();
        let mut reply =
            api.send(&seen.method, &path, &headers, seen.body.as_bytes()).map_err(|_| (502, "the server is gone"))?;
        let body = reply.body_mut().with_config().limit(u64::MAX).read_to_vec().unwrap();
        let headers = reply.headers().iter().filter(|(name, _)| is_passed_on(name.as_str()));
        Ok((
            reply.status().as_u16(),
            headers.map(|(name, value)| (name.to_string(), value.to_str().unwrap().to_owned())).collect(),
            body,
        ))
    }
}

pub fn read_request(stream: impl Read) -> Option<Seen> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        reader.read_line(&mut head).ok().filter(|length| *length > 0)?;
    }
    let mut slots = [httparse::EMPTY_HEADER; 32];
    let mut request = httparse::Request::new(&mut slots);
    request.parse(head.as_bytes()).ok()?;
    let headers = request
        .headers
        .iter()
        .map(|h| (h.name.to_lowercase(), String::from_utf8_lossy(h.value).into_owned()))
        .collect();
    let mut seen = Seen {
        method: request.method?.to_owned(),
        path: request.path?.to_owned(),
        headers,
        body: String::new(),
        status: 0,
    };
    let length = seen.header("content-length").map_or(0, |length| length.parse().unwrap());
    reader.take(length).read_to_string(&mut seen.body).ok()?;
    Some(seen)
}
