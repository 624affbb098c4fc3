//! What a body is made from.

use glam::Vec2;

use crate::{BoundaryId, Pose, Shape};

slotmap::new_key_type! {
    /// Names a body. It carries a generation, so it never comes to name another.
    pub struct BodyHandle;
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Forces, contacts and joints.
    #[default]
    Dynamic,
    /// Nothing.
    Fixed,
    /// Only the velocity that it is given. It pushes dynamic bodies and is never pushed back.
    Scripted,
}

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Kinematics {
    /// Where the shape's origin is.
    pub position: Vec2,
    /// Radians anticlockwise. The engine keeps it between -π and π.
    pub angle: f32,
    /// The velocity of the centre of mass. A scripted body turns about its origin, so for one it is the origin's.
    pub velocity: Vec2,
    /// Radians a second, anticlockwise.
    pub spin: f32,
}

impl Kinematics {
    /// The position and angle.
    pub fn pose(&self) -> Pose {
        Pose::new(self.position, self.angle)
    }
}

/// How heavy a body is. Both must be positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mass {
    /// Kilograms a square metre.
    Density(f32),
    /// Kilograms.
    Total(f32),
}

/// How a surface behaves in a contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// The share of the closing speed that a bounce gives back. A pair uses the larger.
    pub restitution: f32,
    /// The Coulomb coefficient. A pair uses the geometric mean.
    pub friction: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self { restitution: 0.0, friction: 0.5 }
    }
}

/// Two bodies collide when each one's mask has a bit of the other's category. Walls ignore filters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    /// The layers that the body is on.
    pub category: u32,
    /// The layers that it collides with.
    pub mask: u32,
}

impl Filter {
    pub(crate) fn admits(self, other: Self) -> bool {
        self.mask & other.category != 0 && other.mask & self.category != 0
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self { category: 1, mask: u32::MAX }
    }
}

/// Everything that a body is made from.
#[derive(Clone, Debug)]
pub struct BodySpec {
    /// Its outline.
    pub shape: Shape,
    /// What moves it.
    pub kind: Kind,
    /// Where it starts and how it is moving.
    pub state: Kinematics,
    /// How heavy it is.
    pub mass: Mass,
    /// Its bounce and grip.
    pub material: Material,
    /// The Coulomb coefficient at rest, if it is not the material's. A pair uses the geometric mean.
    pub static_friction: Option<f32>,
    /// Whether its mass pulls on every dynamic body. See [`Engine::set_gravitation`](crate::Engine::set_gravitation).
    pub attracts: bool,
    /// How much of the world's gravity it feels.
    pub gravity_scale: f32,
    /// The rate, per second, at which its velocity decays towards the wind's.
    pub drag: f32,
    /// The rate, per second, at which its spin decays.
    pub spin_drag: f32,
    /// The speed that it loses each second, until it stops dead.
    pub deceleration: f32,
    /// Whether no torque can turn it.
    pub lock_rotation: bool,
    /// Whether it only reports what overlaps it, and neither pushes nor is pushed by other bodies.
    pub sensor: bool,
    /// What it collides with.
    pub filter: Filter,
    /// Whether its contacts become events.
    pub report_contacts: bool,
    /// The boundary whose walls it obeys.
    pub boundary: BoundaryId,
    /// The caller's own number for it.
    pub tag: u32,
}

impl BodySpec {
    /// A dynamic body at rest, of density 1 and friction 0.5, that does not bounce.
    pub fn new(shape: Shape, position: Vec2) -> Self {
        Self {
            shape,
            kind: Kind::Dynamic,
            state: Kinematics { position, ..Kinematics::default() },
            mass: Mass::Density(1.0),
            material: Material::default(),
            static_friction: None,
            attracts: false,
            gravity_scale: 1.0,
            drag: 0.0,
            spin_drag: 0.0,
            deceleration: 0.0,
            lock_rotation: false,
            sensor: false,
            filter: Filter::default(),
            report_contacts: false,
            boundary: BoundaryId::WORLD,
            tag: 0,
        }
    }

    /// Kilograms.
    pub fn total_mass(&self) -> f32 {
        match self.mass {
            Mass::Density(density) => density * self.shape.area(),
            Mass::Total(mass) => mass,
        }
    }

    /// The point that the body turns about, in the shape's coordinates.
    pub(crate) fn pivot(&self) -> Vec2 {
        if self.kind == Kind::Dynamic { self.shape.centroid() } else { Vec2::ZERO }
    }
}
