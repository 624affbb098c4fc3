//! Finds a room's socket from its page's address, and carries bytes over it.

use std::time::Duration;

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Error, Message, protocol::WebSocketConfig};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};
use url::Url;

use super::{ClientError, Link, RoomAddress};
use crate::command::Request;
use crate::message::{PROTOCOL_VERSION, ServerMessage, Stream, Welcome};

/// Tungstenite fills its read buffer with zeros before each read, so its default of 128 KB costs a load test more than
/// the reading does. This holds a few snapshots of a thousand bodies, and grows for a bigger message.
const READ_BUFFER_BYTES: usize = 8 * 1024;
/// The largest message that is read: several times the plain state of the biggest room.
const MAX_MESSAGE_BYTES: usize = 256 << 20;

/// How to connect to a room.
#[derive(Clone, Debug)]
pub struct Connect {
    url: String,
    query: Vec<(&'static str, String)>,
    key: Option<String>,
    link: Link,
    pub(crate) timeout: Duration,
}

impl Connect {
    /// To the room whose page is at `url`. A server's own address means its room `main`.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), query: Vec::new(), key: None, link: Link::default(), timeout: Duration::from_secs(10) }
    }

    /// On this stream rather than the compact one.
    pub fn stream(self, stream: Stream) -> Self {
        match stream {
            Stream::Compact => self,
            Stream::Plain => self.with("stream", "plain"),
            Stream::None => self.with("stream", "none"),
        }
    }

    /// With a full keyframe every so often besides, as a [recording](crate::recording) needs.
    pub fn keyframes(self) -> Self {
        self.with("keyframes", "true")
    }

    /// Under this name.
    pub fn name(self, name: impl Into<String>) -> Self {
        self.with("name", name)
    }

    /// As the player whose [`Welcome`] held this token.
    pub fn resume(self, token: impl Into<String>) -> Self {
        self.with("resume", token)
    }

    /// As another player of the person whose [`Welcome`] held this token, like a second tab of one browser.
    pub fn person(self, token: impl Into<String>) -> Self {
        self.with("person", token)
    }

    /// As the room's host.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// Through an emulated link.
    pub fn link(self, link: Link) -> Self {
        Self { link, ..self }
    }

    /// Waiting this long, rather than ten seconds, for the welcome and for anything after it.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Connects, and returns the bare socket. [`client`](Self::client) is the usual way.
    pub async fn open(&self) -> Result<Connection, ClientError> {
        let address = self.socket_address().ok_or_else(|| ClientError::address(&self.url))?;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_frame_size(Some(MAX_MESSAGE_BYTES))
            .max_message_size(Some(MAX_MESSAGE_BYTES));
        let opening = async {
            let mut request = ClientRequestBuilder::new(address.as_str().parse().map_err(Error::from)?);
            if let Some(key) = &self.key {
                request = request.with_header("Authorization", format!("Bearer {key}"));
            }
            let socket = handshake(request, self.dial(&address).await.map_err(Error::Io)?, config).await?;
            let mut connection = Connection { socket, welcome: Welcome::default() };
            match ServerMessage::decode(&connection.receive().await?) {
                Ok(ServerMessage::Welcome(welcome)) if welcome.protocol == PROTOCOL_VERSION => {
                    Ok(Connection { welcome, ..connection })
                }
                Ok(ServerMessage::Error(refused)) => Err(refused.into()),
                _ => Err(ClientError::Version),
            }
        };
        // Boxed, because the handshake's state is many times the size of the connection that it leaves.
        tokio::time::timeout(self.timeout, Box::pin(opening)).await.map_err(|_| ClientError::TimedOut(self.timeout))?
    }

    async fn dial(&self, address: &Url) -> std::io::Result<Box<dyn Transport>> {
        let (host, port) =
            (address.host_str().unwrap_or_default(), address.port_or_known_default().unwrap_or_default());
        let stream = TcpStream::connect(format!("{host}:{port}")).await?;
        stream.set_nodelay(true)?;
        Ok(if self.link == Link::default() { Box::new(stream) } else { Box::new(self.link.to(stream)) })
    }

    fn with(mut self, key: &'static str, value: impl Into<String>) -> Self {
        self.query.push((key, value.into()));
        self
    }

    fn socket_address(&self) -> Option<Url> {
        let RoomAddress { base, room } = self.url.parse().ok()?;
        let mut url = Url::parse(&format!("{}/r/{room}/ws", base.replacen("http", "ws", 1))).ok()?;
        for (key, value) in &self.query {
            url.query_pairs_mut().append_pair(key, value);
        }
        Some(url)
    }
}

trait Transport: AsyncRead + AsyncWrite + Send + Sync + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Sync + Unpin> Transport for T {}

type Socket = WebSocketStream<MaybeTlsStream<Box<dyn Transport>>>;

#[cfg(feature = "tls")]
async fn handshake(
    request: ClientRequestBuilder,
    stream: Box<dyn Transport>,
    config: WebSocketConfig,
) -> Result<Socket, Error> {
    Ok(tokio_tungstenite::client_async_tls_with_config(request, stream, Some(config), None).await?.0)
}

#[cfg(not(feature = "tls"))]
async fn handshake(
    request: ClientRequestBuilder,
    stream: Box<dyn Transport>,
    config: WebSocketConfig,
) -> Result<Socket, Error> {
    use tokio_tungstenite::tungstenite::{client::IntoClientRequest, error::UrlError};
    let request = request.into_client_request()?;
    if request.uri().scheme_str() != Some("ws") {
        return Err(Error::Url(UrlError::TlsFeatureNotEnabled));
    }
    Ok(tokio_tungstenite::client_async_with_config(request, MaybeTlsStream::Plain(stream), Some(config)).await?.0)
}

/// A socket that has been welcomed. It decodes nothing, and sets no limit on a wait.
pub struct Connection {
    socket: Socket,
    welcome: Welcome,
}

impl Connection {
    /// What the server said first.
    pub fn welcome(&self) -> &Welcome {
        &self.welcome
    }

    /// Sends a command.
    pub async fn send(&mut self, request: &Request) -> Result<(), ClientError> {
        self.send_bytes(crate::msgpack::encode(request)).await
    }

    /// Sends any bytes as one binary frame.
    pub async fn send_bytes(&mut self, bytes: impl Into<Bytes>) -> Result<(), ClientError> {
        Ok(self.socket.send(Message::Binary(bytes.into())).await?)
    }

    /// The next message's bytes. Pings are answered on the way. Nothing is lost if the wait is cancelled.
    pub async fn receive(&mut self) -> Result<Bytes, ClientError> {
        loop {
            match self.socket.next().await.transpose()? {
                Some(Message::Binary(bytes)) => return Ok(bytes),
                Some(Message::Close(Some(close))) => return Err(ClientError::Closed(close.reason.to_string())),
                Some(Message::Close(None)) | None => return Err(ClientError::Closed(String::new())),
                Some(_) => {}
            }
        }
    }

    /// Says goodbye.
    pub async fn close(mut self) -> Result<(), ClientError> {
        Ok(self.socket.close(None).await?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_page_of_a_room_leads_to_its_socket() {
        for (page, socket) in [
            ("http://localhost:8080", "ws://localhost:8080/r/main/ws"),
            ("http://localhost:8080/r/gas/#key=secret", "ws://localhost:8080/r/gas/ws"),
            ("http://localhost/r/ws", "ws://localhost/r/ws/ws"),
            ("ws://localhost/r/gas/ws", "ws://localhost/r/gas/ws"),
            ("HTTPS://localhost/lab/physics/", "wss://localhost/lab/physics/r/main/ws"),
            ("https://localhost/lab/r/gas/remote?x=1", "wss://localhost/lab/r/gas/ws"),
        ] {
            assert_eq!(Connect::new(page).socket_address().unwrap().as_str(), socket);
        }
        assert_eq!(Connect::new("localhost:8080").socket_address(), None);
    }

    #[tokio::test]
    async fn a_mistyped_address_is_quoted_without_its_key() {
        for page in ["htp://localhost/r/gas#key=secret", "localhost/r/gas?resume=secret"] {
            for error in [page.parse::<RoomAddress>().err(), Connect::new(page).open().await.err()] {
                let text = format!("{0} {0:?}", error.unwrap());
                assert!(text.contains("localhost/r/gas") && !text.contains("secret"), "{text}");
            }
        }
    }

    #[test]
    fn a_name_stays_text_in_the_query() {
        let address = Connect::new("http://localhost").name("a&b=é").stream(Stream::None).socket_address().unwrap();
        assert_eq!(address.query(), Some("name=a%26b%3D%C3%A9&stream=none"));
    }
}
