//! The players' pointers: where they are, and what they hold.

mod aim;
mod flick;
mod grip;

use std::collections::BTreeMap;

use ballroom_protocol::{
    BodyId, PlayerId, PropId,
    prop::{Attachment, HandProp, Prop, PropData},
};
use glam::Vec2;

use self::{flick::Flick, grip::Grip};
use super::Core;
use crate::{error::Refusal, math::ticks};

/// Pointers that one player may have at once.
const FINGERS: usize = 10;
/// Ticks that a hovering cursor stays after its last move.
const HOVER_LIFE: u64 = ticks(60.0);
/// Ticks that a finger stays after it is lifted.
const FINGER_LIFE: u64 = ticks(1.0);

/// One pointer of one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct HandId {
    pub(crate) player: PlayerId,
    pub(crate) pointer: u32,
}

#[derive(Clone)]
enum Holding {
    Body(Grip),
    /// A body that is shot when the hand opens.
    Aim(BodyId),
    /// A body that a key presses, and where the hand was when it took it.
    Press {
        body: BodyId,
        from: Vec2,
    },
    /// Something of an effect's, such as cloth.
    Other,
}

#[derive(Clone)]
struct Hand {
    at: Vec2,
    holding: Option<Holding>,
    flick: Flick,
    /// The tick on which it vanishes, unless it holds something.
    expires: u64,
    prop: PropId,
}

#[derive(Clone, Default)]
pub(crate) struct Hands(BTreeMap<HandId, Hand>);

impl Hands {
    /// Where every pointer is, whether or not it holds anything.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Vec2> {
        self.0.values().map(|hand| hand.at)
    }

    pub(crate) fn position(&self, id: HandId) -> Option<Vec2> {
        self.0.get(&id).map(|hand| hand.at)
    }

    pub(crate) fn nearest(&self, to: Vec2) -> Option<Vec2> {
        self.0.values().map(|hand| hand.at).min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to)))
    }

    pub(crate) fn of(&self, player: PlayerId) -> impl Iterator<Item = HandId> {
        self.0.range(HandId { player, pointer: 0 }..=HandId { player, pointer: u32::MAX }).map(|(&id, _)| id)
    }

    pub(crate) fn data(&self) -> impl Iterator<Item = (PropId, PropData)> {
        self.0.values().map(|hand| (hand.prop, PropData::Positions(vec![hand.at])))
    }

    pub(crate) fn hold(&self, body: BodyId) -> bool {
        self.0.values().any(|hand| hand.grip().is_some_and(|grip| grip.body == body))
    }
}

impl Hand {
    /// The body that it holds, aims or presses.
    fn body(&self) -> Option<BodyId> {
        match *self.holding.as_ref()? {
            Holding::Body(Grip { body, .. }) | Holding::Aim(body) | Holding::Press { body, .. } => Some(body),
            Holding::Other => None,
        }
    }

    fn grip(&self) -> Option<&Grip> {
        match &self.holding {
            Some(Holding::Body(grip)) => Some(grip),
            _ => None,
        }
    }
}

impl Core {
    /// Moves a pointer that hovers.
    pub(crate) fn hover(&mut self, id: HandId, at: Vec2) -> Result<(), Refusal> {
        self.move_hand(id, at)?;
        self.hands.0.get_mut(&id).expect("the hand was just moved").expires = self.tick + HOVER_LIFE;
        Ok(())
    }

    /// Moves a pointer, which appears if it is new.
    pub(crate) fn move_hand(&mut self, id: HandId, to: Vec2) -> Result<(), Refusal> {
        if !self.hands.0.contains_key(&id) {
            self.add_hand(id)?;
        }
        let hand = self.hands.0.get_mut(&id).expect("the hand was just added");
        // A pointer far outside the room would only cost the position stream its precision.
        let size = self.environment.size();
        let margin = Vec2::splat(size.max_element());
        hand.at = to.clamp(-margin, size + margin);
        hand.flick.record(self.tick, hand.at);
        hand.expires = hand.expires.max(self.tick + FINGER_LIFE);
        if let (true, Some(grip)) = (self.paused, hand.grip()) {
            grip.carry(hand.at, &mut self.engine, size);
        }
        Ok(())
    }

    fn add_hand(&mut self, id: HandId) -> Result<(), Refusal> {
        if self.hands.of(id.player).count() >= FINGERS {
            let idle = self.hands.of(id.player).find(|other| self.hands.0[other].holding.is_none());
            self.remove_hand(idle.ok_or_else(|| Refusal::quota(format!("you already hold {FINGERS} things"), None))?);
        }
        let hand =
            Hand { at: Vec2::ZERO, holding: None, flick: Flick::default(), expires: 0, prop: self.props.reserve() };
        self.hands.0.insert(id, hand);
        self.set_holding(id, None);
        Ok(())
    }

    pub(crate) fn remove_hand(&mut self, id: HandId) {
        self.set_holding(id, None);
        if let Some(hand) = self.hands.0.remove(&id) {
            self.props.remove(hand.prop);
        }
    }

    /// Closes a hand on the body at `at`, and returns whether there was one.
    pub(crate) fn grab_body(&mut self, id: HandId, at: Vec2, seen: Option<BodyId>) -> Result<bool, Refusal> {
        let holding = match self.pick(at, seen) {
            Some((body, point)) => Some(self.take_aim(body)?.unwrap_or_else(|| {
                self.note_touch(body, self.credit_of_player(id.player));
                Holding::Body(Grip::close(self, body, point))
            })),
            None => self.press_at(at),
        };
        let holds = holding.is_some();
        self.set_holding(id, holding);
        Ok(holds)
    }

    /// Marks a hand as holding something that an effect looks after.
    pub(crate) fn grab_other(&mut self, id: HandId) {
        self.set_holding(id, Some(Holding::Other));
    }

    /// Opens a hand, and throws its body at `velocity` or else at the speed of its flick.
    pub(crate) fn release(&mut self, id: HandId, velocity: Option<Vec2>) {
        let Some(hand) = self.hands.0.get_mut(&id) else { return };
        let velocity = velocity.or(std::mem::take(&mut hand.flick).velocity(self.tick));
        hand.expires = hand.expires.max(self.tick + FINGER_LIFE);
        let grip = hand.grip().cloned();
        if let (&Some(Holding::Aim(body)), at) = (&hand.holding, hand.at) {
            self.shoot(id, body, at);
        }
        self.set_holding(id, None);
        // A body that another hand still holds is not thrown.
        if let (Some(grip), Some(velocity)) = (grip, velocity)
            && !self.hands.hold(grip.body)
            && !self.paused
        {
            grip.throw(velocity, &mut self.engine);
        }
    }

    /// Opens every hand that holds one of these bodies.
    pub(crate) fn drop_bodies(&mut self, is_dropped: impl Fn(BodyId) -> bool) {
        let holds_one = |hand: &Hand| hand.body().is_some_and(&is_dropped);
        let hands: Vec<HandId> = self.hands.0.iter().filter(|(_, hand)| holds_one(hand)).map(|(&id, _)| id).collect();
        hands.into_iter().for_each(|id| self.set_holding(id, None));
    }

    fn set_holding(&mut self, id: HandId, holding: Option<Holding>) {
        let Some(hand) = self.hands.0.get_mut(&id) else { return };
        if let Some(Holding::Body(grip)) = std::mem::replace(&mut hand.holding, holding) {
            grip.open(&mut self.engine);
        }
        let holding = hand.holding.as_ref().map(|holding| match holding {
            Holding::Body(grip) => Attachment { body: Some(grip.body), at: grip.local_point.into() },
            &Holding::Aim(body) | &Holding::Press { body, .. } => Attachment { body: Some(body), at: [0.0; 2] },
            Holding::Other => Attachment { body: None, at: hand.at.into() },
        });
        self.props.set(hand.prop, Prop::Hand(HandProp { player: id.player, pointer: id.pointer, holding }));
    }

    /// Pulls each held body towards its hand, and forgets idle hands.
    pub(crate) fn step_hands(&mut self) {
        self.hands.0.retain(|_, hand| {
            if let Some(Holding::Body(grip)) = &mut hand.holding {
                grip.pull(hand.at, &mut self.engine);
            }
            let stays = hand.holding.is_some() || hand.expires > self.tick;
            if !stays {
                self.props.remove(hand.prop);
            }
            stays
        });
    }
}
