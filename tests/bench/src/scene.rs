//! The part of Ballroom's scene format that all three engines can run.

use rapier2d::prelude::{Pose, SharedShape, Vector};
use serde::{Deserialize, Serialize};

pub type Xy = [f32; 2];

#[derive(Serialize)]
pub struct Scene {
    pub world: World,
    pub bodies: Vec<Body>,
    pub joints: Vec<Hinge>,
}

#[derive(Serialize)]
pub struct World {
    pub size: Xy,
    pub gravity: Xy,
    pub sleep: bool,
}

#[derive(Clone, Serialize)]
pub struct Body {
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

#[derive(Serialize)]
#[serde(tag = "kind", rename = "hinge")]
pub struct Hinge {
    pub a: usize,
    pub b: usize,
    pub anchor: Xy,
}

impl Scene {
    pub fn new(size: Xy, bodies: Vec<Body>) -> Self {
        Self { world: World { size, gravity: [0.0, -9.81], sleep: false }, bodies, joints: Vec::new() }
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
        Self { shape, state: State { position, ..State::default() }, restitution: 0.0, friction: 0.5, fixed: false }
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
