//! Checks of one joint.

use std::f32::consts::TAU;

use ballroom_protocol::scene::{Joint, JointKind, Motor};

use super::{Names, values::*};
use crate::Invalid;

pub(super) fn joint(joint: &Joint, names: &Names) -> Checked {
    let find = |key, end: &Option<_>| {
        end.as_ref().map(|end| names.index(end).map_err(|fault: Invalid| fault.under(key))).transpose()
    };
    match (find("a", &joint.a)?, find("b", &joint.b)?) {
        (None, None) => return Err(Invalid::new("a joint needs a body: give `a`, `b` or both")),
        (a, b) if a == b => return fault("b", "a body cannot be joined to itself"),
        _ => {}
    }
    keys_fit_kind(joint)?;
    vector("anchor", joint.anchor, PLACE)?;
    vector("anchor_b", joint.anchor_b, PLACE)?;
    numbers("length", joint.length, LENGTH)?;
    vector("axis", joint.axis, PLACE)?;
    if joint.axis.is_some_and(|[x, y]| x.hypot(y) < 1e-6) {
        return fault("axis", "must have a direction, but is zero");
    }
    span("limits", joint.limits, PLACE)?;
    if joint.kind == JointKind::Hinge && joint.limits.is_some_and(|[lower, upper]| upper - lower >= TAU) {
        return fault("limits", "a hinge's must be in radians, and less than a full turn apart");
    }
    if joint.stiffness.is_some() && joint.frequency.is_some() {
        return fault("stiffness", "give either stiffness or frequency, not both");
    }
    numbers("stiffness", joint.stiffness, 1e-6..=1e12)?;
    numbers("frequency", joint.frequency, 0.001..=1000.0)?;
    numbers("damping", joint.damping, 0.0..=100.0)?;
    table("motor", joint.motor.as_ref().map_or(Ok(()), motor))
}

/// A key that the kind would ignore is as much a mistake as a misspelt one.
fn keys_fit_kind(joint: &Joint) -> Checked {
    use JointKind::*;
    let keys: [(&str, bool, &[JointKind]); 7] = [
        ("length", joint.length.is_some(), &[Rod, Rope, Spring]),
        ("axis", joint.axis.is_some(), &[Slider, Wheel]),
        ("limits", joint.limits.is_some(), &[Hinge, Slider, Wheel]),
        ("motor", joint.motor.is_some(), &[Hinge, Slider, Wheel]),
        ("stiffness", joint.stiffness.is_some(), &[Spring]),
        ("frequency", joint.frequency.is_some(), &[Spring, Wheel]),
        ("damping", joint.damping.is_some(), &[Spring, Wheel]),
    ];
    if let Some((key, ..)) = keys.iter().find(|(_, given, kinds)| *given && !kinds.contains(&joint.kind)) {
        return fault(key, format!("a {} has no {key}", joint.kind));
    }
    let has_two_ends = matches!(joint.kind, Rod | Rope | Spring);
    match (&joint.a, &joint.b) {
        (None, _) if has_two_ends && joint.anchor.is_none() => fault("anchor", "is needed for the end on the ground"),
        (_, None) if has_two_ends && joint.anchor_b.is_none() => {
            fault("anchor_b", "is needed for the end on the ground")
        }
        _ => Ok(()),
    }
}

fn motor(motor: &Motor) -> Checked {
    numbers("speed", motor.speed, RATE)?;
    number("strength", motor.strength, STRENGTH)?;
    numbers("keys", motor.keys.values().copied(), RATE)
}
