//! What an effect can ask.
//!
//! A search of space costs one test for each convex piece that it meets. Once an effect has used up its allowance
//! (see [`View::spend`]), searches find nothing, so no heap of bodies can make an effect slow.

use ballroom_physics::{BodyHandle, Bounds, Cell, Pose, RayHit, Shape, Touch};
use ballroom_protocol::{
    BodyId, PlayerId,
    scene::{Boundary, Overlays},
};
use glam::Vec2;

use super::{BodyView, View};
use crate::core::{AirImpulse, HandId, NewContact, players::Player};

impl View {
    pub(crate) fn tick(&self) -> u64 {
        self.0.tick
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.0.paused
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.0.environment.size()
    }

    /// The metres that a screen's height shows. What should look the same size in every room is a share of this.
    pub(crate) fn screen_height(&self) -> f32 {
        self.0.environment.screen_height()
    }

    pub(crate) fn text_height(&self) -> f32 {
        self.0.environment.text_height()
    }

    pub(crate) fn gravity(&self) -> Vec2 {
        self.0.environment.gravity()
    }

    pub(crate) fn boundary(&self) -> Boundary {
        self.0.environment.settings.boundary
    }

    /// Whether the scene lets what is at rest sleep.
    pub(crate) fn may_sleep(&self) -> bool {
        self.0.environment.settings.sleep
    }

    pub(crate) fn has_awake_bodies(&self) -> bool {
        self.0.engine.stats().awake > 0
    }

    pub(crate) fn overlays(&self) -> Overlays {
        self.0.environment.overlays
    }

    /// The air's velocity without gusts.
    pub(crate) fn steady_wind(&self) -> Vec2 {
        self.0.environment.settings.wind.into()
    }

    /// The air's velocity now.
    pub(crate) fn wind(&self) -> Vec2 {
        self.steady_wind() + self.0.air.gust
    }

    /// Those raised since the last step began.
    pub(crate) fn air_impulses(&self) -> &[AirImpulse] {
        &self.0.air.impulses
    }

    pub(crate) fn players(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.0.players.present.iter().map(|(&id, player)| (id, player))
    }

    pub(crate) fn player(&self, id: PlayerId) -> Option<&Player> {
        self.0.players.present.get(&id)
    }

    pub(crate) fn hand_position(&self, hand: HandId) -> Option<Vec2> {
        self.0.hands.position(hand)
    }

    /// Where every pointer is, whether or not it holds anything.
    pub(crate) fn hand_positions(&self) -> impl Iterator<Item = Vec2> {
        self.0.hands.positions()
    }

    pub(crate) fn is_held(&self, id: BodyId) -> bool {
        self.0.hands.hold(id)
    }

    pub(crate) fn body(&self, id: BodyId) -> Option<BodyView<'_>> {
        self.0.bodies.get(id).map(|record| self.wrap(record.handle))
    }

    pub(crate) fn body_named(&self, name: &str) -> Option<BodyView<'_>> {
        self.body(self.0.bodies.named(name)?)
    }

    /// Every body, in the order of ids.
    pub(crate) fn bodies(&self) -> impl ExactSizeIterator<Item = BodyView<'_>> {
        self.0.bodies.records().iter().map(|record| self.wrap(record.handle))
    }

    /// The contacts that began on this tick, among the bodies that are watched.
    pub(crate) fn new_contacts(&self) -> &[NewContact] {
        &self.0.events.new_contacts
    }

    /// The loose body that a player who points here would take.
    pub(crate) fn pick(&self, at: Vec2) -> Option<BodyId> {
        self.0.pick(at, None).map(|(id, _)| id)
    }

    /// The topmost body under a pointer.
    pub(crate) fn body_under(&self, at: Vec2) -> Option<BodyId> {
        self.search(|| self.0.bodies_at(at)).first().copied()
    }

    /// The bodies within `margin` of a point, nearest first.
    pub(crate) fn bodies_near(&self, point: Vec2, margin: f32) -> impl Iterator<Item = BodyView<'_>> {
        self.search(|| self.0.engine.at_point(point, margin)).into_iter().map(|(handle, _)| self.wrap(handle))
    }

    pub(crate) fn bodies_in(&self, bounds: Bounds) -> impl Iterator<Item = BodyView<'_>> {
        self.search(|| self.0.engine.in_bounds(bounds)).into_iter().map(|handle| self.wrap(handle))
    }

    /// The bodies that overlap a shape. None, if the pairs of pieces that it may take are more than the allowance.
    pub(crate) fn overlapping(
        &self,
        shape: &Shape,
        pose: Pose,
    ) -> impl Iterator<Item = (BodyView<'_>, Touch)> + use<'_> {
        let pieces_near = || self.bodies_in(shape.bounds(pose)).map(|body| body.shape().piece_count()).sum::<usize>();
        let is_affordable = shape.piece_count() == 1 || self.0.can_afford(shape.piece_count() * pieces_near());
        let found = if is_affordable { self.search(|| self.0.engine.overlapping(shape, pose)) } else { Vec::new() };
        found.into_iter().map(|(handle, touch)| (self.wrap(handle), touch))
    }

    /// The first `wanted` body on a line.
    pub(crate) fn cast_ray(
        &self,
        from: Vec2,
        to: Vec2,
        wanted: fn(BodyView) -> bool,
    ) -> Option<(BodyView<'_>, RayHit)> {
        let hit = self.search(|| self.0.engine.cast_ray(from, to, |handle| wanted(self.wrap(handle))))?;
        Some((self.wrap(hit.body), hit))
    }

    /// The point and the normal of each contact that the solver holds.
    pub(crate) fn solver_contacts(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.0.engine.contacts().into_iter().map(|contact| (contact.point, contact.normal))
    }

    /// The occupied cells of the engine's broad phase.
    pub(crate) fn broad_phase_cells(&self) -> Vec<Cell> {
        self.0.engine.cells()
    }

    /// The pairs that the broad phase tested in the last step.
    pub(crate) fn pairs_tested(&self) -> usize {
        self.0.engine.stats().pairs_tested
    }

    pub(super) fn wrap(&self, handle: BodyHandle) -> BodyView<'_> {
        BodyView { core: &self.0, handle }
    }

    pub(super) fn search<T: Default>(&self, query: impl FnOnce() -> T) -> T {
        if self.0.has_tests_left() { query() } else { T::default() }
    }
}
