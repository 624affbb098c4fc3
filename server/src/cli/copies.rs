//! Copies of a room, made through the HTTP API for the length of a load test.

use anyhow::{Context, ensure};
use ballroom_protocol::client::RoomAddress;
use serde::Deserialize;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};

/// They are deleted when this is dropped.
pub struct Copies {
    agent: ureq::Agent,
    base: String,
    rooms: Vec<Created>,
}

#[derive(Deserialize)]
struct Created {
    id: String,
    host_key: String,
}

impl Copies {
    pub fn make(
        of: &RoomAddress,
        count: usize,
        host_key: Option<&str>,
        operator_key: Option<&str>,
    ) -> anyhow::Result<Self> {
        let RoomAddress { base, room } = of.clone();
        // It fails only if one is installed already.
        #[allow(deprecated, reason = "the client uses ring too, and its successor takes minutes to build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
        let agent =
            ureq::Agent::config_builder().proxy(None).http_status_as_error(false).tls_config(tls).build().into();
        let mut copies = Self { agent, base, rooms: Vec::new() };

        let bearer = |key: Option<&str>| key.map(|key| format!("Bearer {key}")).unwrap_or_default();
        let request = copies.agent.get(format!("{}/api/rooms/{room}/scene", copies.base));
        let scene = text_of(request.header("authorization", bearer(host_key.or(operator_key))).call());
        let body = format!(r#"{{"scene": {}}}"#, scene.context("cannot read the room's scene")?);
        for _ in 0..count {
            let request =
                copies.agent.post(format!("{}/api/rooms", copies.base)).header("authorization", bearer(operator_key));
            copies.rooms.push(serde_json::from_str(&text_of(request.send(&body)).context("cannot copy the room")?)?);
        }
        Ok(copies)
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.rooms.iter().map(|room| room.id.as_str())
    }
}

impl Drop for Copies {
    fn drop(&mut self) {
        for Created { id, host_key } in &self.rooms {
            let request = self.agent.delete(format!("{}/api/rooms/{id}", self.base));
            if let Err(error) = text_of(request.header("authorization", format!("Bearer {host_key}")).call()) {
                eprintln!("warning: the room {id} was not deleted: {error}");
            }
        }
    }
}

fn text_of(response: Result<Response<ureq::Body>, ureq::Error>) -> anyhow::Result<String> {
    let (head, mut body) = response?.into_parts();
    let text = body.with_config().read_to_string()?;
    ensure!(head.status.is_success(), "{}: {text}", head.status);
    Ok(text)
}
