//! Messages by approval. A guest's rocket with words or a picture stays out of the world until a host lets it in.

use ballroom_protocol::command::{Command, Launch};
use ballroom_protocol::event::Event;
use ballroom_protocol::message::{Refused, ServerMessage, Submission};
use ballroom_protocol::{ErrorCode, PlayerId};
use ballroom_world::{Actor, check_command, shown_name};

use super::Room;

impl Room {
    pub(super) fn submit(&mut self, guest: Actor, launch: &Launch) -> Result<(), Refused> {
        check_command(&Command::Firework(launch.clone())).map_err(|invalid| ErrorCode::Invalid.because(invalid))?;
        let name = self.members.find(guest.player).and_then(|member| member.name.as_deref());
        // It goes up when it is approved.
        let launch = Launch { delay: 0.0, launch_tick: None, burst_tick: None, ..launch.clone() };
        self.meta.submissions.add(guest.person, shown_name(guest.player, name.unwrap_or_default()), launch)?;
        self.tell_person(guest.person, &Event::Submitted);
        self.is_status_stale = true;
        self.note_change();
        Ok(())
    }

    pub(super) fn review(&mut self, number: u32, approved: bool) -> Result<(), Refused> {
        let Submission { player, launch, .. } = self.meta.submissions.find(number)?.clone();
        if approved {
            // As the host's, it is not taken for words that are forbidden, and carries no name.
            let launched = self.timeline.apply(Actor::host(self.meta.host_over_http()), &Command::Firework(launch));
            launched.map_err(|refusal| refusal.code.because(refusal.message))?;
        }
        self.meta.submissions.remove_if(|waiting| waiting.submission == number);
        self.tell_person(player, &Event::Reviewed { approved });
        self.is_status_stale = true;
        self.note_change();
        Ok(())
    }

    fn tell_person(&mut self, person: PlayerId, event: &Event) {
        let theirs = self.members.iter().filter(|(_, member)| member.person == person);
        for connection in theirs.map(|(connection, _)| connection).collect::<Vec<_>>() {
            self.send(connection, ServerMessage::Event(event.clone()));
        }
    }
}
