//! The part of a prop that changes on every tick.
//!
//! The snapshot codec carries it as a point set: a list of pairs of numbers, each predicted and rounded as a position
//! is. Some props put other quantities in those pairs. This is the one place that packs and unpacks them.

use glam::Vec2;

use super::Prop;

/// What a prop's point set means.
#[derive(Clone, Debug, PartialEq)]
pub enum PropData {
    /// A hand's one position, or those of dots or droplets.
    Positions(Vec<Vec2>),
    /// The tail and the tip of each contact's normal, or of each velocity.
    Arrows(Vec<[Vec2; 2]>),
    /// An emitter's recent past. Both lists are rings: the entry for a tick is at `tick / 4`, modulo their length.
    Emitter {
        /// Where it was.
        path: Vec<Vec2>,
        /// What its jet hit from there. Empty unless it splashes.
        impacts: Vec<JetImpact>,
    },
    /// Lying snow, in columns at even intervals from left to right.
    Snow {
        /// On the ground.
        ground: Vec<SnowColumn>,
        /// On the topmost fixed body.
        roofs: Vec<SnowColumn>,
    },
    /// A cloth's knots, row by row.
    Cloth(Vec<ClothKnot>),
}

/// Where a jet's particles end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JetImpact {
    /// The seconds that they flew before they hit something, or [`JetImpact::NEVER`].
    pub flight_time: f32,
    /// The angle of the normal of the surface that they hit.
    pub normal_angle: f32,
}

impl JetImpact {
    /// The flight time of what hit nothing. It is longer than any particle lives.
    pub const NEVER: f32 = 16.0;
}

/// The snow in one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SnowColumn {
    /// The height of what it lies on.
    pub base: f32,
    /// How deep it is.
    pub depth: f32,
}

/// One knot of a cloth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClothKnot {
    /// Where it is seen.
    pub position: Vec2,
    /// How far it is towards the viewer.
    pub depth: f32,
    /// Whether its thread to the right is broken.
    pub broken_right: bool,
    /// Whether its thread downwards is broken.
    pub broken_down: bool,
}

impl PropData {
    /// The point set that carries it.
    pub fn pack(self) -> Vec<Vec2> {
        match self {
            Self::Positions(positions) => positions,
            Self::Arrows(arrows) => arrows.into_flattened(),
            Self::Emitter { mut path, impacts } => {
                path.extend(impacts.iter().map(|impact| Vec2::new(impact.flight_time, impact.normal_angle)));
                path
            }
            Self::Snow { ground, roofs } => {
                ground.iter().chain(&roofs).map(|column| Vec2::new(column.base, column.depth)).collect()
            }
            Self::Cloth(knots) => {
                let broken = |knot: &ClothKnot| u8::from(knot.broken_right) | u8::from(knot.broken_down) << 1;
                let rest = knots.iter().map(|knot| Vec2::new(knot.depth, broken(knot).into()));
                knots.iter().map(|knot| knot.position).chain(rest).collect()
            }
        }
    }

    /// Reads a prop's point set. Returns nothing for a kind of prop that has none.
    pub fn unpack(prop: &Prop, pairs: &[Vec2]) -> Option<Self> {
        let (first, second) = pairs.split_at(pairs.len() / 2);
        Some(match prop {
            Prop::Hand(_) | Prop::Dots(_) | Prop::Liquid(_) => Self::Positions(pairs.to_vec()),
            Prop::Contacts | Prop::Velocities => Self::Arrows(pairs.as_chunks().0.to_vec()),
            Prop::Emitter(emitter) => {
                let (path, impacts) = if emitter.splashes { (first, second) } else { (pairs, &[][..]) };
                let impact = |pair: &Vec2| JetImpact { flight_time: pair.x, normal_angle: pair.y };
                Self::Emitter { path: path.to_vec(), impacts: impacts.iter().map(impact).collect() }
            }
            Prop::Weather(_) => {
                let columns =
                    |pairs: &[Vec2]| pairs.iter().map(|pair| SnowColumn { base: pair.x, depth: pair.y }).collect();
                Self::Snow { ground: columns(first), roofs: columns(second) }
            }
            Prop::Cloth(_) => {
                let knot = |(&position, rest): (&Vec2, &Vec2)| {
                    let broken = rest.y.round() as u8;
                    ClothKnot { position, depth: rest.x, broken_right: broken & 1 != 0, broken_down: broken & 2 != 0 }
                };
                Self::Cloth(first.iter().zip(second).map(knot).collect())
            }
            Prop::Scene(_)
            | Prop::Player(_)
            | Prop::Firework(_)
            | Prop::Joint(_)
            | Prop::Region(_)
            | Prop::Label(_)
            | Prop::Counter(_)
            | Prop::Cells(_) => return None,
        })
    }
}
