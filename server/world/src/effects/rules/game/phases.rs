//! What happens when a match changes phase.

use ballroom_protocol::{
    PlayerId,
    event::Event,
    scene::{Moment, Phase},
};

use super::MatchPlay;
use crate::core::{BodyView, Credit, SHARD, View};

impl MatchPlay {
    pub(super) fn reset(&mut self, phase: Phase) {
        self.roster.teams.iter_mut().for_each(|team| team.score = 0);
        (self.phase, self.wait, self.played, self.team) = (phase, 0, 0, None);
    }

    pub(super) fn start(&mut self, countdown: u64, view: &mut View) {
        self.reset(Phase::Countdown);
        self.has_put_back = false;
        self.roster.note_start(view);
        self.announce(Moment::Start, None, view);
        self.kick_off(countdown, view);
    }

    pub(super) fn kick_off(&mut self, countdown: u64, view: &mut View) {
        (self.phase, self.wait) = (if countdown > 0 { Phase::Countdown } else { Phase::Playing }, countdown);
        self.put_back(true, view);
        self.announce(Moment::Kickoff, None, view);
    }

    pub(super) fn put_back(&mut self, with_avatars: bool, view: &mut View) {
        if std::mem::replace(&mut self.has_put_back, true) {
            return;
        }
        put_back_loose_bodies(view);
        if with_avatars {
            self.roster.line_up(view);
        }
    }

    pub(super) fn end(&mut self, winner: Option<usize>, view: &mut View) {
        (self.phase, self.wait, self.team) = (Phase::Over, 0, winner);
        self.announce(Moment::End, None, view);
    }

    pub(super) fn announce(&mut self, moment: Moment, player: Option<PlayerId>, view: &mut View) {
        view.report(Event::Match { moment, team: self.team_name(), player });
        self.moments.push((moment, Credit { player, team: self.team }));
    }
}

/// A shard has no place of its own to go back to, so it is removed.
fn put_back_loose_bodies(view: &mut View) {
    let count = view.bodies().len();
    if !view.spend(4 * count) {
        return;
    }
    let loose = view.bodies().filter(|body| body.is_free() && !body.is_avatar());
    let (shards, others): (Vec<_>, Vec<_>) = loose.partition(|body| body.is_called(SHARD));
    let [shards, others] = [shards, others].map(|bodies| Vec::from_iter(bodies.into_iter().map(BodyView::id)));
    view.remove(&shards);
    view.respawn(&others);
    view.set_last_touches(Default::default());
}
