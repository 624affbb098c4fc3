//! The checks that a command's [`Policy`] asks for and that depend only on the room's settings.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::command::{Access, Policy, Transport, Validation};
use ballroom_protocol::message::Refused;

use crate::meta::RoomMeta;

/// The extra check for a command that came over HTTP, whose sender is not a member.
pub fn check_http(policy: &Policy) -> Result<(), Refused> {
    match policy.transport {
        Transport::Socket | Transport::SocketLossy => {
            Err(ErrorCode::SocketOnly.because("this command works only on a WebSocket"))
        }
        Transport::Any => Ok(()),
    }
}

/// Checks the sender's access, the host's moderation and the command's values.
pub fn check(policy: &Policy, is_host: bool, meta: &RoomMeta) -> Result<(), Refused> {
    if !is_host {
        check_guest(policy, meta).map_err(|cause| ErrorCode::Forbidden.because(cause))?;
    }
    match policy.validation {
        Validation::Rule { holds: false, message } => Err(ErrorCode::Invalid.because(message)),
        // The world checks a command as it applies it.
        Validation::Rule { holds: true, .. } | Validation::Unneeded | Validation::ByWorld => Ok(()),
    }
}

fn check_guest(policy: &Policy, meta: &RoomMeta) -> Result<(), String> {
    if policy.access == Access::Host {
        Err("only the host can do that".into())
    } else if policy.access > meta.guests.into() {
        Err(format!("the host lets guests only {}", meta.guests))
    } else if policy.shows_text && meta.approval {
        Err("the host approves each message, and only a firework can carry one".into())
    } else if policy.shows_text && !meta.messages {
        Err("the host has turned messages off".into())
    } else {
        Ok(())
    }
}
