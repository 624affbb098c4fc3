//! A simple computer player. It gets behind the ball and plays it towards a target, with the keys that anyone has.

use ballroom_protocol::{
    BodyId,
    scene::{Bot, Key, Steer},
};
use glam::Vec2;

use crate::{
    core::{BodyView, Keys, View},
    math::{square, ticks},
};

/// Ticks for which it keeps to a decision. Together with its rests, this is what lets a person beat it.
const REACTION: u64 = ticks(0.1);
/// It lets go of its keys for one decision in this many.
const REST_EVERY: u64 = 4;
/// Seconds of its own motion, and the ball's, that it allows for.
const FORESIGHT: f32 = 0.15;
/// Seconds by which it may misjudge a ball's flight, so that a fast one can get past it.
const MISJUDGEMENT: f32 = 0.3;
/// The cosine of the widest angle off its target at which it plays the ball.
const AIM: f32 = 0.8;

/// Returns the keys that it holds from now on, or nothing if it keeps those that it has.
pub(super) fn keys(bot: &Bot, avatar: BodyId, view: &View) -> Option<Keys> {
    let me = view.body(avatar).filter(|_| view.tick().is_multiple_of(REACTION))?;
    Some(match (view.body_named(&bot.ball), me.description().steer) {
        _ if view.tick().is_multiple_of(REACTION * REST_EVERY) => Keys::default(),
        (Some(ball), Some(Steer::Run { .. })) => from_the_side(me, ball, bot.target.into(), view),
        (Some(ball), _) => from_above(me, ball, bot.target.into()),
        (None, _) => Keys::default(),
    })
}

fn ahead(body: BodyView) -> Vec2 {
    body.state().position + body.state().velocity * FORESIGHT
}

fn from_above(me: BodyView, ball: BodyView, target: Vec2) -> Keys {
    let (here, there, touching) = (ahead(me), ahead(ball), me.shape().reach() + ball.shape().reach());
    let (aim, to_ball) = ((target - there).normalize_or_zero(), (there - here).normalize_or_zero());
    let goal = match to_ball.dot(aim) {
        behind if behind > AIM => there,
        beside if beside > 0.0 => there - aim * 1.3 * touching,
        // It is between the ball and the target, so it goes round on the side that it is on.
        _ => there - aim * touching - aim.perp() * to_ball.dot(aim.perp()).signum() * 1.6 * touching,
    };
    let heading = (goal - here).normalize_or_zero();
    let is_lined_up = (ball.pose().position - me.pose().position).normalize_or_zero().dot(aim) > AIM;
    let is_near = there.distance(here) < 2.0 * touching;
    // A direction within 22.5° of an axis takes one arrow, and any other two.
    Keys::of([
        (Key::Left, heading.x < -0.38),
        (Key::Right, heading.x > 0.38),
        (Key::Down, heading.y < -0.38),
        (Key::Up, heading.y > 0.38),
        (Key::Action, is_lined_up && is_near),
    ])
}

/// It waits where the ball will come down, a little to the far side from the target, and jumps if it is dropping
/// straight down.
fn from_the_side(me: BodyView, ball: BodyView, target: Vec2, view: &View) -> Keys {
    let (state, touching) = (ball.state(), me.shape().reach() + ball.shape().reach());
    let home = Vec2::from(me.description().start.as_ref().map_or(me.description().position, |start| start.position));
    let gravity = (-view.gravity().y * ball.description().gravity_scale).max(0.01);
    let height = (state.position.y - home.y - touching).max(0.0);
    let seconds = (state.velocity.y + (square(state.velocity.y) + 2.0 * gravity * height).sqrt()) / gravity;
    let error = MISJUDGEMENT * libm::sinf((view.tick() / ticks(1.5) % 1_000) as f32 * 2.4);
    let (free, width) = (state.position.x + state.velocity.x * (seconds + error), view.size().x - ball.shape().reach());
    let landing = width - (width - free.abs()).abs();
    let forward = (target.x - home.x).signum();
    let is_mine = (landing - home.x.midpoint(target.x)) * forward < touching;
    let gap = if is_mine { landing - forward * 0.3 * touching } else { home.x } - ahead(me).x;
    let is_under =
        (ahead(ball).x - ahead(me).x).abs() < 0.8 * touching && state.velocity.x.abs() < -0.3 * state.velocity.y;
    Keys::of([
        (Key::Left, gap < -0.2 * touching),
        (Key::Right, gap > 0.2 * touching),
        (Key::Up, is_mine && is_under && height < 1.5 * touching),
    ])
}
