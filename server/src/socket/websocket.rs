//! One WebSocket's bytes. Tungstenite parses what comes in. What goes out is already framed and shared with the
//! room's other clients, and is written from there, so a client costs no copy and no write buffer.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bytes::{Buf, Bytes};
use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWriteExt, Interest, ReadBuf};
use tokio::net::TcpStream;
use tungstenite::Message;
use tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};

/// Tungstenite clears this much before every read. Commands are tens of bytes.
const READ_BUFFER_BYTES: usize = 512;

/// The most frames in one system call.
const FRAMES_PER_WRITE: usize = 16;

/// How long a closing socket waits for its last frames to be taken.
const LINGER: Duration = Duration::from_secs(1);

/// Frames that the operating system has not taken yet.
#[derive(Default)]
pub struct Outbox {
    frames: VecDeque<Bytes>,
    bytes: usize,
}

impl Outbox {
    pub fn push(&mut self, frame: Bytes) {
        self.bytes += frame.len();
        self.frames.push_back(frame);
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    fn consume(&mut self, mut written: usize) {
        self.bytes -= written;
        while let Some(frame) = self.frames.pop_front_if(|frame| frame.len() <= written) {
            written -= frame.len();
        }
        if let Some(partly_written) = self.frames.front_mut() {
            partly_written.advance(written);
        }
    }
}

pub struct WebSocket {
    stream: TcpStream,
    parser: WebSocketContext,
    pub outbox: Outbox,
    /// Whether the client has sent text that is not UTF-8, which has a close code of its own.
    pub has_invalid_text: bool,
}

impl WebSocket {
    /// Takes over a connection after its handshake, with any bytes that were read past it.
    pub fn new(stream: TcpStream, unread: Vec<u8>, max_message_bytes: usize) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_frame_size(Some(max_message_bytes))
            .max_message_size(Some(max_message_bytes));
        let parser = WebSocketContext::from_partially_read(unread, Role::Server, Some(config));
        Self { stream, parser, outbox: Outbox::default(), has_invalid_text: false }
    }

    pub fn stream(&self) -> &TcpStream {
        &self.stream
    }

    /// The next message, if a whole one has arrived.
    pub fn read(&mut self) -> tungstenite::Result<Option<Message>> {
        match self.parser.read(&mut ParserIo { stream: &mut self.stream, outbox: &mut self.outbox }) {
            Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            other => {
                self.has_invalid_text |= matches!(other, Err(tungstenite::Error::Utf8(_)));
                other.map(Some)
            }
        }
    }

    /// Writes as much of the outbox as the socket takes without waiting, and says how many bytes that was.
    pub fn flush(&mut self) -> io::Result<usize> {
        let before = self.outbox.bytes;
        while !self.outbox.is_empty() {
            let mut slices = [IoSlice::new(&[]); FRAMES_PER_WRITE];
            slices.iter_mut().zip(&self.outbox.frames).for_each(|(slice, frame)| *slice = IoSlice::new(frame));
            let slices = &slices[..FRAMES_PER_WRITE.min(self.outbox.frames.len())];
            // `sendmsg` is cheaper than Tokio's `writev`, which goes through the file layer first.
            match self.stream.try_io(Interest::WRITABLE, || SockRef::from(&self.stream).send_vectored(slices)) {
                Ok(written) => self.outbox.consume(written),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) => return Err(error),
            }
        }
        Ok(before - self.outbox.bytes)
    }

    /// Sends what is left, and closes the connection.
    pub async fn close(mut self) {
        let finish = async {
            for frame in &self.outbox.frames {
                self.stream.write_all(frame).await?;
            }
            close_gracefully(self.stream).await
        };
        let _ = tokio::time::timeout(LINGER, finish).await;
    }
}

/// Reads to the end: closing with unread input would reset the connection, and the client would lose the message that
/// says why.
pub async fn close_gracefully(mut stream: TcpStream) -> io::Result<u64> {
    stream.shutdown().await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}

/// What the parser reads from and writes to. Its own frames, the answers to a ping or a close, join the outbox.
struct ParserIo<'a> {
    stream: &'a mut TcpStream,
    outbox: &'a mut Outbox,
}

impl Read for ParserIo<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Unlike `try_read`, this knows that a short read has emptied the socket, which saves a system call for each
        // command. The session waits for readiness itself, so it needs no waker.
        let mut buffer = ReadBuf::new(buffer);
        match Pin::new(&mut *self.stream).poll_read(&mut Context::from_waker(Waker::noop()), &mut buffer) {
            Poll::Ready(result) => result.map(|()| buffer.filled().len()),
            Poll::Pending => Err(ErrorKind::WouldBlock.into()),
        }
    }
}

impl Write for ParserIo<'_> {
    fn write(&mut self, frame: &[u8]) -> io::Result<usize> {
        self.outbox.push(Bytes::copy_from_slice(frame));
        Ok(frame.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
