//! Ready-to-write WebSocket frames. A server's frames are not masked, so one copy serves every client.

use bytes::{BufMut, Bytes};
use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tungstenite::protocol::frame::{Frame, FrameHeader};

pub fn binary(payload: Bytes) -> Bytes {
    format(Frame::message(payload, OpCode::Data(Data::Binary), true))
}

/// The start of a binary frame whose payload is `head` and then `rest_length` more bytes.
pub fn binary_start(head: &[u8], rest_length: usize) -> Bytes {
    let (header, length) = (
        FrameHeader { opcode: OpCode::Data(Data::Binary), ..FrameHeader::default() },
        (head.len() + rest_length) as u64,
    );
    let mut bytes = Vec::with_capacity(header.len(length) + head.len());
    header.format(length, &mut bytes).expect("a vector takes any bytes");
    bytes.extend_from_slice(head);
    bytes.into()
}

/// The length of the header of a frame that was made here.
pub fn payload_start(frame: &[u8]) -> usize {
    let mut cursor = std::io::Cursor::new(frame);
    FrameHeader::parse(&mut cursor).expect("the frame is valid");
    cursor.position() as usize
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
