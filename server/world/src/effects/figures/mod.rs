//! Gives each player a jointed figure to steer.

mod check;
mod figure;
mod limbs;
mod rig;

use std::sync::Arc;

use ballroom_protocol::{
    PlayerId,
    scene::{self, ExtraState, Key, Scene},
};
use glam::Vec2;

use self::{figure::Figure, rig::Rig};
use super::{Effect, Loaded};
use crate::{
    actor::Actor,
    check::{Checked, Checker, table},
    core::View,
    math::StateHasher,
};

/// Players' figures in one room. Later players get one when an earlier player leaves.
const MAX_FIGURES: usize = 48;

#[derive(Clone)]
pub(super) struct Figures {
    rig: Arc<Rig>,
    figures: Vec<Figure>,
    /// Where an exported scene left the extras. They are added in the first step, as all figures do.
    waiting: Vec<ExtraState>,
}

impl Figures {
    fn of(&mut self, player: PlayerId) -> Option<&mut Figure> {
        self.figures.iter_mut().find(|figure| figure.player == Some(player))
    }

    /// Removes the figures whose player has left or which have lost a bone, and adds those that are missing.
    fn add_and_remove(&mut self, view: &mut View) {
        let is_spent = |figure: &mut Figure| {
            figure.player.is_some_and(|player| view.player(player).is_none()) || !figure.limbs.is_whole(&self.rig, view)
        };
        for figure in self.figures.extract_if(.., is_spent).collect::<Vec<_>>() {
            figure.limbs.remove(view);
        }
        let extras = self.figures.iter().filter(|figure| figure.player.is_none()).count();
        let vacancies = MAX_FIGURES.saturating_sub(self.figures.len() - extras);
        let lacks_one = |player: &PlayerId| !self.figures.iter().any(|figure| figure.player == Some(*player));
        let players = view.players().map(|(id, _)| id).filter(lacks_one).take(vacancies).map(Some);
        let wanted: Vec<_> = (extras..self.rig.settings.extras as usize).map(|_| None).chain(players).collect();
        self.figures.extend(wanted.into_iter().filter_map(|player| Figure::new(&self.rig, player, view)));
        let extras = self.figures.iter_mut().filter(|figure| figure.player.is_none());
        extras.zip(self.waiting.drain(..)).for_each(|(figure, state)| figure.resume(&state, view));
    }
}

impl Effect for Figures {
    fn check(checker: &Checker) -> Checked {
        table("figure", checker.scene.figure.as_ref().map_or(Ok(()), |figure| check::figure(figure, checker.origin)))
    }

    fn load(scene: &Scene, view: &mut View) -> Loaded<Self> {
        let Some(mut settings) = scene.figure.clone() else { return Ok(None) };
        let waiting = std::mem::take(&mut settings.state);
        view.offer_controls([Key::Left, Key::Right, Key::Up, Key::Down]);
        Ok(Some(Self { rig: Arc::new(Rig::new(settings)), figures: Vec::new(), waiting }))
    }

    fn export(&self, view: &View, scene: &mut Scene) {
        let extras =
            self.figures.iter().filter(|figure| figure.player.is_none() && figure.limbs.is_whole(&self.rig, view));
        let state = extras.map(|figure| figure.export(view)).chain(self.waiting.iter().cloned()).collect();
        scene.figure = Some(scene::Figure { state, ..self.rig.settings.clone() });
    }

    fn is_at_rest(&self) -> bool {
        self.rig.settings.extras == 0
    }

    fn before_step(&mut self, view: &mut View) {
        self.add_and_remove(view);
        self.figures.iter_mut().for_each(|figure| figure.step(&self.rig, view));
    }

    fn hash(&self, hasher: &mut StateHasher) {
        self.figures.iter().for_each(|figure| figure.hash(hasher));
    }

    /// A tap changes the player's gait, unless it is meant for a ball.
    fn tap(&mut self, view: &mut View, actor: Actor, at: Vec2) -> bool {
        let on_ball = view.pick(at).is_some_and(|id| !self.figures.iter().any(|figure| figure.limbs.has(id)));
        !on_ball && self.of(actor.player).map(Figure::change_gait).is_some()
    }
}
