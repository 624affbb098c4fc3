//! What each action does, whoever runs it.

use ballroom_physics::Kinematics;
use ballroom_protocol::{
    BodyId,
    command::{Command, Launch},
    event::Event,
    scene::{Action, Body},
};
use glam::Vec2;

use super::{
    Rules,
    triggers::Context,
    words::{self, PLAYER, TOUCHED, VISITOR},
};
use crate::{
    check::SENTENCE_LENGTH,
    core::{BodyView, Credit, NewContact, View},
    math::{direction, ticks},
};

/// Radians by which a kick strays. With none, a ball can bounce between two kickers for ever.
const KICK_SCATTER: f32 = 0.15;
/// The tests that an action is worth, one that writes text, and changing one body. They keep a loop of rules within
/// the allowance of one effect.
const TESTS_PER_ACTION: usize = 200;
const TESTS_PER_TEXT: usize = 2_000;
const TESTS_PER_BODY: usize = 100;

impl Rules {
    pub(super) fn act(&mut self, action: &Action, context: Context, view: &mut View) {
        let has_text = matches!(action, Action::Say(_) | Action::Label { .. });
        if !view.spend(if has_text { TESTS_PER_TEXT } else { TESTS_PER_ACTION }) {
            return;
        }
        let Context { contact, credit, impulse, is_host } = context;
        match action {
            Action::Add { counter, amount } => {
                credit.player.inspect(|&player| self.counters.add_share(counter, player, *amount, view));
                self.set(counter, self.counters.value(counter).saturating_add(*amount), credit, view);
            }
            Action::Set { counter, value } => {
                self.counters.clear_shares(counter);
                self.set(counter, *value, credit, view);
            }
            Action::Record { counter, of } => {
                self.set(counter, self.counters.value(counter).max(self.counters.value(of)), credit, view);
            }
            Action::Kick(speed) => contact.into_iter().for_each(|contact| kick(contact, *speed, view)),
            Action::Flash(seconds) => {
                let span = (view.tick(), view.tick() + ticks(*seconds));
                self.flashes.extend(contact.map(|contact| (contact.touched, span)));
            }
            Action::Respawn(word) => {
                let ids = self.chosen(word, context, view);
                view.respawn(&ids);
            }
            Action::Remove(word) => self.removals.extend(self.chosen(word, context, view)),
            Action::Move { body, to, velocity } => {
                for id in self.chosen(body, context, view) {
                    let angle = view.body(id).map_or(0.0, |body| body.pose().angle);
                    view.teleport(
                        id,
                        Kinematics { position: (*to).into(), angle, velocity: (*velocity).into(), spin: 0.0 },
                    );
                }
            }
            Action::Color { body, to } => {
                self.chosen(body, context, view).into_iter().for_each(|id| view.recolor(id, *to))
            }
            Action::Dash(speed) => dash(credit, *speed, view),
            Action::Spawn { body, spread } => spawn(body, *spread, view),
            Action::Firework(at) => view.issue(Command::Firework(Launch { at: Some(*at), ..Launch::default() })),
            Action::Say(text) => view.report(Event::Said { text: self.fill_in(text, credit, view) }),
            Action::Label { name, text } => view.set_label(name, self.fill_in(text, credit, view)),
            Action::Report(name) => {
                let (player, team) = view.name_credit(credit);
                view.report(Event::Reported { name: name.clone(), impulse, player, team });
            }
            Action::Score(team) => self.game.score(team, credit.player, is_host, view),
            Action::Win(team) => self.game.win(team, view),
            Action::Kickoff => self.game.kick_off_again(view),
            Action::Rebuild => self.is_rebuild_due = true,
        }
    }

    fn set(&mut self, name: &str, new: i32, credit: Credit, view: &mut View) {
        let old = self.counters.value(name);
        if old != new {
            self.counters.set(name, new, view);
            let (player, team) = view.name_credit(credit);
            view.report(Event::Score { counter: name.to_owned(), value: new, player, team });
            self.queue(self.triggers.reached(name, old, new, credit));
        }
    }

    /// The bodies that a word stands for. There are none if the allowance does not cover changing them.
    fn chosen(&self, word: &str, context: Context, view: &mut View) -> Vec<BodyId> {
        let ids = match (word, context.contact) {
            (VISITOR, Some(contact)) => vec![contact.visitor],
            (TOUCHED, Some(contact)) => vec![contact.touched],
            _ => {
                let mut ids = words::called(word, view).unwrap_or_default();
                let player = context.credit.player.filter(|_| word == PLAYER && ids.is_empty());
                ids.extend(player.and_then(|id| view.player(id)?.avatar));
                ids.extend(self.game.avatars_of(word, view));
                ids
            }
        };
        if view.spend(ids.len() * TESTS_PER_BODY) { ids } else { Vec::new() }
    }

    /// Replaces `{player}`, `{team}` and `{COUNTER}`. Other braces stay as they are.
    fn fill_in(&self, text: &str, credit: Credit, view: &View) -> String {
        let value = |word: &str| match (self.counters.get(word), word) {
            (Some(value), _) => Some(value.to_string()),
            (None, PLAYER) => {
                let player = credit.player.and_then(|id| view.player(id)).map(|player| player.name.clone());
                Some(player.or(view.name_credit(credit).1).unwrap_or_else(|| "Someone".to_owned()))
            }
            (None, "team") => Some(view.name_credit(credit).1.unwrap_or_else(|| "nobody".to_owned())),
            (None, _) => None,
        };
        let mut parts = text.split('{');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once('}').and_then(|(word, rest)| Some((value(word)?, rest))) {
                Some((value, rest)) => filled.extend([value.as_str(), rest]),
                None => filled.extend(["{", part]),
            }
        }
        filled.chars().take(SENTENCE_LENGTH).collect()
    }
}

fn free_state(id: BodyId, view: &View) -> Option<Kinematics> {
    view.body(id).filter(|body| body.is_free()).map(BodyView::state)
}

fn kick(contact: NewContact, speed: f32, view: &mut View) {
    let Some(state) = free_state(contact.visitor, view) else { return };
    let lacking = (speed - state.velocity.dot(contact.normal)).max(0.0);
    let heading = direction(view.random().around_zero(KICK_SCATTER)).rotate(contact.normal);
    view.set_velocity(contact.visitor, state.velocity + lacking * heading, state.spin);
}

/// With no arrow held, it goes the way that the avatar is moving.
fn dash(credit: Credit, speed: f32, view: &mut View) {
    let Some(player) = credit.player.and_then(|id| view.player(id)) else { return };
    let Some((id, state)) = player.avatar.and_then(|id| Some((id, free_state(id, view)?))) else { return };
    let heading = player.keys.heading().try_normalize().unwrap_or(state.velocity.normalize_or(Vec2::ZERO));
    view.set_velocity(id, state.velocity + speed * heading, state.spin);
}

/// In a full room it does nothing.
fn spawn(template: &Body, spread: f32, view: &mut View) {
    if view.has_space_for(1) && view.has_tests_left() {
        let velocity = direction(view.random().around_zero(spread)).rotate(template.velocity.into());
        view.spawn(Body { velocity: velocity.into(), ..template.clone() }, None);
    }
}
