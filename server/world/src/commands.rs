//! What each command does to the world.

use ballroom_protocol::{
    BodyId, PlayerId,
    command::{Access, Command, Launch},
};
use glam::Vec2;

use crate::{Refusal, World, check, hands::HandId};

/// Who sent a command. They need not have joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actor {
    /// Who they are.
    pub player: PlayerId,
    /// Whether they have shown the room's host key.
    pub is_host: bool,
}

/// What a command did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The body that it made.
    pub id: Option<BodyId>,
    /// Whether it changed what the room is made of, and so must be stored.
    pub edit: bool,
}

impl Outcome {
    pub(crate) const PLAY: Self = Self { id: None, edit: false };
    pub(crate) const EDIT: Self = Self { id: None, edit: true };
}

impl World {
    /// Carries out a command. One that is refused changes nothing.
    pub fn apply(&mut self, actor: Actor, command: &Command) -> Result<Outcome, Refusal> {
        if command.needs() == Access::Host && !actor.is_host {
            return Err(Refusal::forbidden("only the host can do that"));
        }
        check::command(command)?;
        let hand = |pointer| HandId { player: actor.player, pointer };
        let room = &mut self.room;
        match *command {
            Command::Grab { at, pointer, id } => self.grab(hand(pointer), at.into(), id)?,
            Command::Drag { to, pointer } => room.move_hand(hand(pointer), to.into())?,
            Command::Release { pointer, velocity } => self.release(hand(pointer), velocity.map(Vec2::from)),
            Command::Tap { at, id } => self.tap(actor, at.into(), id)?,
            Command::Point { at } => room.hover(hand(0), at.into())?,
            Command::Keys { ref down } => room.players.hold_keys(actor.player, down),
            Command::Name { ref name } => room.join(actor.player, name),
            Command::Firework(ref launch) => room.launch_for(actor, launch)?,
            Command::Push { id, impulse, at } => room.push(id, impulse.into(), at.map(Vec2::from))?,
            _ => return self.edit(actor, command),
        }
        Ok(Outcome::PLAY)
    }

    /// Whether a command of this player's could add to the world's [weight](Self::weight).
    pub fn may_grow(&self, player: PlayerId, command: &Command) -> bool {
        match command {
            Command::Spawn { .. } | Command::Pin { .. } | Command::Rope { .. } => true,
            Command::Edit(edit) => edit.shape.is_some(),
            Command::Undo => self.room.undo_brings_back(player),
            _ => false,
        }
    }

    fn edit(&mut self, actor: Actor, command: &Command) -> Result<Outcome, Refusal> {
        let room = &mut self.room;
        match *command {
            Command::Spawn { ref body } => return Ok(Outcome { id: Some(room.spawn(actor, body)?), edit: true }),
            Command::Remove { id } => room.remove(actor, id)?,
            Command::Edit(ref edit) => room.edit(actor, edit)?,
            Command::Pin { at } => room.pin(actor, at.into())?,
            Command::Rope { from, to } => room.rope(actor, from.into(), to.into())?,
            Command::Cut { from, to } => return self.cut(actor, from.into(), to.into()),
            Command::Undo => return room.undo(actor),
            Command::Tune(ref tuning) => room.tune(tuning),
            Command::Clear => room.clear(),
            _ => {
                let answer = self.effects.iter_mut().find_map(|effect| effect.command(room, actor, command));
                return answer.unwrap_or_else(|| Err(Refusal::not_found("nothing in this scene answers that command")));
            }
        }
        Ok(Outcome::EDIT)
    }

    fn grab(&mut self, hand: HandId, at: Vec2, seen: Option<BodyId>) -> Result<(), Refusal> {
        self.release(hand, None);
        let room = &mut self.room;
        room.move_hand(hand, at)?;
        if !room.grab_body(hand, at, seen) && self.effects.iter_mut().any(|effect| effect.grab(room, hand, at)) {
            room.grab_other(hand);
        }
        Ok(())
    }

    pub(crate) fn release(&mut self, hand: HandId, velocity: Option<Vec2>) {
        self.effects.iter_mut().for_each(|effect| effect.release(&mut self.room, hand));
        self.room.release(hand, velocity);
    }

    fn tap(&mut self, actor: Actor, at: Vec2, seen: Option<BodyId>) -> Result<(), Refusal> {
        let room = &mut self.room;
        let used = self.effects.iter_mut().any(|effect| effect.tap(room, actor, at)) || room.kick(at, seen);
        if used || !room.fireworks.settings.tap {
            return Ok(());
        }
        room.launch_for(actor, &Launch { at: Some(at.into()), ..Launch::default() })
    }

    fn cut(&mut self, actor: Actor, from: Vec2, to: Vec2) -> Result<Outcome, Refusal> {
        let room = &mut self.room;
        let effects_cut = self.effects.iter_mut().map(|effect| effect.cut(room, from, to)).filter(|&cut| cut).count();
        match room.cut(actor, from, to) {
            _ if effects_cut > 0 => Ok(Outcome::EDIT),
            joints_cut => joints_cut.map(|edit| Outcome { id: None, edit }),
        }
    }
}
