//! Who plays in which team, and their avatars.

use std::collections::BTreeMap;

use ballroom_physics::Kinematics;
use ballroom_protocol::{
    BodyId, Color, PlayerId,
    event::Event,
    scene::{Body, Scene, Start, Team},
};
use serde::{Deserialize, Serialize};

use super::bot;
use crate::{
    core::{Keys, View, as_start},
    error::Refusal,
    math::ticks,
};

/// Players in all teams together. Later ones watch until there is a place.
const MAX_PLAYERS: usize = 64;
/// Ticks for which a player who has left still counts in their team and keeps their avatar, as over a reload.
const BRIEF_ABSENCE: u64 = ticks(10.0);
/// Ticks for which their team and their place are remembered.
const LONG_ABSENCE: u64 = ticks(60.0);
/// The tests that putting an avatar in its place is worth.
const TESTS_PER_AVATAR: usize = 2_000;

/// A player's membership of a team.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Membership {
    /// None for a player who has chosen to watch.
    team: Option<usize>,
    /// Their avatar's motion and colour when it was last seen.
    last_seen: Option<(Start, Option<Color>)>,
    /// Ticks since they left.
    away: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedRoster {
    members: BTreeMap<PlayerId, Membership>,
    /// Whether the match began against a bot, so that a person who takes its place starts a new one.
    is_practice: bool,
}

fn is_here(player: PlayerId, view: &View) -> bool {
    view.player(player).is_some_and(|player| !player.away)
}

#[derive(Clone)]
pub(super) struct Roster {
    pub(super) teams: Vec<Team>,
    template: Option<Body>,
    members: BTreeMap<PlayerId, Membership>,
    /// The avatar of each team's bot, while it plays.
    bots: Vec<Option<BodyId>>,
    /// While guests may only watch, a newcomer joins a team only by pressing a key, as a host can.
    pub(super) guests_watch: bool,
    is_practice: bool,
}

impl Roster {
    pub(super) fn new(scene: &Scene) -> Self {
        let (teams, bots) = (scene.teams.clone(), vec![None; scene.teams.len()]);
        Self {
            teams,
            template: scene.avatar.clone(),
            members: BTreeMap::new(),
            bots,
            guests_watch: false,
            is_practice: false,
        }
    }

    pub(super) fn save(&self) -> SavedRoster {
        SavedRoster { members: self.members.clone(), is_practice: self.is_practice }
    }

    pub(super) fn restore(&mut self, SavedRoster { mut members, is_practice }: SavedRoster) {
        members.retain(|_, member| member.team.is_none_or(|team| team < self.teams.len()));
        (self.members, self.is_practice) = (members, is_practice);
    }

    pub(super) fn is_at_rest(&self) -> bool {
        self.members.values().all(|member| member.away == 0)
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.teams.iter().position(|team| team.name == name)
    }

    /// A team's players, with those who have only just left.
    pub(super) fn players_of(&self, team: usize) -> impl Iterator<Item = PlayerId> {
        let counts = move |member: &Membership| member.team == Some(team) && member.away < BRIEF_ABSENCE;
        self.members.iter().filter(move |(_, member)| counts(member)).map(|(&id, _)| id)
    }

    pub(super) fn avatar(&self, player: PlayerId, view: &View) -> Option<BodyId> {
        view.player(player)?.avatar.filter(|&id| view.body(id).is_some())
    }

    pub(super) fn bot(&self, team: usize) -> Option<BodyId> {
        self.bots[team]
    }

    pub(super) fn avatars_of(&self, team: usize, view: &View) -> Vec<BodyId> {
        self.players_of(team).filter_map(|player| self.avatar(player, view)).chain(self.bots[team]).collect()
    }

    fn in_teams(&self) -> impl Iterator<Item = &Membership> {
        self.members.values().filter(|member| member.team.is_some())
    }

    /// Whether the teams have players, and none of them is in the room.
    pub(super) fn is_everyone_away(&self) -> bool {
        self.in_teams().next().is_some() && self.in_teams().all(|member| member.away > 0)
    }

    /// Whether two teams, or the only one, have someone to play.
    pub(super) fn has_opponents(&self, view: &View) -> bool {
        let can_play = |&team: &usize| self.bots[team].is_some() || self.players_of(team).any(|id| is_here(id, view));
        (0..self.teams.len()).filter(can_play).count() >= self.teams.len().min(2)
    }

    /// Counts a tick of absence. Returns whether that made it forget the last player of the last team.
    pub(super) fn forget_the_absent(&mut self, view: &View) -> bool {
        let had_players = self.in_teams().next().is_some();
        let returning = self.members.iter().filter(|&(&id, member)| member.away >= BRIEF_ABSENCE && is_here(id, view));
        for (id, team) in returning.map(|(&id, member)| (id, member.team)).collect::<Vec<_>>() {
            // Someone whose place has been taken meanwhile is a newcomer.
            if team.is_none_or(|team| self.has_space(team)) {
                self.members.entry(id).and_modify(|member| member.away = 0);
            } else {
                self.members.remove(&id);
            }
        }
        self.members.retain(|&id, member| {
            member.away = if is_here(id, view) { 0 } else { member.away + 1 };
            member.away < LONG_ABSENCE
        });
        had_players && self.in_teams().next().is_none()
    }

    fn has_space(&self, team: usize) -> bool {
        let playing = self.in_teams().filter(|member| member.away < BRIEF_ABSENCE).count();
        playing < MAX_PLAYERS && self.teams[team].size.is_none_or(|size| self.players_of(team).count() < size as usize)
    }

    /// The team that a newcomer joins: the smallest, or of those the one that is behind.
    fn neediest(&self) -> Option<usize> {
        let open = (0..self.teams.len()).filter(|&team| self.has_space(team));
        let present = |team| self.players_of(team).filter(|id| self.members[id].away == 0).count();
        open.min_by_key(|&team| (present(team), self.players_of(team).count(), self.teams[team].score))
    }

    /// Gives newcomers a team, every player an avatar, and empty teams their bots. Returns whether a person has taken
    /// the place of the bot that the match began against.
    pub(super) fn fill(&mut self, view: &mut View) -> bool {
        let newcomers =
            view.players().filter(|(id, player)| player.is_playing && !player.away && !self.members.contains_key(id));
        let newcomers = newcomers.filter(|(_, player)| !self.guests_watch || player.keys != Keys::default());
        for player in newcomers.map(|(id, _)| id).take(MAX_PLAYERS).collect::<Vec<_>>() {
            let Some(team) = self.neediest() else { break };
            self.assign(player, Some(team), view);
        }
        for player in self.members.keys().copied().collect::<Vec<_>>() {
            self.equip(player, view);
        }
        let has_players = self.in_teams().any(|member| member.away == 0);
        let mut is_replaced = false;
        for team in 0..self.teams.len() {
            let (is_empty, bot) = (self.players_of(team).next().is_none(), self.bots[team]);
            if is_empty && has_players && self.teams[team].bot.is_some() {
                let bot = bot.filter(|&id| view.body(id).is_some());
                self.bots[team] = bot.or_else(|| {
                    let body = Body { label: Some("Computer".to_owned()), ..self.new_avatar(team, 0, view)? };
                    view.spawn(body, Some(PlayerId::default()))
                });
            } else if let Some(bot) = self.bots[team].take() {
                view.remove(&[bot]);
                is_replaced |= !is_empty;
            }
        }
        is_replaced && self.is_practice && self.has_opponents(view)
    }

    pub(super) fn note_start(&mut self, view: &mut View) {
        self.fill(view);
        self.is_practice = self.bots.iter().any(Option::is_some);
    }

    pub(super) fn choose(&mut self, player: PlayerId, name: Option<&str>, view: &mut View) -> Result<(), Refusal> {
        if view.player(player).is_none() {
            return Err(Refusal::not_found(format!("player {player} is not here")));
        }
        let find = |name| self.find(name).ok_or_else(|| Refusal::not_found(format!("no team is named {name:?}")));
        let team = name.map(find).transpose()?;
        if self.members.get(&player).is_some_and(|member| member.team == team) {
            return Ok(());
        }
        // Their own place must not count against the limit on all teams.
        let old = self.members.remove(&player);
        if team.is_some_and(|team| !self.has_space(team)) {
            self.members.extend(old.map(|old| (player, old)));
            return Err(Refusal::full("that team is full"));
        }
        self.assign(player, team, view);
        Ok(())
    }

    fn assign(&mut self, player: PlayerId, team: Option<usize>, view: &mut View) {
        self.members.insert(player, Membership { team, ..Membership::default() });
        view.report(Event::Team { player, team: team.map(|team| self.teams[team].name.clone()) });
        view.remove_avatar(player);
        self.equip(player, view);
    }

    /// Gives a player who is in the room their team's colour and an avatar, and notes where that is.
    fn equip(&mut self, id: PlayerId, view: &mut View) {
        let Membership { team, last_seen, away } = self.members[&id];
        if away >= BRIEF_ABSENCE {
            return view.remove_avatar(id);
        }
        view.set_team(id, team.map(|team| (team, self.teams[team].color)));
        let (Some(team), Some(player)) = (team, view.player(id)) else { return };
        // A player who has come back has no avatar yet, while one whom a rule removed had one.
        let last_seen = last_seen.filter(|_| player.avatar.is_none());
        if self.avatar(id, view).is_none() {
            let rank = self.players_of(team).take_while(|&other| other != id).count();
            let body = self.new_avatar(team, rank, view).map(|body| match last_seen {
                Some((Start { position, angle, .. }, color)) => {
                    let body = Body { position, angle, color, ..body };
                    Body { position: view.free_place(&body, None).into(), ..body }
                }
                None => body,
            });
            body.and_then(|body| view.spawn(body, Some(id))).inspect(|&avatar| view.set_avatar(id, avatar));
        }
        if let Some((member, avatar)) =
            self.avatar(id, view).and_then(|avatar| self.members.get_mut(&id).zip(view.body(avatar)))
        {
            member.last_seen = Some((as_start(avatar.state()), avatar.description().color));
        }
    }

    /// A team's avatar, standing on the spawn point of the player with this rank.
    fn on_spawn_point(&self, team: usize, rank: usize) -> Option<Body> {
        let (template, Team { spawn, color, .. }) = (self.template.clone()?, &self.teams[team]);
        let position = spawn.get(rank % spawn.len().max(1)).copied().unwrap_or(template.position);
        let Body { angle, velocity, spin, .. } = template;
        let start = Some(Box::new(Start { position, angle, velocity, spin }));
        Some(Body { position, start, color: Some(*color), ..template })
    }

    /// The same, moved aside if something is there.
    fn new_avatar(&self, team: usize, rank: usize, view: &View) -> Option<Body> {
        self.on_spawn_point(team, rank).map(|body| Body { position: view.free_place(&body, None).into(), ..body })
    }

    /// Puts each avatar on its spawn point, and any that are too many beside one.
    pub(super) fn line_up(&mut self, view: &mut View) {
        self.members.values_mut().for_each(|member| member.last_seen = None);
        let ranked = |team| self.avatars_of(team, view).into_iter().enumerate().map(move |(rank, id)| (rank, team, id));
        let mut avatars: Vec<_> = (0..self.teams.len()).flat_map(ranked).collect();
        avatars.sort_unstable_by_key(|&(rank, team, _)| (rank >= self.teams[team].spawn.len(), rank, team));
        for (rank, team, id) in avatars {
            let Some(body) = self.on_spawn_point(team, rank).filter(|_| view.spend(TESTS_PER_AVATAR)) else { return };
            let has_own_point = rank < self.teams[team].spawn.len();
            let position = if has_own_point { body.position.into() } else { view.free_place(&body, Some(id)) };
            view.teleport(id, Kinematics { position, angle: body.angle, ..Kinematics::default() });
        }
    }

    pub(super) fn drive_bots(&self, view: &mut View) {
        for (team, (settings, avatar)) in self.teams.iter().zip(&self.bots).enumerate() {
            if let Some((id, keys)) = avatar.and_then(|id| Some((id, bot::keys(settings.bot.as_ref()?, id, view)?))) {
                view.drive(id, team, keys);
            }
        }
    }
}
