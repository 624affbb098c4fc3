//! Ready-to-write WebSocket frames. A server's frames are not masked, so one copy serves every client.

use bytes::{BufMut, Bytes};
use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};

pub fn binary(payload: Bytes) -> Bytes {
    format(Frame::message(payload, OpCode::Data(Data::Binary), true))
}

pub fn ping(number: u32) -> Bytes {
    format(Frame::ping(number.to_be_bytes().to_vec()))
}

/// The number in the answer to [`ping`].
pub fn pong_number(payload: &[u8]) -> Option<u32> {
    payload.try_into().ok().map(u32::from_be_bytes)
}

pub fn close(code: CloseCode, reason: &str) -> Bytes {
    format(Frame::close(Some(CloseFrame { code, reason: reason.into() })))
}

fn format(frame: Frame) -> Bytes {
    let mut bytes = Vec::with_capacity(frame.len()).writer();
    frame.format(&mut bytes).expect("a vector takes any bytes");
    bytes.into_inner().into()
}
