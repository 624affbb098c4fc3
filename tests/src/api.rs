//! A server's HTTP API, through an HTTP client that knows nothing of Ballroom.

use ballroom_protocol::message::State;
use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};
use ureq::tls::TlsConfig;

/// A base address, and the headers to send to it.
#[derive(Clone)]
pub struct Api {
    base: String,
    headers: Vec<(&'static str, String)>,
    agent: ureq::Agent,
}

/// A response.
#[derive(Debug)]
pub struct Reply {
    /// Its status.
    pub status: u16,
    /// Its headers.
    pub headers: HeaderMap,
    /// Its body.
    pub text: String,
}

impl Reply {
    /// The body of a success.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(self.status < 300, "{} {}", self.status, self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    /// Checks that this is a refusal with this status and code, and returns its message.
    #[track_caller]
    pub fn refusal(&self, status: u16, code: &str) -> String {
        let body: Value = serde_json::from_str(&self.text).unwrap_or_default();
        assert_eq!((self.status, body["error"]["code"].as_str()), (status, Some(code)), "{:.300}", self.text);
        body["error"]["message"].as_str().unwrap().to_owned()
    }
}

impl Api {
    /// A guest of the server at `base`, who accepts the certificate of a test's own nginx.
    pub fn new(base: impl Into<String>) -> Self {
        #[allow(deprecated, reason = "the client uses ring too, and its successor takes minutes to build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(crate::PATIENCE))
            .tls_config(TlsConfig::builder().disable_verification(true).build());
        Self { base: base.into(), headers: Vec::new(), agent: config.build().into() }
    }

    /// The same, with one more header.
    pub fn with(&self, name: &'static str, value: &str) -> Self {
        Self { headers: [&self.headers[..], &[(name, value.into())]].concat(), ..self.clone() }
    }

    /// The same, with a key.
    pub fn with_key(&self, key: &str) -> Self {
        self.with("authorization", &format!("Bearer {key}"))
    }

    /// The address of a room's page.
    pub fn room_url(&self, room: &str) -> String {
        format!("{}/r/{room}", self.base)
    }

    /// Any request, to a server that may be gone.
    pub async fn try_send(&self, method: &str, path: &str, body: impl ToString) -> Result<Reply, ureq::Error> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.base));
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let (request, agent) = (request.body(body.to_string())?, self.agent.clone());
        let exchange = move || {
            let (head, mut body) = agent.run(request)?.into_parts();
            let text = String::from_utf8_lossy(&body.with_config().read_to_vec()?).into();
            Ok(Reply { status: head.status.into(), headers: head.headers, text })
        };
        tokio::task::spawn_blocking(exchange).await.unwrap()
    }

    /// Any request.
    pub async fn send(&self, method: &str, path: &str, body: impl ToString) -> Reply {
        self.try_send(method, path, body).await.unwrap()
    }

    /// A `GET`.
    pub async fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "").await
    }

    /// Creates a room, and returns its host key.
    pub async fn create(&self, room: &str, scene: Value) -> String {
        let created = self.send("POST", "/api/rooms", json!({ "id": room, "scene": scene })).await.json();
        created["host_key"].as_str().unwrap().to_owned()
    }

    /// Sends a command to a room.
    pub async fn command(&self, room: &str, command: Value) -> Reply {
        self.send("POST", &format!("/api/rooms/{room}/commands"), command).await
    }

    /// A room's exact state.
    pub async fn state(&self, room: &str) -> State {
        serde_json::from_value(self.get(&format!("/api/rooms/{room}/state")).await.json()).unwrap()
    }

    /// One of the server's metrics, without its prefix.
    pub async fn metric(&self, name: &str) -> f64 {
        let (text, start) = (self.get("/metrics").await.text, format!("ballroom_{name} "));
        let value = text.lines().find_map(|line| line.strip_prefix(&start));
        value.unwrap_or_else(|| panic!("no {name} in {text}")).parse().unwrap()
    }
}
