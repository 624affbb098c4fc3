//! Taking back a person's edits, latest first, and making them again.

use std::collections::{BTreeMap, VecDeque};

use ballroom_protocol::PlayerId;

use super::edit::Edit;
use crate::{
    actor::{Actor, Outcome},
    budget::Growth,
    core::Core,
    error::Refusal,
};

/// Edits that one person can take back.
const UNDO_DEPTH: usize = 50;
/// Stacks that are remembered, of which a person has two. Past it, the one that was used longest ago is forgotten.
const UNDO_STACKS: usize = 512;
/// Memory for everyone's edits. Past it, whoever has the most loses their oldest.
const UNDO_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

type StackId = (PlayerId, Direction);

/// The edits that each person's `undo` and `redo` would make, oldest first, with the tick of each.
#[derive(Clone, Default)]
pub(crate) struct UndoStacks {
    stacks: BTreeMap<StackId, VecDeque<(u64, Edit)>>,
    bytes: usize,
}

impl UndoStacks {
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// What undoes this drag, if it is the last thing that the person did.
    pub(super) fn gesture(&self, person: PlayerId, gesture: Option<u32>) -> Option<&Edit> {
        let (_, last) = self.stacks.get(&(person, Direction::Undo))?.back()?;
        (gesture.is_some() && last.gesture == gesture).then_some(last)
    }

    pub(super) fn forget(&mut self, person: PlayerId) {
        [Direction::Undo, Direction::Redo].into_iter().for_each(|direction| self.clear((person, direction)));
    }

    fn push(&mut self, id: StackId, tick: u64, edit: Edit) {
        if self.stacks.get(&id).is_some_and(|stack| stack.len() == UNDO_DEPTH) {
            self.forget_oldest(id);
        }
        let bytes = edit.bytes();
        while self.bytes > 0 && self.bytes + bytes > UNDO_BYTES {
            let sizes =
                self.stacks.iter().map(|(&id, stack)| (stack.iter().map(|(_, edit)| edit.bytes()).sum::<usize>(), id));
            self.forget_oldest(sizes.max().expect("some stack holds those bytes").1);
        }
        self.bytes += bytes;
        self.stacks.entry(id).or_default().push_back((tick, edit));
        if self.stacks.len() > UNDO_STACKS {
            let stalest = self.stacks.iter().min_by_key(|(_, stack)| stack.back().map(|(tick, _)| *tick));
            self.clear(stalest.map_or(id, |(&id, _)| id));
        }
    }

    fn clear(&mut self, id: StackId) {
        self.stacks.remove(&id).into_iter().flatten().for_each(|(_, edit)| self.bytes -= edit.bytes());
    }

    fn pop(&mut self, id: StackId) {
        let newest = self.stacks.get_mut(&id).and_then(VecDeque::pop_back);
        self.bytes -= newest.map_or(0, |(_, edit)| edit.bytes());
    }

    fn forget_oldest(&mut self, id: StackId) {
        let oldest = self.stacks.get_mut(&id).and_then(VecDeque::pop_front);
        self.bytes -= oldest.map_or(0, |(_, edit)| edit.bytes());
    }
}

impl Core {
    /// Undoes, or redoes, the actor's last edit. Edits to things that have since gone are passed over.
    pub(crate) fn undo(&mut self, actor: Actor, direction: Direction) -> Result<Outcome, Refusal> {
        let (opposite, nothing) = match direction {
            Direction::Undo => (Direction::Redo, "you have nothing to undo"),
            Direction::Redo => (Direction::Undo, "you have nothing to redo"),
        };
        let stack = (actor.person, direction);
        let (passed_over, edit) = self.next_edit(stack).ok_or_else(|| Refusal::not_found(nothing))?;
        let (reverse, new_ids) = self.make_edit(self.prepare_edit(edit.clone())?);
        (0..=passed_over).for_each(|_| self.undo.pop(stack));
        if !new_ids.is_empty() {
            self.undo.stacks.values_mut().flatten().for_each(|(_, edit)| edit.rename(&new_ids));
        }
        self.undo.push((actor.person, opposite), self.tick, reverse);
        Ok(Outcome { id: new_ids.into_values().next(), edit: true })
    }

    /// What a person's next undo or redo would add.
    pub(crate) fn undo_growth(&self, person: PlayerId, direction: Direction) -> Growth {
        let Some((_, edit)) = self.next_edit((person, direction)) else { return Growth::default() };
        let changes = edit.changed_bodies.values();
        let rebuilt =
            changes.filter(|change| change.from.shape != change.to.shape || change.from.fixed != change.to.fixed);
        let resized = edit.changed_bodies.iter().filter(|(_, change)| change.from.shape != change.to.shape);
        let resized =
            resized.filter_map(|(&id, change)| self.bodies.get(id).map(|now| now.area_as(&change.to.shape) - now.area));
        Growth {
            weight: edit.added_bodies.len() + edit.added_joints.len() + rebuilt.count(),
            area: edit.added_bodies.values().map(|added| added.area).chain(resized).sum(),
        }
    }

    /// How many ties it would bring back, whoever's they are.
    pub(super) fn ties_in_undo(&self, person: PlayerId, direction: Direction) -> usize {
        let joints = self.next_edit((person, direction)).into_iter().flat_map(|(_, edit)| &edit.added_joints);
        joints.filter(|joint| joint.owner.is_some_and(|owner| self.is_tie(owner, joint.ends()))).count()
    }

    /// Whether this is more of the drag that the person last made.
    pub(crate) fn continues_gesture(&self, person: PlayerId, gesture: Option<u32>) -> bool {
        self.undo.gesture(person, gesture).is_some()
    }

    /// Notes how to undo what the actor has just done. They can then redo nothing.
    pub(super) fn remember(&mut self, actor: Actor, reverse: Edit) {
        if self.continues_gesture(actor.person, reverse.gesture) {
            self.undo.pop((actor.person, Direction::Undo));
        }
        self.undo.clear((actor.person, Direction::Redo));
        self.undo.push((actor.person, Direction::Undo), self.tick, reverse);
    }

    /// The newest edit of a stack that still has something to do, and how many come after it.
    fn next_edit(&self, stack: StackId) -> Option<(usize, &Edit)> {
        let edits = self.undo.stacks.get(&stack)?.iter().rev().map(|(_, edit)| edit);
        edits.enumerate().find(|(_, edit)| !self.is_obsolete(edit))
    }
}
