//! Checks of a scene's emitters.

use ballroom_protocol::scene::{Emitter, MAX_PARTICLES, Spray};

use crate::{
    check::{Checked, Checker, MAX_COLORS, NAME_LENGTH, fault, list, ordered, some, text, within},
    setup::Origin,
};

const MAX_SPRAYS: usize = 8;
/// Metres a second.
const MAX_BLAST_SPEED: f32 = 100.0;

pub(super) fn emitters(checker: &Checker) -> Checked {
    let emitters = &checker.scene.emitters;
    list("emitters", emitters, checker.limits.parts, |item| emitter(item, checker.origin))?;
    let alive = emitters.iter().flat_map(|emitter| {
        let batches = |life: f32| emitter.every.map_or(life, |every| (life / every).ceil());
        emitter.sprays.iter().map(move |spray| spray.rate * batches(spray.life[1]))
    });
    let alive = alive.sum::<f32>().round();
    if alive > MAX_PARTICLES {
        return fault("emitters", format!("they keep {alive} particles alight, and the limit is {MAX_PARTICLES}"));
    }
    Ok(())
}

fn emitter(emitter: &Emitter, origin: Origin) -> Checked {
    text("label", &emitter.label, NAME_LENGTH)?;
    if emitter.every.is_some() {
        within("push", &emitter.push, 0.0..=MAX_BLAST_SPEED)?;
    }
    origin.ranges(emitter)?;
    some("sprays", emitter.sprays.len(), MAX_SPRAYS)?;
    list("sprays", &emitter.sprays, MAX_SPRAYS, |item| spray(item, origin))
}

fn spray(spray: &Spray, origin: Origin) -> Checked {
    origin.ranges(spray)?;
    let Spray { life, radius, speed, fade, shrink, .. } = *spray;
    let spans = [("life", life), ("radius", radius), ("speed", speed), ("fade", fade), ("shrink", shrink)];
    ordered(&spans.map(|(key, span)| (key, Some(span))))?;
    some("colors", spray.colors.len(), MAX_COLORS)
}
