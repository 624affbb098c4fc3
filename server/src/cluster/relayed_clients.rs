//! What a relay remembers of its sockets: enough to join each to the room again, as the same player, over a new link.

use std::collections::HashMap;

use ballroom_protocol::command::{Answer, Command, Request};
use ballroom_protocol::message::{Done, Refused, ServerMessage};
use ballroom_room::{ClientAction, JoinRequest};

use super::link::ClientEvent;
use crate::directory::{ClientSender, Outbound};
use crate::errors;

struct RelayedClient {
    sender: ClientSender,
    /// As it would be if the client reconnected by itself.
    join: JoinRequest,
    is_welcomed: bool,
    /// The key of its latest `host` command, which counts once the room has agreed.
    offered_key: Option<String>,
    /// The `seq` of each command that is owed an answer.
    unanswered: Vec<u64>,
}

#[derive(Default)]
pub struct RelayedClients(HashMap<u32, RelayedClient>);

impl RelayedClients {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, join: JoinRequest, sender: ClientSender) -> (u32, ClientEvent) {
        let (number, event) = (sender.connection.number, ClientEvent::Join(join.clone()));
        self.0.insert(
            number,
            RelayedClient { sender, join, is_welcomed: false, offered_key: None, unanswered: Vec::new() },
        );
        (number, event)
    }

    /// The events that join everyone to the room over a new link.
    pub fn rejoins(&self) -> Vec<(u32, ClientEvent)> {
        self.0.iter().map(|(number, client)| (*number, ClientEvent::Join(client.join.clone()))).collect()
    }

    /// Takes note of something that is about to go to the room.
    pub fn note(&mut self, number: u32, action: ClientAction) -> (u32, ClientEvent) {
        match (&action, self.0.get_mut(&number)) {
            (ClientAction::Leave, _) => drop(self.0.remove(&number)),
            (ClientAction::Command(request), Some(client)) => client.note(request),
            _ => {}
        }
        (number, ClientEvent::Action(action))
    }

    pub fn deliver(&mut self, number: u32, outbound: &Outbound) {
        let Some(client) = self.0.get_mut(&number) else { return };
        match outbound {
            Ok(message) => client.receive(message),
            Err(reason) => {
                client.sender.close(*reason.clone());
                self.0.remove(&number);
            }
        }
    }

    /// Answers the commands that went over a link that has broken. They are never sent again.
    pub fn interrupt(&mut self) {
        for RelayedClient { sender, unanswered, .. } in self.0.values_mut() {
            for seq in unanswered.drain(..) {
                sender.reply(Some(seq), Err(errors::interrupted()));
            }
        }
    }

    pub fn close(&mut self, reason: &Refused) {
        self.0.drain().for_each(|(_, client)| client.sender.close(reason.clone()));
    }
}

impl RelayedClient {
    fn note(&mut self, Request { seq, command }: &Request) {
        if let Command::Name { name } = command {
            self.join.set_name(name);
        }
        if let Command::Host { key } = command {
            self.offered_key = Some(key.clone());
        }
        match command.policy().answer {
            Answer::Ok | Answer::OkIfNumbered => self.unanswered.extend(seq),
            Answer::Snapshot | Answer::Measures => {}
        }
    }

    fn receive(&mut self, message: &ServerMessage) {
        match message {
            ServerMessage::Welcome(_) if self.is_welcomed => return,
            ServerMessage::Welcome(welcome) => {
                (self.is_welcomed, self.join.resume) = (true, Some(welcome.resume.clone()));
            }
            ServerMessage::Room(status) if status.host && self.join.caller.key.is_none() => {
                self.join.caller.key = self.offered_key.take();
            }
            ServerMessage::Ok(Done { seq, .. }) | ServerMessage::Error(Refused { seq, .. }) => {
                if let Some(index) = self.unanswered.iter().position(|owed| Some(*owed) == *seq) {
                    self.unanswered.remove(index);
                }
            }
            _ => {}
        }
        self.sender.send(message.clone());
    }
}
