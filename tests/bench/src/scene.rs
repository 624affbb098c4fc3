//! The part of Ballroom's scene format that all three engines can run.

use rapier2d::prelude::{Pose, SharedShape, Vector};
use serde::{Deserialize, Serialize};

pub type Xy = [f32; 2];

#[derive(Clone, Serialize)]
pub struct Scene {
    pub world: World,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
}

#[derive(Clone, Serialize)]
pub struct World {
    pub size: Xy,
    pub gravity: Xy,
    pub sleep: bool,
    /// Ballroom's steps in a tick. The peers always take one.
    pub resolution: Option<u32>,
}

#[derive(Clone, Serialize)]
pub struct Body {
    /// A named body's states are recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Left out, its density is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass: Option<f32>,
    pub shape: Shape,
    #[serde(flatten)]
    pub state: State,
    pub restitution: f32,
    pub friction: f32,
    pub fixed: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct State {
    pub position: Xy,
    pub angle: f32,
    pub velocity: Xy,
    pub spin: f32,
}

/// Each is centred on its centre of mass.
#[derive(Clone, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Circle(f32),
    Box(Xy),
    Polygon(Vec<Xy>),
}

#[derive(Clone, Serialize)]
pub struct Joint {
    pub a: usize,
    pub b: usize,
    /// On `a`. A rod or a spring ends at the centre of `b`, and other joints at this same point.
    pub anchor: Xy,
    #[serde(flatten)]
    pub kind: JointKind,
}

#[derive(Clone, Copy, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum JointKind {
    Hinge {
        limits: Option<Xy>,
    },
    Weld,
    Rod {
        length: f32,
    },
    /// With no damping.
    Spring {
        length: f32,
        frequency: f32,
    },
}

impl Joint {
    /// Each end in its body's coordinates.
    pub fn local_anchors(&self, bodies: &[Body]) -> [Vector; 2] {
        let on = |body: usize| bodies[body].state.pose().inverse_transform_point(self.anchor.into());
        let spans_a_gap = matches!(self.kind, JointKind::Rod { .. } | JointKind::Spring { .. });
        [on(self.a), if spans_a_gap { Vector::ZERO } else { on(self.b) }]
    }

    /// How far apart its ends are when its bodies are in these states.
    pub fn gap(&self, bodies: &[Body], [a, b]: [&State; 2]) -> f32 {
        let [on_a, on_b] = self.local_anchors(bodies);
        (a.pose() * on_a).distance(b.pose() * on_b)
    }
}

impl Scene {
    pub fn new(size: Xy, bodies: Vec<Body>) -> Self {
        Self {
            world: World { size, gravity: [0.0, -9.81], sleep: false, resolution: None },
            bodies,
            joints: Vec::new(),
        }
    }

    /// Four fixed boxes that stand in for Ballroom's boundary, which takes each body's own friction.
    pub fn walls(&self) -> [Body; 4] {
        let ([width, height], friction) = (self.world.size, self.bodies[0].friction);
        let wall = |size, position| Body { friction, fixed: true, ..Body::new(Shape::Box(size), position) };
        [
            wall([width + 4.0, 2.0], [width / 2.0, -1.0]),
            wall([width + 4.0, 2.0], [width / 2.0, height + 1.0]),
            wall([2.0, height + 4.0], [-1.0, height / 2.0]),
            wall([2.0, height + 4.0], [width + 1.0, height / 2.0]),
        ]
    }
}

impl Body {
    pub fn new(shape: Shape, position: Xy) -> Self {
        let state = State { position, ..State::default() };
        Self { name: None, mass: None, shape, state, restitution: 0.0, friction: 0.5, fixed: false }
    }

    pub fn density(&self) -> f32 {
        self.mass.map_or(1.0, |mass| mass / self.shape.to_parry().mass_properties(1.0).mass())
    }
}

impl State {
    pub fn pose(&self) -> Pose {
        Pose::new(self.position.into(), self.angle)
    }
}

impl Shape {
    pub fn to_parry(&self) -> SharedShape {
        match self {
            Self::Circle(radius) => SharedShape::ball(*radius),
            Self::Box([width, height]) => SharedShape::cuboid(width / 2.0, height / 2.0),
            Self::Polygon(corners) => {
                let corners: Vec<Vector> = corners.iter().copied().map(Vector::from).collect();
                SharedShape::convex_hull(&corners).expect("generated polygons have area")
            }
        }
    }
}
