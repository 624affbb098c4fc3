//! What a `firework` command asks for: whether it makes sense, and when its rocket flies.

use ballroom_protocol::{
    Picture,
    command::{Launch, Shell},
    prop::MAX_MESSAGE_LENGTH,
    range::POSITION,
    show::LONGEST_CLIMB,
};

use crate::{
    check::{Checked, fault, text, within},
    math::{TICK, ticks},
};

/// Seconds that a rocket may wait.
pub(super) const MAX_DELAY: f32 = 600.0;
/// Seconds from launch to burst at the foot of the sky.
const SHORTEST_CLIMB: f32 = 0.45;

pub(super) fn check_launch(launch: &Launch) -> Checked {
    within("at", &launch.at, POSITION)?;
    text("text", &launch.text, MAX_MESSAGE_LENGTH)?;
    within("delay", &launch.delay, 0.0..=MAX_DELAY)?;
    if let Some(Err(cause)) = launch.picture.as_ref().map(Picture::check) {
        return fault("picture", cause);
    }
    let timings = [launch.delay > 0.0, launch.launch_tick.is_some(), launch.burst_tick.is_some()];
    if timings.into_iter().filter(|is_given| *is_given).count() > 1 {
        return fault("delay", "give only one of `delay`, `launch_tick` and `burst_tick`");
    }
    match (launch.shell, &launch.picture) {
        (Some(Shell::Picture), None) => fault("picture", "the picture shell needs a picture"),
        (Some(shell), Some(_)) if shell != Shell::Picture => fault("picture", format!("a {shell} shell shows none")),
        (_, Some(_)) if launch.text.is_some() => fault("text", "a rocket carries a picture or text, not both"),
        (Some(Shell::Text), _) if message(launch).is_none() => fault("text", "the text shell needs something to spell"),
        _ => Ok(()),
    }
}

pub(super) fn message(launch: &Launch) -> Option<String> {
    launch.text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

/// Returns the seconds from the tick `now` to the moment that a launch names.
pub(super) fn seconds_ahead(launch: &Launch, now: u64) -> f32 {
    launch.launch_tick.or(launch.burst_tick).map_or(launch.delay, |tick| tick.saturating_sub(now) as f32 * TICK)
}

/// Returns the ticks of a rocket's launch and of its burst. A burst that is too near for a whole climb keeps its tick,
/// and its rocket appears on the way up.
pub(super) fn flight(launch: &Launch, height: f32, sky_height: f32, now: u64) -> (u64, u64) {
    let climb = ticks(SHORTEST_CLIMB + (LONGEST_CLIMB - SHORTEST_CLIMB) * height / sky_height);
    if let Some(burst) = launch.burst_tick.map(|tick| tick.max(now + 1)) {
        return (burst.saturating_sub(climb), burst);
    }
    let start = launch.launch_tick.map_or(now + ticks(launch.delay), |tick| tick.max(now));
    (start, start + climb)
}
