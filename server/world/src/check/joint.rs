//! Checks of one joint.

use std::f32::consts::TAU;

use ballroom_protocol::{
    range::{SPIN, VELOCITY},
    scene::{Joint, JointKind, Motor},
};
use glam::Vec2;

use super::{BodyNames, values::*};
use crate::{error::Invalid, setup::Origin};

const LEAST_RATIO: f32 = 0.001;

pub(super) fn joint(joint: &Joint, names: &BodyNames, origin: Origin) -> Checked {
    let find = |key, end: &Option<_>| {
        end.as_ref().map(|end| names.index(end).map_err(|fault: Invalid| fault.under(key))).transpose()
    };
    joint_ends([find("a", &joint.a)?, find("b", &joint.b)?])?;
    joint_values(joint, origin)
}

/// Checks the bodies that a joint's `a` and `b` turn out to be.
pub(crate) fn joint_ends<T: PartialEq>(ends: [Option<T>; 2]) -> Checked {
    match ends {
        [None, None] => Err(Invalid::new("a joint needs a body: give `a`, `b` or both")),
        [a, b] if a == b => fault("b", "a body cannot be joined to itself"),
        _ => Ok(()),
    }
}

/// Checks all else.
pub(crate) fn joint_values(joint: &Joint, origin: Origin) -> Checked {
    text("name", &joint.name, NAME_LENGTH)?;
    keys_fit_kind(joint)?;
    origin.ranges(joint)?;
    if joint.axis.is_some_and(|axis| Vec2::from(axis).length() < 1e-6) {
        return fault("axis", "must have a direction, but is zero");
    }
    if joint.kind == JointKind::Pulley && joint.over.is_none() {
        return fault("over", "a pulley needs the two points that its rope runs over");
    }
    if joint.kind == JointKind::Gear && joint.ratio.is_none_or(|ratio| ratio.abs() < LEAST_RATIO) {
        return fault("ratio", format!("a gear needs one, of at least {LEAST_RATIO} either way"));
    }
    if joint.kind == JointKind::Gear && (joint.a.is_none() || joint.b.is_none()) {
        return Err(Invalid::new("a gear needs both `a` and `b`"));
    }
    ordered(&[("limits", joint.limits)])?;
    let spans_a_turn = joint.limits.is_some_and(|[lower, upper]| upper - lower >= TAU);
    if origin.is_new() && joint.kind == JointKind::Hinge && spans_a_turn {
        return fault("limits", "a hinge's must be in radians, and less than a full turn apart");
    }
    if joint.stiffness.is_some() && joint.frequency.is_some() {
        return fault("stiffness", "give either stiffness or frequency, not both");
    }
    table("motor", joint.motor.as_ref().map_or(Ok(()), |item| motor(item, joint.kind, origin)))
}

/// A key that the kind would ignore is as much a mistake as a misspelt one.
fn keys_fit_kind(joint: &Joint) -> Checked {
    let allowed: &[&str] = match joint.kind {
        JointKind::Hinge => &["limits", "motor"],
        JointKind::Rod | JointKind::Rope => &["length"],
        JointKind::Spring => &["length", "stiffness", "frequency", "damping"],
        JointKind::Slider => &["axis", "limits", "motor"],
        JointKind::Weld => &[],
        JointKind::Pulley => &["length", "over"],
        JointKind::Gear => &["ratio"],
        JointKind::Wheel => &["axis", "limits", "motor", "frequency", "damping"],
    };
    // No `..`, so that a new key does not compile until it is listed here.
    let Joint {
        kind,
        name: _,
        a,
        b,
        anchor,
        anchor_b,
        length,
        over,
        ratio,
        axis,
        limits,
        stiffness,
        frequency,
        damping,
        motor,
        break_force: _,
        color: _,
    } = joint;
    let given = [
        ("length", length.is_some()),
        ("over", over.is_some()),
        ("ratio", ratio.is_some()),
        ("axis", axis.is_some()),
        ("limits", limits.is_some()),
        ("motor", motor.is_some()),
        ("stiffness", stiffness.is_some()),
        ("frequency", frequency.is_some()),
        ("damping", damping.is_some()),
    ];
    if let Some((key, _)) = given.iter().find(|(key, is_given)| *is_given && !allowed.contains(key)) {
        return fault(key, format!("a {kind} has no {key}"));
    }
    for (key, body, point) in [("anchor", a, anchor), ("anchor_b", b, anchor_b)] {
        if allowed.contains(&"length") && body.is_none() && point.is_none() {
            return fault(key, "is needed for the end on the ground");
        }
    }
    Ok(())
}

fn motor(motor: &Motor, kind: JointKind, origin: Origin) -> Checked {
    origin.ranges(motor)?;
    if !origin.is_new() {
        return Ok(());
    }
    let range = if kind == JointKind::Slider { VELOCITY } else { SPIN };
    within("speed", &motor.speed, range.clone())?;
    // The speeds of keys that are held together add up.
    let sums = [f32::min, f32::max].map(|side| motor.keys.values().map(|&speed| side(speed, 0.0)).sum::<f32>());
    within("keys", &sums, range)
}
