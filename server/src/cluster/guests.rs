//! What a relay remembers of its sockets: enough to seat each again, as the same player, over a new link.

use std::collections::HashMap;

use ballroom_protocol::command::{Command, Request};
use ballroom_protocol::message::{Done, Refused, ServerMessage};

use super::link::Step;
use crate::refusal;
use crate::room::{Act, Arrival, Letter, Line, Reply};

struct Guest {
    line: Line,
    /// As it would be if the client reconnected by itself.
    arrival: Arrival,
    is_welcomed: bool,
    /// The key of its latest `host` command, which counts once the room has agreed.
    offered_key: Option<String>,
    /// The `seq` of each command that is owed an answer.
    unanswered: Vec<u64>,
}

#[derive(Default)]
pub struct Guests(HashMap<u32, Guest>);

impl Guests {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, arrival: Arrival, line: Line) -> (u32, Step) {
        let (number, step) = (line.socket.number, Step::Join(arrival.clone()));
        self.0.insert(number, Guest { line, arrival, is_welcomed: false, offered_key: None, unanswered: Vec::new() });
        (number, step)
    }

    /// The steps that seat everyone over a new link.
    pub fn arrivals(&self) -> Vec<(u32, Step)> {
        self.0.iter().map(|(number, guest)| (*number, Step::Join(guest.arrival.clone()))).collect()
    }

    /// Takes note of something that is about to go to the room.
    pub fn note(&mut self, number: u32, act: Act) -> (u32, Step) {
        match (&act, self.0.get_mut(&number)) {
            (Act::Leave, _) => drop(self.0.remove(&number)),
            (Act::Command(request), Some(guest)) => guest.note(request),
            _ => {}
        }
        (number, Step::Act(act))
    }

    pub fn deliver(&mut self, number: u32, letter: &Letter) {
        let Some(guest) = self.0.get_mut(&number) else { return };
        match letter {
            Ok(message) => guest.hear(message),
            Err(reason) => {
                guest.line.close(*reason.clone());
                self.0.remove(&number);
            }
        }
    }

    /// Answers the commands that went over a link that has broken. They are never sent again.
    pub fn interrupt(&mut self) {
        for Guest { line, unanswered, .. } in self.0.values_mut() {
            for seq in unanswered.drain(..) {
                Reply::Socket(line.clone(), Some(seq)).send(Err(refusal::interrupted()));
            }
        }
    }

    pub fn close(&mut self, reason: &Refused) {
        self.0.drain().for_each(|(_, guest)| guest.line.close(reason.clone()));
    }
}

impl Guest {
    fn note(&mut self, Request { seq, command }: &Request) {
        match command {
            Command::Name { name } => self.arrival.set_name(name),
            Command::Host { key } => self.offered_key = Some(key.clone()),
            _ => {}
        }
        if !command.is_gesture() && !matches!(command, Command::Measure { .. }) {
            self.unanswered.extend(seq);
        }
    }

    fn hear(&mut self, message: &ServerMessage) {
        match message {
            ServerMessage::Welcome(_) if self.is_welcomed => return,
            ServerMessage::Welcome(welcome) => {
                (self.is_welcomed, self.arrival.resume) = (true, Some(welcome.resume.clone()));
            }
            ServerMessage::Room(status) if status.host && self.arrival.key.is_none() => {
                self.arrival.key = self.offered_key.take();
            }
            ServerMessage::Ok(Done { seq, .. }) | ServerMessage::Error(Refused { seq, .. }) => {
                if let Some(index) = self.unanswered.iter().position(|owed| Some(*owed) == *seq) {
                    self.unanswered.remove(index);
                }
            }
            _ => {}
        }
        self.line.send(message.clone());
    }
}
