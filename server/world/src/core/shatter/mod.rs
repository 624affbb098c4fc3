//! Bodies that shatter when they are hit too hard. The shards keep the body's mass and momentum.

mod cut;

use std::collections::BTreeMap;

use ballroom_physics::{ContactEvent, Kinematics};
use ballroom_protocol::{
    BodyId,
    event::Event,
    range::MASS,
    scene::{Body, Shape, Start},
};
use glam::Vec2;

use super::{
    Core, TriggerCause, TriggerCauseKind,
    bodies::{BodyRecord, SHARD, as_start},
};
use crate::{budget::Usage, shapes};

/// The tests that making one shard is worth.
const TESTS_PER_SHARD: usize = 2_000;

impl Core {
    /// It follows the rules' turn, so that a trigger still finds the body that a touch is about to shatter.
    pub(crate) fn shatter_bodies(&mut self) {
        if self.is_frozen {
            return;
        }
        let mut hardest = BTreeMap::<BodyId, f32>::new();
        for event in self.engine.contact_events() {
            let ContactEvent::Began(contact) = event else { continue };
            let bodies = || [Some(contact.a), contact.b].into_iter().flatten();
            if !bodies().all(|body| self.engine.contains(body)) {
                continue;
            }
            for record in bodies().map(|body| self.record_of(body)) {
                let impulse = record.body.break_impulse.map(|limit| (self.impulse_of(contact), limit));
                if let Some((impulse, _)) = impulse.filter(|(impulse, limit)| impulse > limit) {
                    hardest.entry(record.id).and_modify(|most| *most = most.max(impulse)).or_insert(impulse);
                }
            }
        }
        self.start_effect_turn();
        let shattered: Vec<_> = hardest.into_iter().filter_map(|(id, impulse)| self.shatter(id, impulse)).collect();
        self.remove_bodies(&shattered);
    }

    /// Adds a body's shards, and returns it. In a room with no space or time for them all, it stays whole.
    fn shatter(&mut self, id: BodyId, impulse: f32) -> Option<BodyId> {
        let record = self.has_tests_left().then(|| self.record(id).clone())?;
        let shards = self.shards_of(&record);
        self.count_tests(TESTS_PER_SHARD * shards.len());
        let usage = |shard: &Body| Some(Usage::of_body(shard, shapes::solid(&shard.shape).ok()?.piece_count()));
        let usage = shards.iter().try_fold(Usage::default(), |sum, shard| Some(sum + usage(shard)?))?;
        let vertices = shards.iter().map(|shard| shapes::vertex_count(&shard.shape)).sum();
        let fits = self.body_count() + shards.len() <= self.limits.bodies && self.check_vertices(vertices).is_ok();
        if shards.is_empty() || !fits || !self.may_grow_by(usage) {
            return None;
        }
        for shard in shards {
            // The touch passes on, so that whatever a shard breaks is the same player's doing.
            let shard = self.add_body(shard, record.owner).ok()?;
            self.touches.extend(self.touches.get(&id).map(|&touch| (shard, touch)));
        }
        let (credit, name) = (self.credit_of(&[id]), record.body.name.clone().or_else(|| record.body.tag.clone()));
        let (player, team) = self.name_credit(credit);
        self.report(Event::Shattered { id, name, impulse, player, team });
        self.note_cause(TriggerCause { kind: TriggerCauseKind::Break(record.body), credit, impulse });
        Some(id)
    }

    /// Each shard moves as its part of the body did.
    fn shards_of(&mut self, record: &BodyRecord) -> Vec<Body> {
        let (body, state) = (&*record.body, self.engine.state(record.handle));
        let pieces = cut::into_pieces(&body.shape, &self.engine.spec(record.handle).shape, &mut self.random);
        let area: f32 = pieces.iter().map(|piece| piece.area).sum();
        let middle = pieces.iter().map(|piece| piece.centroid * piece.area).sum::<Vec2>() / area;
        let velocity = self.engine.velocity_at(record.handle, self.centre_of_mass(record.handle));
        let mass = body.mass.unwrap_or(body.density.unwrap_or(1.0) * record.area);
        let shard = |piece: cut::Piece| {
            let position = state.pose().to_world(piece.centroid);
            let velocity = velocity + state.spin * (position - state.pose().to_world(middle)).perp();
            let Start { position, angle, velocity, spin } = as_start(Kinematics { position, velocity, ..state });
            let corners = piece.corners.iter().map(|&corner| (corner - piece.centroid).into()).collect();
            let Body {
                restitution,
                friction,
                layer,
                gravity_scale,
                drag,
                spin_drag,
                deceleration,
                grab,
                color,
                glow,
                ..
            } = *body;
            Body {
                tag: Some(SHARD.to_owned()),
                mass: Some((mass * piece.area / area).clamp(*MASS.start(), *MASS.end())),
                ignores: body.ignores.clone(),
                region: Some(self.regions.name(record.region).to_owned()),
                angle,
                velocity,
                spin,
                restitution,
                friction,
                layer,
                gravity_scale,
                drag,
                spin_drag,
                deceleration,
                grab,
                color,
                glow,
                ..Body::new(Shape::Polygon(corners), position)
            }
        };
        pieces.into_iter().map(shard).collect()
    }
}
