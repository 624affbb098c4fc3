//! Checks of a scene's counters, teams and triggers, and of the actions that a host sends.

use std::collections::HashSet;

use ballroom_protocol::scene::{Action, Cause, Condition, Layout, Scene, Steer, Team, Trigger};
use glam::Vec2;

use super::words::{self, PLAYER, TOUCHED, VISITOR};
use crate::{
    check::{Checked, Checker, NAME_LENGTH, SENTENCE_LENGTH, count, fault, list, table, text, unique},
    core::SHARD,
    setup::{Origin, WorldLimits},
};

const MAX_ACTIONS: usize = 16;
/// Counters that one part of a condition compares.
const MAX_COMPARISONS: usize = 8;
const MAX_TEAMS: usize = 8;
const MAX_SPAWN_POINTS: usize = 64;

/// What rules may refer to.
struct Vocabulary<'a> {
    checker: &'a Checker<'a>,
    is_body: &'a dyn Fn(&str) -> bool,
}

/// What a list of actions will know when it runs.
#[derive(Clone, Copy)]
struct Knows {
    touch: bool,
    player: bool,
}

pub(super) fn rules(checker: &Checker) -> Checked {
    let Checker { scene, limits, origin, .. } = *checker;
    let mut counters = HashSet::new();
    list("counters", &scene.counters, limits.parts, |item| unique(&mut counters, &item.name).and(origin.ranges(item)))?;
    let mut labels = HashSet::new();
    list("labels", &scene.labels, limits.parts, |item| {
        item.name.iter().try_for_each(|name| unique(&mut labels, name))
    })?;
    table("layout", scene.layout.as_ref().map_or(Ok(()), |item| layout(item, checker)))?;

    let tags = if scene.triggers.is_empty() && scene.teams.is_empty() { HashSet::new() } else { tags(scene) };
    let known = Vocabulary { checker, is_body: &|word| checker.names.contains(word) || tags.contains(word) };
    let mut teams = HashSet::new();
    list("teams", &scene.teams, MAX_TEAMS, |item| unique(&mut teams, &item.name).and(known.team_table(item)))?;
    if let Some(rules) = &scene.match_rules {
        if scene.teams.is_empty() {
            return fault("match", "a match needs `teams`");
        }
        table("match", origin.ranges(rules))?;
        let state = rules.state.iter().try_for_each(|state| {
            origin.ranges(state).and(state.team.iter().try_for_each(|team| known.team("team", team)))
        });
        table("match", table("state", state))?;
    }
    list("triggers", &scene.triggers, limits.parts, |item| known.trigger(item))
}

/// `scene` has the room's counters, labels, regions and teams.
pub(super) fn host_actions(
    actions: &[Action],
    scene: &Scene,
    has_player: bool,
    is_body: &dyn Fn(&str) -> bool,
) -> Checked {
    let checker = &Checker::new(scene, WorldLimits::default(), Origin::Visitor)?;
    Vocabulary { checker, is_body }.actions(actions, Knows { touch: false, player: has_player })
}

fn layout(Layout { bodies, joints }: &Layout, checker: &Checker) -> Checked {
    let (bodies, joints, regions) = (bodies.clone(), joints.clone(), checker.scene.regions.clone());
    let scene = Scene { bodies, joints, regions, ..Scene::new(checker.scene.world.size) };
    Checker::new(&scene, checker.limits, checker.origin)?.check_core()
}

/// Returns the tags that bodies have or will have, and the words that the scene lists as absent.
fn tags(scene: &Scene) -> HashSet<&str> {
    let spawned = scene.triggers.iter().flat_map(|trigger| &trigger.actions).filter_map(words::spawned);
    let bodies = scene.bodies.iter().chain(scene.fills.iter().map(|fill| &fill.body)).chain(&scene.avatar);
    let tags = bodies.chain(spawned).flat_map(|body| [body.tag.as_deref(), body.break_impulse.map(|_| SHARD)]);
    tags.flatten().chain(scene.absent.iter().map(String::as_str)).collect()
}

impl Vocabulary<'_> {
    fn counter(&self, key: &str, name: &str) -> Checked {
        let is_known = self.checker.scene.counters.iter().any(|counter| counter.name == name);
        if is_known { Ok(()) } else { fault(key, format!("no counter is named {name:?}")) }
    }

    fn team(&self, key: &str, name: &str) -> Checked {
        let is_known = self.checker.scene.teams.iter().any(|team| team.name == name);
        if is_known { Ok(()) } else { fault(key, format!("no team is named {name:?}")) }
    }

    fn bodies(&self, key: &str, word: &str) -> Checked {
        match (self.is_body)(word) {
            true => Ok(()),
            false if self.team(key, word).is_ok() => {
                fault(key, format!("{word:?} is a team; tag the avatar, and ask for the team with `if.team`"))
            }
            false => fault(key, format!("no body has the name or tag {word:?}; if one will, list it in `absent`")),
        }
    }

    fn team_table(&self, team: &Team) -> Checked {
        let Checker { scene, origin, .. } = *self.checker;
        origin.ranges(team).and(count("spawn", team.spawn.len(), MAX_SPAWN_POINTS))?;
        let is_outside = |point: &&[f32; 2]| (0..2).any(|axis| !(0.0..=scene.world.size[axis]).contains(&point[axis]));
        if let Some(point) = team.spawn.iter().find(is_outside) {
            return fault("spawn", format!("{point:?} is outside the room"));
        }
        let Some(bot) = &team.bot else { return Ok(()) };
        if !matches!(scene.avatar.as_ref().and_then(|avatar| avatar.steer), Some(Steer::Ball(_) | Steer::Run { .. })) {
            return fault("bot", "a bot needs an `avatar` with `steer.ball` or `steer.run`");
        }
        let is_named = self.checker.names.contains(&bot.ball) || scene.absent.contains(&bot.ball);
        let ball = if is_named { Ok(()) } else { fault("ball", format!("no body is named {:?}", bot.ball)) };
        table("bot", origin.ranges(bot).and(ball))
    }

    fn trigger(&self, trigger: &Trigger) -> Checked {
        let origin = self.checker.origin;
        let cause = match &trigger.when {
            Cause::Touch { body, by, .. } => {
                table("touch", self.bodies("body", body).and(by.iter().try_for_each(|by| self.bodies("by", by))))
            }
            Cause::Reach { counter, .. } => table("reach", self.counter("counter", counter)),
            Cause::Strike(body) => self.bodies("strike", body),
            Cause::Break(body) => self.bodies("break", body),
            Cause::Rest(body) => self.bodies("rest", body),
            Cause::Match(_) if self.checker.scene.teams.is_empty() => fault("match", "a match needs `teams`"),
            Cause::Every(_) | Cause::Key(_) | Cause::Match(_) => Ok(()),
        };
        table("when", cause.and(origin.ranges(&trigger.when)))?;
        origin.ranges(trigger)?;
        table("if", trigger.condition.iter().try_for_each(|condition| self.condition(condition)))?;
        let acts_at_once = trigger.delay.is_none() && trigger.due.is_none();
        let touch = acts_at_once && matches!(trigger.when, Cause::Touch { .. });
        self.actions(
            &trigger.actions,
            Knows { touch, player: acts_at_once && !matches!(trigger.when, Cause::Every(_)) },
        )
    }

    fn condition(&self, Condition { team, phase, equal, at_least, at_most }: &Condition) -> Checked {
        team.iter().try_for_each(|team| self.team("team", team))?;
        if phase.is_some() && self.checker.scene.teams.is_empty() {
            return fault("phase", "a match needs `teams`");
        }
        [("equal", equal), ("at_least", at_least), ("at_most", at_most)].into_iter().try_for_each(|(key, values)| {
            count(key, values.len(), MAX_COMPARISONS)?;
            table(key, values.keys().try_for_each(|name| self.counter(name, name)))
        })
    }

    fn actions(&self, actions: &[Action], knows: Knows) -> Checked {
        let Checker { scene, origin, .. } = *self.checker;
        let needs_touch = |key| match knows.touch {
            true => Ok(()),
            false => fault(key, "only a trigger that a touch sets off can do this, and only with no `delay`"),
        };
        let needs_player = |key| match knows.player {
            true => Ok(()),
            false => fault(key, "these actions have no player; `every`, `delay` and an `act` without one give none"),
        };
        let chosen = |key, word: &str| match word {
            VISITOR | TOUCHED => needs_touch(key),
            PLAYER if !(self.is_body)(word) => needs_player(key),
            _ => self.team(key, word).or_else(|_| self.bodies(key, word)),
        };
        list("do", actions, MAX_ACTIONS, |action| {
            match action {
                Action::Add { counter, .. } => table("add", self.counter("counter", counter)),
                Action::Set { counter, .. } => table("set", self.counter("counter", counter)),
                Action::Record { counter, of } => {
                    table("record", self.counter("counter", counter).and(self.counter("of", of)))
                }
                Action::Kick(_) => needs_touch("kick"),
                Action::Flash(_) => needs_touch("flash"),
                Action::Dash(_) => needs_player("dash"),
                Action::Respawn(word) => chosen("respawn", word),
                Action::Remove(word) => chosen("remove", word),
                Action::Move { body, velocity, .. } => {
                    let speed = origin.speed("velocity", "it is", Vec2::from(*velocity).length());
                    table("move", chosen("body", body).and(speed))
                }
                Action::Color { body, .. } => table("color", chosen("body", body)),
                Action::Spawn { body, .. } => table("spawn", table("body", self.checker.template(body))),
                Action::Say(words) => text("say", words, SENTENCE_LENGTH),
                Action::Report(name) => text("report", name, NAME_LENGTH),
                Action::Label { name, .. } if !scene.labels.iter().any(|label| label.name.as_ref() == Some(name)) => {
                    table("label", fault("name", format!("no label is named {name:?}")))
                }
                // A label lasts, and a guest's name must go when the host turns messages off or removes them.
                Action::Label { text: words, .. } if words.contains("{player}") => {
                    table("label", fault("text", "a label cannot hold {player}; use `say`, or {team}"))
                }
                Action::Label { text: words, .. } => table("label", text("text", words, SENTENCE_LENGTH)),
                Action::Score(team) => self.team("score", team),
                Action::Win(team) => self.team("win", team),
                Action::Firework(_) | Action::Kickoff | Action::Rebuild => Ok(()),
            }?;
            origin.ranges(action)
        })
    }
}
