//! Judges any engine's final bodies alike, with parry's geometry.

use std::collections::HashSet;

use rapier2d::{parry::query, prelude::*};

use crate::scene::{Scene, State};

pub struct Quality {
    /// Bodies that are outside the world, or not finite.
    pub escaped: usize,
    /// Each overlap's depth over the smaller body's radius, in rising order.
    overlaps: Vec<f32>,
    pub rms_speed: f64,
    /// Kinetic and potential, over what there was at the start.
    pub energy_kept: f64,
    /// Of the centre of mass.
    pub height: f64,
    pub hinge_gap: f32,
    pub displacement: f32,
}

impl Quality {
    pub fn judge(scene: &Scene, ends: &[State]) -> Self {
        let starts: Vec<State> = scene.bodies.iter().map(|body| body.state).collect();
        let masses: Vec<_> = scene.bodies.iter().map(|body| body.shape.to_parry().mass_properties(1.0)).collect();
        let sum = |term: &dyn Fn(usize) -> f32| -> f64 {
            (0..ends.len()).filter(|&index| !scene.bodies[index].fixed).map(|index| f64::from(term(index))).sum()
        };
        let speed_squared = |state: &State| Vector::from(state.velocity).length_squared();
        let energy = |states: &[State]| {
            sum(&|index| {
                let (state, mass) = (&states[index], &masses[index]);
                let potential = -Vector::from(scene.world.gravity).dot(state.position.into());
                mass.mass() * (speed_squared(state) / 2.0 + potential)
                    + mass.principal_inertia() * state.spin.powi(2) / 2.0
            })
        };
        let hinge_gaps = scene.joints.iter().map(|hinge| hinge.gap(&scene.bodies, [&ends[hinge.a], &ends[hinge.b]]));
        let is_inside =
            |state: &&State| (0..2).all(|axis| (0.0..=scene.world.size[axis]).contains(&state.position[axis]));
        let moves =
            starts.iter().zip(ends).map(|(start, end)| Vector::from(start.position).distance(end.position.into()));
        Self {
            escaped: ends.len() - ends.iter().filter(is_inside).count(),
            overlaps: overlaps(scene, ends),
            rms_speed: (sum(&|index| speed_squared(&ends[index])) / sum(&|_| 1.0)).sqrt(),
            energy_kept: energy(ends) / energy(&starts),
            height: sum(&|index| masses[index].mass() * ends[index].position[1]) / sum(&|index| masses[index].mass()),
            hinge_gap: hinge_gaps.fold(0.0, f32::max),
            displacement: moves.fold(0.0, f32::max),
        }
    }

    pub fn overlap_count(&self) -> usize {
        self.overlaps.len()
    }

    /// The overlap that this share of them do not exceed.
    pub fn overlap_at(&self, share: f32) -> f32 {
        self.overlaps
            .get((self.overlaps.len().saturating_sub(1) as f32 * share).round() as usize)
            .copied()
            .unwrap_or(0.0)
    }
}

/// Sweeps along x. A polygon's radius is that of the circle with its area.
fn overlaps(scene: &Scene, ends: &[State]) -> Vec<f32> {
    let (walls, hinged) = (scene.walls(), HashSet::<_>::from_iter(scene.joints.iter().map(|hinge| (hinge.a, hinge.b))));
    let placed = scene.bodies.iter().zip(ends).chain(walls.iter().map(|wall| (wall, &wall.state))).enumerate();
    let mut placed: Vec<_> = placed
        .map(|(index, (body, state))| {
            let (shape, pose) = (body.shape.to_parry(), state.pose());
            (index, body.fixed, shape.compute_aabb(&pose), shape, pose)
        })
        .collect();
    placed.sort_by(|a, b| a.2.mins.x.total_cmp(&b.2.mins.x));

    let radius = |shape: &SharedShape| (shape.mass_properties(1.0).mass() / std::f32::consts::PI).sqrt();
    let mut overlaps = Vec::new();
    for (place, (a, is_a_fixed, bounds, shape_a, pose_a)) in placed.iter().enumerate() {
        let near = placed[place + 1..].iter().take_while(|other| other.2.mins.x <= bounds.maxs.x);
        for (b, is_b_fixed, _, shape_b, pose_b) in
            near.filter(|other| other.2.mins.y <= bounds.maxs.y && bounds.mins.y <= other.2.maxs.y)
        {
            if !(*is_a_fixed && *is_b_fixed || hinged.contains(&(*a.min(b), *a.max(b)))) {
                let contact =
                    query::contact(pose_a, &**shape_a, pose_b, &**shape_b, 0.0).expect("parry knows these shapes");
                overlaps.extend(
                    contact
                        .map(|contact| -contact.dist / radius(shape_a).min(radius(shape_b)))
                        .filter(|&share| share > 1e-6),
                );
            }
        }
    }
    overlaps.sort_by(f32::total_cmp);
    overlaps
}
