//! Guests' messages and pictures that wait for the host's approval. They are saved with the room.

use std::collections::VecDeque;

use ballroom_protocol::command::Launch;
use ballroom_protocol::message::{Refused, Submission};
use ballroom_protocol::{ErrorCode, PlayerId};
use serde::{Deserialize, Serialize};

/// The most that may wait: in all, with pictures, and from one person.
const MOST: usize = 200;
const MOST_PICTURES: usize = 30;
const MOST_EACH: usize = 2;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Submissions {
    last_number: u32,
    /// Oldest first.
    waiting: VecDeque<Submission>,
}

impl Submissions {
    pub fn add(&mut self, player: PlayerId, name: String, launch: Launch) -> Result<(), Refused> {
        if self.waiting.iter().filter(|earlier| earlier.player == player).count() >= MOST_EACH {
            return Err(ErrorCode::Quota.because("the host has not seen your last two messages yet"));
        }
        let pictures = self.waiting.iter().filter(|earlier| earlier.launch.picture.is_some()).count();
        if self.waiting.len() >= MOST || (launch.picture.is_some() && pictures >= MOST_PICTURES) {
            return Err(ErrorCode::Full.because("too many messages are waiting for the host; try again soon"));
        }
        self.last_number = self.last_number.wrapping_add(1);
        self.waiting.push_back(Submission { submission: self.last_number, player, name, launch });
        Ok(())
    }

    pub fn find(&self, number: u32) -> Result<&Submission, Refused> {
        let found = self.waiting.iter().find(|waiting| waiting.submission == number);
        found.ok_or_else(|| ErrorCode::NotFound.because("that message is no longer waiting"))
    }

    pub fn remove_if(&mut self, goes: impl Fn(&Submission) -> bool) {
        self.waiting.retain(|waiting| !goes(waiting));
    }

    pub fn oldest(&self) -> Option<&Submission> {
        self.waiting.front()
    }

    pub fn count(&self) -> u32 {
        self.waiting.len() as u32
    }
}
