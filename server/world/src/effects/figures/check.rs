//! Checks that a figure's bones form one tree, and that its clips name only them.

use ballroom_protocol::scene::{Bone, Clip, ExtraState, Figure};

use crate::{
    check::{Checked, NAME_LENGTH, fault, list, motion, ordered, some, table, text},
    setup::Origin,
};

const MAX_BONES: usize = 32;
const MAX_KEYS: usize = 256;

pub(super) fn figure(figure: &Figure, origin: Origin) -> Checked {
    origin.ranges(figure)?;
    let (bones, clips) = (&figure.bones, &figure.clips);
    some("bones", bones.len(), MAX_BONES)?;
    list("bones", bones, MAX_BONES, |item| bone(item, bones, origin))?;
    if bones.iter().filter(|bone| bone.parent.is_none()).count() != 1 {
        return fault("bones", "exactly one, the root, must have no parent");
    }
    list("state", &figure.state, figure.extras as usize, |item| extra(item, bones, origin))?;
    [("idle", &clips.idle), ("walk", &clips.walk), ("run", &clips.run), ("jump", &clips.jump)]
        .into_iter()
        .try_for_each(|(name, item)| table("clips", table(name, clip(item, bones, origin))))
}

fn extra(extra: &ExtraState, bones: &[Bone], origin: Origin) -> Checked {
    if extra.bones.len() != bones.len() {
        return fault("bones", format!("there must be one for each of the figure's {}", bones.len()));
    }
    list("bones", &extra.bones, MAX_BONES, |start| motion(start, origin)).and(origin.ranges(extra))
}

fn named<'a>(bones: &'a [Bone], name: &str) -> Option<&'a Bone> {
    bones.iter().find(|bone| bone.name == name)
}

fn bone(bone: &Bone, bones: &[Bone], origin: Origin) -> Checked {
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
    origin.ranges(bone).and(ordered(&[("limits", bone.limits)]))
}

fn clip(clip: &Clip, bones: &[Bone], origin: Origin) -> Checked {
    origin.ranges(clip)?;
    let keys = clip.keys.iter().try_for_each(|(name, keys)| match named(bones, name) {
        Some(_) => some(name, keys.len(), MAX_KEYS),
        None => fault(name, "no bone has this name"),
    });
    table("keys", keys)
}
