//! The host's say over guests: settings, removal and the list of people. Each takes hold in the same tick.

use std::collections::HashSet;

use ballroom_protocol::command::{Guests, RoomSettings};
use ballroom_protocol::hosting::{Presence, Visitor};
use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, PlayerId};
use ballroom_world::{Moderation, WorldSnapshot, shown_name};

use super::Room;
use crate::bans::Ban;
use crate::history::WorldInput;
use crate::members::{Member, admission};
use crate::meta::RoomMeta;

/// The most connected players in the host's list. Those who play come first.
const MOST_LISTED: usize = 500;

impl Room {
    /// Who is here, who was lately, and who has been removed. It is for the host alone.
    pub fn visitors(&self) -> Vec<Visitor> {
        let hosts = self.hosts();
        let row = |member: &Member, presence| {
            let name = shown_name(member.player, name_for_world(member, &self.meta).as_deref().unwrap_or_default());
            Visitor { player: member.player, name, presence, host: member.is_host || hosts.contains(&member.person) }
        };
        let mut here: Vec<_> = self.members.iter().map(|(_, member)| member).collect();
        here.sort_by_key(|member| (!member.has_played, !member.is_in_world, member.player));
        let is_away = |person| !self.members.is_connected(person) && !self.meta.bans.contains(person);
        let mut away: Vec<&Member> = Vec::new();
        for member in self.members.departed().filter(|member| is_away(member.person)) {
            if away.iter().all(|listed| listed.person != member.person) {
                away.push(member);
            }
        }
        let removed = self.meta.bans.iter().map(|&Ban { person, ref name, .. }| {
            let name = shown_name(person, name.as_deref().filter(|_| self.meta.messages).unwrap_or_default());
            Visitor { player: person, name, presence: Presence::Removed, host: false }
        });
        let here = here.into_iter().take(MOST_LISTED).map(|member| row(member, Presence::Here));
        here.chain(away.into_iter().map(|member| row(member, Presence::Away))).chain(removed).collect()
    }

    pub(super) fn change_settings(&mut self, settings: &RoomSettings) {
        let RoomSettings { guests, locked, messages, approval, title } = settings;
        let meta = &mut self.meta;
        let before = (meta.guests, meta.messages);
        meta.guests = guests.unwrap_or(meta.guests);
        meta.locked = locked.unwrap_or(meta.locked);
        meta.approval = approval.unwrap_or(meta.approval && messages.is_none());
        meta.messages = messages.unwrap_or(meta.messages) && !meta.approval;
        if let Some(title) = title {
            meta.title = Some(title.trim().replace(char::is_control, " ")).filter(|title| !title.is_empty());
        }
        self.is_status_stale = true;
        if (meta.guests, meta.messages) != before {
            self.sync_world();
        }
    }

    /// Removes the person whom a player belongs to, with all their tabs. What they built stays.
    pub(super) fn kick(&mut self, player: PlayerId) -> Result<(), Refused> {
        let missing = || ErrorCode::NotFound.because("that player has not been here lately");
        let Member { person, name, is_host, address, .. } = self.members.find(player).ok_or_else(missing)?.clone();
        if is_host || self.hosts().contains(&person) {
            return Err(ErrorCode::Forbidden.because("that is a host, who cannot be removed"));
        }
        let theirs = self.members.iter().filter(|(_, member)| member.person == person);
        for connection in theirs.map(|(connection, _)| connection).collect::<Vec<_>>() {
            self.remove_member(connection, Some(admission::kicked()));
        }
        self.stop_awaiting(|member, _| member.person == person);
        self.meta.submissions.remove_if(|waiting| waiting.player == person);
        self.is_status_stale = true;
        self.meta.bans.add(Ban { person, name, over_http: Some(self.meta.player_at(address)) });
        self.moderate();
        Ok(())
    }

    pub(super) fn readmit(&mut self, player: PlayerId) -> Result<(), Refused> {
        let person = self.members.find(player).map_or(player, |member| member.person);
        if !self.meta.bans.contains(person) {
            return Err(ErrorCode::NotFound.because("that player has not been removed"));
        }
        self.meta.bans.remove(person);
        self.moderate();
        Ok(())
    }

    /// Tells the world whose words and rockets it must not show.
    pub(super) fn moderate(&mut self) {
        self.timeline.perform(WorldInput::Moderate(self.moderation().into()));
        self.note_change();
    }

    /// The world without the words that it hides, for a use in which nothing would hide them any more.
    pub(super) fn snapshot_as_shown(&self) -> WorldSnapshot {
        if !self.hides_words() {
            return self.world_snapshot();
        }
        let mut world = self.world().clone();
        world.moderate(&Moderation { erases: true, ..self.moderation() });
        world.snapshot()
    }

    fn moderation(&self) -> Moderation {
        Moderation {
            removed: self.meta.bans.iter().map(|ban| ban.person).collect(),
            muted_builders: (!self.meta.messages).then(|| self.meta.builders.keys().copied().collect()),
            guests_watch: self.meta.guests == Guests::Watch,
            erases: false,
        }
    }

    /// The persons who have a tab open that has shown the key.
    fn hosts(&self) -> HashSet<PlayerId> {
        self.members.iter().filter(|(_, member)| member.is_host).map(|(_, member)| member.person).collect()
    }

    /// Whether the world may be hiding some words.
    pub(super) fn hides_words(&self) -> bool {
        !self.meta.messages || self.meta.bans.iter().next().is_some()
    }
}

/// With messages off, the world gives a guest a generated name. Their own is shown when messages are on again.
pub(super) fn name_for_world(member: &Member, meta: &RoomMeta) -> Option<String> {
    if meta.messages || member.is_host {
        member.name.clone()
    } else {
        member.name.as_ref().map(|_| ballroom_world::shown_name(member.player, ""))
    }
}
