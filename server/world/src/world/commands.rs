//! What each command does to the world. Three matches name every command, so a new one does not compile until it is
//! checked, weighed and carried out here.

use ballroom_protocol::{
    BodyId,
    command::{Access, Command, MAX_SELECTION},
    range::{FORCE, GRAVITATION, POSITION, RATE, VELOCITY},
};
use glam::Vec2;

use super::World;
use crate::{
    actor::{Actor, Outcome},
    budget::Growth,
    check::{self, Checked, count, list, table, within},
    core::{Direction, HandId},
    effects::KINDS,
    error::{Invalid, Refusal},
    setup::{Origin, WorldLimits},
};

/// Returns what is wrong with a command's values, whatever room it is for.
pub fn check_command(command: &Command) -> Result<(), Invalid> {
    use Command::*;
    let by_effects = || -> Checked { KINDS.iter().try_for_each(|kind| (kind.check_command)(command)) };
    let selection = |bodies, joints| count("bodies", bodies, MAX_SELECTION).and(count("joints", joints, MAX_SELECTION));
    match command {
        Grab { at, .. } | Tap { at, .. } | Point { at } | Pin { at } => within("at", at, POSITION),
        Drag { to, .. } => within("to", to, POSITION),
        Release { velocity, .. } => {
            within("velocity", velocity, VELOCITY)?;
            Origin::Visitor.speed("velocity", "it is", Vec2::from(velocity.unwrap_or_default()).length())
        }
        Rope { from, to } | Cut { from, to } => within("from", from, POSITION).and(within("to", to, POSITION)),
        Push { impulse, at, .. } => within("impulse", impulse, FORCE).and(within("at", at, POSITION)),
        Spawn { body } => table("body", check::body(body, Origin::Visitor)),
        Join { joints } => {
            check::some("joints", joints.len(), MAX_SELECTION)?;
            list("joints", joints, MAX_SELECTION, |joint| check::joint_values(joint, Origin::Visitor))
        }
        Transform(transform) => {
            selection(transform.bodies.len(), transform.joints.len()).and(Origin::Visitor.ranges(transform))
        }
        Duplicate { bodies, by } => selection(bodies.len(), 0).and(within("by", by, POSITION)),
        Delete(parts) => selection(parts.bodies.len(), parts.joints.len()),
        Tune(tuning) => {
            within("gravitation", &tuning.gravitation, GRAVITATION)?;
            within("gravity", &tuning.gravity, RATE).and(within("wind", &tuning.wind, RATE)).and(by_effects())
        }
        Firework(_) | Weather { .. } | Spell { .. } | Pour { .. } | Soak { .. } => by_effects(),
        // It is checked as the body or the joint that it results in.
        Edit(_) | EditJoint(_) => Ok(()),
        // These are checked against the room's own teams, counters and bodies.
        Team { .. } | Match { .. } | Act { .. } => Ok(()),
        // These hold nothing that could be out of range.
        Keys { .. } | Name { .. } | CancelRockets | Remove { .. } | Undo | Redo | Clear => Ok(()),
        // These are for the room that runs the world.
        Ping | Measure { .. } | Host { .. } | Pause | Resume | Step | Rewind { .. } | Speed { .. } => Ok(()),
        Approve { .. } | Refuse { .. } => Ok(()),
        Load { .. } | Reset | Restore { .. } | Keep | SetStart | Settings(_) | Kick { .. } | Readmit { .. } => Ok(()),
    }
}

impl World {
    /// Carries out a command. One that is refused changes nothing.
    pub fn apply(&mut self, actor: Actor, command: &Command) -> Result<Outcome, Refusal> {
        if command.needs() == Access::Host && !actor.is_host {
            return Err(Refusal::forbidden("only the host can do that"));
        }
        check_command(command)?;
        self.carry_out(actor, command)
    }

    /// Carries out a command that was accepted once and then stored, whatever today's checks and limits say.
    pub fn apply_stored(&mut self, actor: Actor, command: &Command) -> Result<Outcome, Refusal> {
        if let Command::Spawn { body } = command {
            table("body", check::body(body, Origin::Store))?;
            // The name was free then, so a step that the save does not hold had removed its last holder.
            let earlier = body.name.as_ref().and_then(|name| self.core.find_body(name));
            self.core.remove_bodies(earlier.as_slice());
        }
        let limits = self.core.set_limits(WorldLimits::NONE);
        let outcome = self.carry_out(actor, command);
        self.core.set_limits(limits);
        outcome
    }

    /// What a command whose cost is [`Cost::Growth`](ballroom_protocol::command::Cost::Growth) would add.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn growth_of(&self, actor: Actor, command: &Command) -> Growth {
        use Command::*;
        let joints = |count| Growth { weight: count, area: 0.0 };
        match command {
            Spawn { body } => check::growth_of_shape(&body.shape),
            Edit(edit) => edit.shape.as_ref().map(check::growth_of_shape).unwrap_or_default(),
            Pin { .. } | Rope { .. } => joints(1),
            Undo => self.core.undo_growth(actor.person, Direction::Undo),
            Redo => self.core.undo_growth(actor.person, Direction::Redo),
            // It will be refused.
            Join { .. } | Duplicate { .. } | Transform(_) if check_command(command).is_err() => Growth::default(),
            Join { joints: added } => joints(added.len()),
            Duplicate { bodies, .. } => self.core.growth_of_copies(bodies),
            Transform(resize) => self.core.growth_of_resize(actor, resize),
            // These add nothing, or only what an effect then keeps within the growth limit.
            Grab { .. }
            | Drag { .. }
            | Release { .. }
            | Point { .. }
            | Keys { .. }
            | Tap { .. }
            | Push { .. }
            | Name { .. }
            | Firework(_)
            | CancelRockets
            | Weather { .. }
            | Spell { .. }
            | Pour { .. }
            | Soak { .. }
            | Team { .. }
            | Match { .. }
            | Act { .. }
            | Remove { .. }
            | Delete(_)
            | Cut { .. }
            | EditJoint(_)
            | Tune(_)
            | Clear => Growth::default(),
            // These are for the room that runs the world.
            Ping | Measure { .. } | Host { .. } | Pause | Resume | Step | Rewind { .. } | Speed { .. } => {
                Growth::default()
            }
            Approve { .. } | Refuse { .. } | Load { .. } | Reset | Restore { .. } | Keep | SetStart => {
                Growth::default()
            }
            Settings(_) | Kick { .. } | Readmit { .. } => Growth::default(),
        }
    }

    /// Whether a command is more of the actor's last edit, and so is undone with it.
    pub fn continues_edit(&self, actor: Actor, command: &Command) -> bool {
        matches!(command, Command::Transform(drag) if self.core.continues_gesture(actor.person, drag.gesture))
    }

    fn carry_out(&mut self, actor: Actor, command: &Command) -> Result<Outcome, Refusal> {
        use Command::*;
        let hand = |pointer| HandId { player: actor.player, pointer };
        let (play, edit) = (|()| Outcome::PLAY, |()| Outcome::EDIT);
        if !matches!(command, Point { .. }) {
            self.quiet_steps = 0;
        }
        let core = &mut self.core;
        match *command {
            Grab { at, pointer, id } => self.grab(hand(pointer), at.into(), id).map(play),
            Drag { to, pointer } => core.move_hand(hand(pointer), to.into()).map(play),
            Release { pointer, velocity } => {
                self.release(hand(pointer), velocity.map(Vec2::from));
                Ok(Outcome::PLAY)
            }
            Tap { at, id } => self.tap(actor, at.into(), id),
            Point { at } => core.hover(hand(0), at.into()).map(play),
            Keys { ref down } => {
                core.hold_keys(actor.player, down);
                Ok(Outcome::PLAY)
            }
            Name { ref name } => {
                core.join(actor.player, name);
                Ok(Outcome::PLAY)
            }
            Push { id, impulse, at } => core.push(id, impulse.into(), at.map(Vec2::from)).map(play),
            Spawn { ref body } => core.spawn(actor, body).map(|id| Outcome { id: Some(id), edit: true }),
            Remove { id } => core.remove(actor, id).map(edit),
            Edit(ref change) => core.edit(actor, change).map(edit),
            Pin { at } => core.pin(actor, at.into()).map(edit),
            Rope { from, to } => core.rope(actor, from.into(), to.into()).map(edit),
            Cut { from, to } => self.cut(actor, from.into(), to.into()),
            Join { ref joints } => core.add_joints(actor, joints).map(edit),
            EditJoint(ref change) => core.edit_joint(actor, change).map(edit),
            Transform(ref transform) => core.transform(actor, transform).map(edit),
            Duplicate { ref bodies, by } => {
                core.duplicate(actor, bodies, by.into()).map(|id| Outcome { id, edit: true })
            }
            Delete(ref selection) => core.delete(actor, selection).map(edit),
            Undo => core.undo(actor, Direction::Undo),
            Redo => core.undo(actor, Direction::Redo),
            Tune(ref tuning) => {
                core.tune(tuning);
                Ok(Outcome::EDIT)
            }
            Clear => {
                core.clear();
                self.for_each_effect(|effect, view| effect.clear(view));
                Ok(Outcome::EDIT)
            }
            Firework(_) | CancelRockets | Weather { .. } | Spell { .. } | Pour { .. } | Soak { .. } => {
                self.offer_to_effects(Some(actor), command)
            }
            Team { .. } | Match { .. } | Act { .. } => {
                self.offer_to_effects(Some(actor), command).inspect(|_| self.run_issued())
            }
            Ping
            | Measure { .. }
            | Host { .. }
            | Pause
            | Resume
            | Step
            | Rewind { .. }
            | Speed { .. }
            | Load { .. }
            | Reset
            | Restore { .. }
            | Keep
            | SetStart
            | Settings(_)
            | Approve { .. }
            | Refuse { .. }
            | Readmit { .. }
            | Kick { .. } => Err(Refusal::not_found("that command is for a room, not its world")),
        }
    }

    pub(super) fn offer_to_effects(&mut self, actor: Option<Actor>, command: &Command) -> Result<Outcome, Refusal> {
        let view = self.core.view_mut();
        let answer = self.effects.iter_mut().find_map(|effect| effect.command(view, actor, command));
        answer.unwrap_or_else(|| Err(Refusal::not_found("nothing in this scene answers that command")))
    }

    fn grab(&mut self, hand: HandId, at: Vec2, seen: Option<BodyId>) -> Result<(), Refusal> {
        self.release(hand, None);
        let core = &mut self.core;
        core.move_hand(hand, at)?;
        if !core.grab_body(hand, at, seen)?
            && self.effects.iter_mut().any(|effect| effect.grab(core.view_mut(), hand, at))
        {
            core.grab_other(hand);
        }
        Ok(())
    }

    fn release(&mut self, hand: HandId, velocity: Option<Vec2>) {
        self.for_each_effect(|effect, view| effect.release(view, hand));
        self.core.release(hand, velocity);
    }

    fn tap(&mut self, actor: Actor, at: Vec2, seen: Option<BodyId>) -> Result<Outcome, Refusal> {
        let (core, effects) = (&mut self.core, &mut self.effects);
        if effects.iter_mut().any(|effect| effect.tap(core.view_mut(), actor, at)) || core.kick(at, seen) {
            return Ok(Outcome::PLAY);
        }
        let answer = effects.iter_mut().find_map(|effect| effect.tap_on_nothing(core.view_mut(), actor, at));
        answer.unwrap_or(Ok(Outcome::PLAY))
    }

    fn cut(&mut self, actor: Actor, from: Vec2, to: Vec2) -> Result<Outcome, Refusal> {
        let mut effect_was_cut = false;
        self.for_each_effect(|effect, view| effect_was_cut |= effect.cut(view, from, to));
        let joint_was_cut = self.core.cut(actor, from, to);
        if effect_was_cut { Ok(Outcome::EDIT) } else { joint_was_cut.map(|edit| Outcome { id: None, edit }) }
    }
}
