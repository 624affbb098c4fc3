//! Checks that a figure's bones form one tree, and that its clips name only them.

use ballroom_protocol::scene::{Bone, Clip, ExtraState, Figure};

use super::{body::motion, soft::some, values::*};

const MOST_BONES: usize = 32;
const MOST_EXTRAS: f32 = 16.0;
const MOST_KEYS: usize = 256;
/// Metres.
const BONE_SIZE: Range = 0.01..=100.0;

pub(super) fn figure(figure: &Figure) -> Checked {
    numbers("position", figure.position, PLACE)?;
    number("spread", figure.spread, THICKNESS)?;
    number("extras", figure.extras as f32, 0.0..=MOST_EXTRAS)?;
    number("jump_speed", figure.jump_speed, 0.0..=100.0)?;
    let (bones, clips) = (&figure.bones, &figure.clips);
    some("bones", bones, MOST_BONES)?;
    list("bones", bones, MOST_BONES, |item| bone(item, bones))?;
    if bones.iter().filter(|bone| bone.parent.is_none()).count() != 1 {
        return fault("bones", "exactly one, the root, must have no parent");
    }
    list("state", &figure.state, figure.extras as usize, |item| extra(item, bones))?;
    [("idle", &clips.idle), ("walk", &clips.walk), ("run", &clips.run), ("jump", &clips.jump)]
        .into_iter()
        .try_for_each(|(name, item)| table("clips", table(name, clip(item, bones))))
}

fn extra(extra: &ExtraState, bones: &[Bone]) -> Checked {
    if extra.bones.len() != bones.len() {
        return fault("bones", format!("there must be one for each of the figure's {}", bones.len()));
    }
    list("bones", &extra.bones, MOST_BONES, motion)?;
    number("stride", extra.stride, SHARE)?;
    numbers("blend", extra.blend, SHARE)?;
    number("strength", extra.strength, -10.0..=1.0)
}

fn named<'a>(bones: &'a [Bone], name: &str) -> Option<&'a Bone> {
    bones.iter().find(|bone| bone.name == name)
}

fn bone(bone: &Bone, bones: &[Bone]) -> Checked {
    text("name", &bone.name, NAME_LENGTH)?;
    if named(bones, &bone.name).is_some_and(|first| !std::ptr::eq(first, bone)) {
        return fault("name", format!("the name {:?} is already taken", bone.name));
    }
    if let Some(parent) = bone.parent.as_ref().filter(|parent| named(bones, parent).is_none()) {
        return fault("parent", format!("no bone is named {parent:?}"));
    }
    if std::iter::successors(Some(bone), |bone| named(bones, bone.parent.as_ref()?)).nth(bones.len()).is_some() {
        return fault("parent", "the parents go round in a circle");
    }
    number("at", bone.at, SHARE)?;
    number("length", bone.length, BONE_SIZE)?;
    number("radius", bone.radius, BONE_SIZE)?;
    number("angle", bone.angle, ANGLE)?;
    span("limits", bone.limits, -7.0..=7.0)?;
    number("shade", bone.shade, -1.0..=1.0)
}

fn clip(clip: &Clip, bones: &[Bone]) -> Checked {
    number("seconds", clip.seconds, 0.05..=600.0)?;
    number("speed", clip.speed, 0.0..=100.0)?;
    let keys = clip.keys.iter().try_for_each(|(name, keys)| {
        if named(bones, name).is_none() {
            return fault(name, "no bone has this name");
        }
        some(name, keys, MOST_KEYS).and(numbers(name, keys.iter().copied(), ANGLE))
    });
    table("keys", keys)
}
