//! A gRPC server on loopback that plays karmada-scheduler-estimator. It speaks bare HTTP/2, so that it shares no
//! message types with the client, and tests see the very bytes.

use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use h2::server::SendResponse;
use http::{HeaderMap, Request, Response};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::pki_types::PrivateKeyDer;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsAcceptor;

const SERVICE: &str = "/github.com.karmada_io.karmada.pkg.estimator.service.Estimator/";
pub const STUCK: &str = "GetUnschedulableReplicas";
pub const ROOM: &str = "MaxAvailableReplicas";

#[derive(Clone, Debug)]
pub struct Call {
    pub method: String,
    /// With gRPC's prefix.
    pub body: Vec<u8>,
}

pub enum Answer {
    Number(i32),
    Raw(Vec<u8>),
    Status(u8, &'static str),
    Never,
}

type Rule = Arc<dyn Fn(&Call) -> Answer + Send + Sync>;

#[derive(Clone)]
pub struct Estimator {
    pub address: String,
    rule: Rule,
    calls: Arc<Mutex<Vec<Call>>>,
}

pub fn varint(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    [bytes, vec![number as u8]].concat()
}

/// A string or a message.
pub fn field(number: u8, content: impl AsRef<[u8]>) -> Vec<u8> {
    [&[number << 3 | 2], &varint(content.as_ref().len() as u64)[..], content.as_ref()].concat()
}

/// Left out when it is 0.
pub fn integer(number: u8, value: i64) -> Vec<u8> {
    if value == 0 { Vec::new() } else { [vec![number << 3], varint(value as u64)].concat() }
}

pub fn framed(message: Vec<u8>) -> Vec<u8> {
    [&[0], &(message.len() as u32).to_be_bytes()[..], &message].concat()
}

impl Call {
    pub fn names(&self, text: &str) -> bool {
        String::from_utf8_lossy(&self.body).contains(text)
    }
}

impl Estimator {
    pub fn start(tls: Option<ServerConfig>, rule: impl Fn(&Call) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let estimator = Self { address, rule: Arc::new(rule), calls: Arc::default() };
        let (serving, tls) = (estimator.clone(), tls.map(|tls| TlsAcceptor::from(Arc::new(tls))));
        let accept = async move {
            let listener = tokio::net::TcpListener::from_std(listener).unwrap();
            while let Ok((stream, _)) = listener.accept().await {
                let (serving, tls) = (serving.clone(), tls.clone());
                tokio::spawn(async move {
                    match tls {
                        Some(tls) => serving.serve(tls.accept(stream).await.ok()?).await,
                        None => serving.serve(stream).await,
                    }
                });
            }
        };
        std::thread::spawn(|| {
            tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap().block_on(accept)
        });
        estimator
    }

    pub fn calls(&self, method: &str) -> Vec<Call> {
        self.calls.lock().unwrap().iter().filter(|call| call.method == method).cloned().collect()
    }

    async fn serve(self, stream: impl AsyncRead + AsyncWrite + Unpin) -> Option<()> {
        let mut connection = h2::server::handshake(stream).await.ok()?;
        loop {
            let (request, respond) = connection.accept().await?.ok()?;
            tokio::spawn(self.clone().answer(request, respond));
        }
    }

    async fn answer(self, mut request: Request<h2::RecvStream>, mut respond: SendResponse<Bytes>) -> Option<()> {
        let mut call = Call { method: request.uri().path().strip_prefix(SERVICE)?.to_owned(), body: Vec::new() };
        while let Some(chunk) = request.body_mut().data().await {
            call.body.extend(chunk.ok()?);
        }
        self.calls.lock().unwrap().push(call.clone());
        let head = Response::builder().header("content-type", "application/grpc");
        let body = match (self.rule)(&call) {
            Answer::Number(number) => framed(integer(1, number.into())),
            Answer::Raw(bytes) => bytes,
            Answer::Status(code, message) => {
                let head = head.header("grpc-status", u16::from(code)).header("grpc-message", message);
                return respond.send_response(head.body(()).unwrap(), true).ok().map(drop);
            }
            Answer::Never => return std::future::pending().await,
        };
        let mut stream = respond.send_response(head.body(()).unwrap(), false).ok()?;
        stream.send_data(body.into(), false).ok()?;
        stream.send_trailers(HeaderMap::from_iter([("grpc-status".parse().unwrap(), 0.into())])).ok()
    }
}

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub fn new() -> Self {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(rcgen::DnType::CommonName, "authority");
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Self(CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap())
    }

    pub fn pem(&self) -> String {
        self.0.pem()
    }

    pub fn issue(&self, name: &str) -> (rcgen::Certificate, KeyPair) {
        let key = KeyPair::generate().unwrap();
        (CertificateParams::new([name.to_owned()]).unwrap().signed_by(&key, &self.0).unwrap(), key)
    }

    /// As Karmada's: TLS 1.3 only. It may insist on a client certificate from this authority.
    pub fn server(&self, name: &str, checks_clients: bool) -> ServerConfig {
        #[allow(deprecated, reason = "the tests build no other provider")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut roots = RootCertStore::empty();
        roots.add(self.0.der().clone()).unwrap();
        let clients = match checks_clients {
            true => WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone()).build().unwrap(),
            false => WebPkiClientVerifier::no_client_auth(),
        };
        let (certificate, key) = self.issue(name);
        let config = ServerConfig::builder_with_provider(provider).with_protocol_versions(&[&rustls::version::TLS13]);
        let config = config.unwrap().with_client_cert_verifier(clients);
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        let mut config = config.with_single_cert(vec![certificate.der().clone()], key).unwrap();
        config.alpn_protocols = vec![b"h2".to_vec()];
        config
    }
}
