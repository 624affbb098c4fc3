//! A match: its phases, its clock and its score.
//!
//! ```text
//! waiting → countdown → playing → over → (rematch) countdown
//!               ↑          ↓
//!               └───── scored
//! ```

mod bot;
mod phases;
mod roster;

use ballroom_protocol::{
    BodyId, PlayerId,
    command::MatchOrder,
    game::{Game, TeamPlayer, TeamState},
    scene::{Match, MatchState, Moment, Phase, Scene, Team},
};

use self::roster::Roster;
pub(super) use self::roster::SavedRoster;
use crate::{
    core::{Credit, View},
    error::Refusal,
    math::{StateHasher, TICKS_PER_SECOND, ticks},
};

/// Ticks of countdown before a match, and before any later kick-off.
const FIRST_COUNTDOWN: u64 = ticks(3.0);
const LATER_COUNTDOWN: u64 = ticks(1.0);
/// Seconds after a point, in a scene that does not say.
const USUAL_PAUSE: f32 = 1.5;
/// The most ticks that the clock counts, which is as many as a scene can state.
const LONGEST_MATCH: u64 = ticks(86_400.0);

/// In a scene with no teams it stays in its first phase, and does nothing.
#[derive(Clone)]
pub(super) struct MatchPlay {
    rules: Match,
    roster: Roster,
    phase: Phase,
    /// Ticks until a countdown or a pause ends.
    wait: u64,
    played: u64,
    /// The team that scored last; or once the match is over, the winner.
    team: Option<usize>,
    /// Those that triggers have not been told of yet.
    moments: Vec<(Moment, Credit)>,
    /// Whether this turn of the rules has put the bodies back. A loop of kick-offs then pays for only one.
    has_put_back: bool,
}

impl MatchPlay {
    pub(super) fn new(scene: &Scene) -> Self {
        let mut rules = scene.match_rules.clone().unwrap_or_default();
        let MatchState { phase, wait, played, team } = rules.state.take().unwrap_or_default();
        let roster = Roster::new(scene);
        let team = team.and_then(|name| roster.find(&name));
        Self {
            rules,
            roster,
            phase,
            wait: ticks(wait),
            played: ticks(played),
            team,
            moments: Vec::new(),
            has_put_back: false,
        }
    }

    pub(super) fn export(&self, scene: &mut Scene) {
        let [wait, played] = [self.wait, self.played].map(|ticks| ticks as f32 / TICKS_PER_SECOND as f32);
        let state = MatchState { phase: self.phase, wait, played, team: self.team_name() };
        let rules = Match { state: Some(state).filter(|state| *state != MatchState::default()), ..self.rules.clone() };
        scene.match_rules = Some(rules).filter(|rules| *rules != Match::default());
        scene.teams = self.roster.teams.clone();
    }

    pub(super) fn save(&self) -> SavedRoster {
        self.roster.save()
    }

    pub(super) fn restore(&mut self, saved: SavedRoster) {
        self.roster.restore(saved);
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.words(self.roster.teams.iter().flat_map(|team| [team.score.into(), self.phase as u64, self.played]));
    }

    pub(super) fn describe(&self, view: &View) -> Game {
        let seconds = |ticks: u64| ticks.div_ceil(TICKS_PER_SECOND.into()) as u32;
        let team_state = |(index, team): (usize, &Team)| {
            let player = |id| {
                let player = view.player(id)?;
                Some(TeamPlayer { player: id, name: player.name.clone(), body: self.roster.avatar(id, view) })
            };
            let (players, bot) = (self.roster.players_of(index).filter_map(player).collect(), self.roster.bot(index));
            TeamState { name: team.name.clone(), color: team.color, score: team.score, players, bot }
        };
        Game {
            phase: self.phase,
            seconds_left: self.ticks_left().map(seconds),
            starts_in: (self.phase == Phase::Countdown).then(|| seconds(self.wait)),
            winner: self.team_name().filter(|_| self.phase == Phase::Over),
            scorer: self.team_name().filter(|_| self.phase == Phase::Scored),
            teams: self.roster.teams.iter().enumerate().map(team_state).collect(),
            ..Game::default()
        }
    }

    pub(super) fn phase(&self) -> Phase {
        self.phase
    }

    pub(super) fn is_at_rest(&self) -> bool {
        !self.is_under_way() && self.roster.is_at_rest()
    }

    pub(super) fn take_moments(&mut self) -> Vec<(Moment, Credit)> {
        std::mem::take(&mut self.moments)
    }

    /// Is told that the triggers which were due have run.
    pub(super) fn end_turn(&mut self) {
        self.moments.clear();
        self.has_put_back = false;
    }

    /// Whether a match is waiting for any of its players to come back, as after a restart.
    pub(super) fn is_suspended(&self) -> bool {
        self.is_under_way() && self.roster.is_everyone_away()
    }

    pub(super) fn set_guests_watch(&mut self, guests_watch: bool) {
        self.roster.guests_watch = guests_watch;
    }

    /// The avatars of the team with this name, if there is one.
    pub(super) fn avatars_of(&self, name: &str, view: &View) -> Vec<BodyId> {
        self.roster.find(name).map_or_else(Vec::new, |team| self.roster.avatars_of(team, view))
    }

    pub(super) fn before_step(&mut self, view: &mut View) {
        if self.roster.teams.is_empty() {
            return;
        }
        if self.roster.forget_the_absent(view) {
            self.reset(Phase::Waiting);
        }
        let has_new_opponent = self.roster.fill(view);
        if self.phase == Phase::Waiting && self.roster.has_opponents(view)
            || has_new_opponent && self.phase != Phase::Stopped
        {
            self.start(FIRST_COUNTDOWN, view);
        }
        view.freeze(self.phase == Phase::Countdown || self.is_suspended());
        self.roster.drive_bots(view);
    }

    pub(super) fn after_step(&mut self, view: &mut View) {
        self.wait = self.wait.saturating_sub(1);
        match self.phase {
            Phase::Countdown if self.wait == 0 => self.phase = Phase::Playing,
            Phase::Scored if self.wait == 0 => self.kick_off(LATER_COUNTDOWN, view),
            Phase::Playing => {
                self.played = LONGEST_MATCH.min(self.played + 1);
                if self.ticks_left() == Some(0) && (self.leader().is_some() || !self.rules.overtime) {
                    self.end(self.leader(), view);
                }
            }
            _ => {}
        }
    }

    fn is_under_way(&self) -> bool {
        matches!(self.phase, Phase::Countdown | Phase::Playing | Phase::Scored)
    }

    fn ticks_left(&self) -> Option<u64> {
        self.rules.seconds.map(|seconds| ticks(seconds).saturating_sub(self.played))
    }

    fn leader(&self) -> Option<usize> {
        let best = self.roster.teams.iter().map(|team| team.score).max()?;
        let mut leaders = self.roster.teams.iter().enumerate().filter(|(_, team)| team.score == best);
        leaders.next().filter(|_| leaders.next().is_none()).map(|(index, _)| index)
    }

    fn team_name(&self) -> Option<String> {
        self.team.map(|team| self.roster.teams[team].name.clone())
    }
}

/// What commands and actions ask of it.
impl MatchPlay {
    pub(super) fn choose_team(&mut self, player: PlayerId, team: Option<&str>, view: &mut View) -> Result<(), Refusal> {
        self.check_has_teams()?;
        self.roster.choose(player, team, view)
    }

    pub(super) fn order(&mut self, order: MatchOrder, view: &mut View) -> Result<(), Refusal> {
        self.check_has_teams()?;
        match (order, self.phase) {
            (MatchOrder::Start, _) => self.start(0, view),
            (MatchOrder::Stop, _) => (self.phase, self.wait) = (Phase::Stopped, 0),
            (MatchOrder::Rematch, Phase::Over) => self.start(FIRST_COUNTDOWN, view),
            // Several players ask at once, and the first has been answered.
            (MatchOrder::Rematch, Phase::Countdown) => {}
            (MatchOrder::Rematch, _) => {
                return Err(Refusal::forbidden("a rematch can follow only a match that is over"));
            }
        }
        Ok(())
    }

    pub(super) fn check_under_way(&self) -> Result<(), Refusal> {
        match self.is_under_way() {
            true => Ok(()),
            false => Err(Refusal::invalid(format!("the match is {}, so start one first", self.phase))),
        }
    }

    /// A ball that bounces in a net scores once, since only the host's points count in the pause after one. Outside a
    /// match, the loose bodies just go back.
    pub(super) fn score(&mut self, name: &str, player: Option<PlayerId>, is_host: bool, view: &mut View) {
        let Some(team) = self.roster.find(name) else { return };
        if !self.is_under_way() {
            return self.put_back(false, view);
        }
        if self.phase != Phase::Playing && !is_host {
            return;
        }
        let score = &mut self.roster.teams[team].score;
        *score = score.saturating_add(1);
        let has_won = self.rules.score.is_some_and(|limit| *score >= limit);
        (self.phase, self.wait) = (Phase::Scored, ticks(self.rules.pause.unwrap_or(USUAL_PAUSE)));
        self.team = Some(team);
        self.announce(Moment::Score, player, view);
        if has_won || self.ticks_left() == Some(0) && self.leader() == Some(team) {
            self.end(Some(team), view);
        }
    }

    pub(super) fn win(&mut self, name: &str, view: &mut View) {
        if self.is_under_way() {
            self.end(self.roster.find(name), view);
        }
    }

    pub(super) fn kick_off_again(&mut self, view: &mut View) {
        if self.is_under_way() { self.kick_off(LATER_COUNTDOWN, view) } else { self.put_back(true, view) }
    }

    fn check_has_teams(&self) -> Result<(), Refusal> {
        if self.roster.teams.is_empty() { Err(Refusal::not_found("this scene has no teams")) } else { Ok(()) }
    }
}
