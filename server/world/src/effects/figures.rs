//! Gives each player a jointed figure to steer.

mod figure;
mod limbs;
mod rig;

use std::{hash::DefaultHasher, sync::Arc};

use ballroom_protocol::{
    PlayerId,
    scene::{self, ExtraState, Key, Scene},
};
use glam::Vec2;

use self::{figure::Figure, rig::Rig};
use super::Effect;
use crate::{Actor, room::Room};

/// Players' figures in one room. Later players get one when an earlier player leaves.
const MOST: usize = 48;

#[derive(Clone)]
pub(super) struct Figures {
    rig: Arc<Rig>,
    figures: Vec<Figure>,
    /// Where an exported scene left the extras. They come on with the first step, as all figures do.
    waiting: Vec<ExtraState>,
}

impl Figures {
    pub(super) fn load(scene: &Scene, room: &mut Room) -> Option<Self> {
        let mut settings = scene.figure.clone()?;
        let waiting = std::mem::take(&mut settings.state);
        room.offer_controls([Key::Left, Key::Right, Key::Up, Key::Down]);
        Some(Self { rig: Arc::new(Rig::new(settings)), figures: Vec::new(), waiting })
    }

    fn of(&mut self, player: PlayerId) -> Option<&mut Figure> {
        self.figures.iter_mut().find(|figure| figure.player == Some(player))
    }

    /// Sees off the figures whose player has left or which have lost a bone, and brings on those that are missing.
    fn cast(&mut self, room: &mut Room) {
        let is_spent = |figure: &mut Figure| {
            figure.player.is_some_and(|player| !room.players.present.contains_key(&player))
                || !figure.limbs.is_whole(&self.rig, room)
        };
        for figure in self.figures.extract_if(.., is_spent).collect::<Vec<_>>() {
            figure.limbs.remove(room);
        }
        let extras = self.figures.iter().filter(|figure| figure.player.is_none()).count();
        let vacancies = MOST.saturating_sub(self.figures.len() - extras);
        let lacks_one = |player: &&PlayerId| !self.figures.iter().any(|figure| figure.player == Some(**player));
        let players = room.players.present.keys().filter(lacks_one).take(vacancies).map(|&player| Some(player));
        let wanted: Vec<_> = (extras..self.rig.settings.extras as usize).map(|_| None).chain(players).collect();
        self.figures.extend(wanted.into_iter().filter_map(|player| Figure::new(&self.rig, player, room)));
        let extras = self.figures.iter_mut().filter(|figure| figure.player.is_none());
        extras.zip(self.waiting.drain(..)).for_each(|(figure, state)| figure.resume(&state, room));
    }
}

impl Effect for Figures {
    fn export(&self, room: &Room, scene: &mut Scene) {
        let extras =
            self.figures.iter().filter(|figure| figure.player.is_none() && figure.limbs.is_whole(&self.rig, room));
        let state = extras.map(|figure| figure.export(room)).chain(self.waiting.iter().cloned()).collect();
        scene.figure = Some(scene::Figure { state, ..self.rig.settings.clone() });
    }

    fn before_step(&mut self, room: &mut Room) {
        self.cast(room);
        self.figures.iter_mut().for_each(|figure| figure.step(&self.rig, room));
    }

    fn hash(&self, hasher: &mut DefaultHasher) {
        self.figures.iter().for_each(|figure| figure.hash(hasher));
    }

    /// A tap changes the player's gait, unless it is meant for a ball.
    fn tap(&mut self, room: &mut Room, actor: Actor, at: Vec2) -> bool {
        let on_ball =
            room.pick(at, None).is_some_and(|(id, _)| !self.figures.iter().any(|figure| figure.limbs.has(id)));
        !on_ball && self.of(actor.player).map(Figure::change_gait).is_some()
    }
}
