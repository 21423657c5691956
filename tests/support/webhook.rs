//! A real admission webhook on loopback that denies every eviction.

use std::io::Write;
use std::net::TcpListener;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use super::api::{Api, eventually};
use super::proxy::read_request;

const CONFIGURATIONS: &str = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";

/// In force until it is dropped.
pub struct DenyingWebhook(Api);

impl DenyingWebhook {
    pub fn start(api: &Api, code: u16) -> Self {
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivateKeyDer::Pkcs8(identity.signing_key.serialize_der().into());
        #[allow(deprecated, reason = "the tests build no other provider")]
        let tls = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let tls = tls.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let tls = Arc::new(tls.with_single_cert(vec![identity.cert.der().clone()], key).unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("https://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let mut stream = StreamOwned::new(ServerConnection::new(tls.clone()).unwrap(), stream);
                let Some(review) = read_request(&mut stream).map(|seen| seen.json()) else { continue };
                let status = json!({"code": code, "message": "it is being migrated"});
                let response = json!({"uid": review["request"]["uid"], "allowed": false, "status": status});
                let body = json!({"apiVersion": review["apiVersion"], "kind": review["kind"], "response": response})
                    .to_string();
                let head = "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\nconnection: close";
                write!(stream, "{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).ok();
            }
        });
        let webhook = json!({
            "name": "deny.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None",
            "clientConfig": {"url": url, "caBundle": BASE64.encode(identity.cert.pem())},
            "rules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods/eviction"]}],
        });
        api.expect("POST", CONFIGURATIONS, &json!({"metadata": {"name": "deny"}, "webhooks": [webhook]}));
        let started = Self(api.clone());
        eventually("the webhook to take effect", || started.denies());
        started
    }

    fn denies(&self) -> bool {
        let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "probe"}});
        self.0
            .call("POST", "/api/v1/namespaces/default/pods/probe/eviction", &eviction)
            .1
            .to_string()
            .contains("denied")
    }
}

impl Drop for DenyingWebhook {
    fn drop(&mut self) {
        self.0.expect("DELETE", &format!("{CONFIGURATIONS}/deny"), &Value::Null);
        eventually("the webhook to go", || !self.denies());
    }
}
