//! What a room shows at one tick: what goes into the snapshot encoder, and comes out of the decoder.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

use crate::look::Look;
use crate::prop::{Prop, PropData};
use crate::{BodyId, PlayerId, PropId};

/// Everything that a viewer draws at one tick.
///
/// Bodies are four columns of equal length. What changes rarely is behind an [`Arc`]: a frame that shares it with the
/// one before costs the encoder one comparison of pointers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// The room's tick, which never goes back.
    pub tick: u64,
    /// The world's own tick, in which props state their times. It stands still in a pause and goes back on a rewind.
    pub world_tick: u64,
    /// The world's width and height, in metres.
    pub size: Vec2,
    /// The bodies, in ascending order.
    pub ids: Arc<Vec<BodyId>>,
    /// How each body is drawn.
    pub looks: Arc<Vec<Arc<Look>>>,
    /// Where each body is, in metres.
    pub positions: Vec<Vec2>,
    /// How far each body is turned, in radians.
    pub angles: Vec<f32>,
    /// Bodies that wrapped or respawned since the last frame, and so must not be interpolated.
    pub jumped: Vec<BodyId>,
    /// Everything seen that is not a body.
    pub props: BTreeMap<PropId, Arc<Prop>>,
    /// The [data](Self::data) of those props that have any, packed into the point sets that the codec carries.
    pub points: BTreeMap<PropId, Vec<Vec2>>,
    /// The grid of each prop that has one: a list of bytes, of which few change from one frame to the next.
    pub grids: BTreeMap<PropId, Arc<[u8]>>,
    /// The `seq` of each player's latest command, if it was applied since the last frame.
    pub applied: Vec<(PlayerId, u64)>,
}

/// One body of a [`Frame`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeenBody<'a> {
    /// Which body this is.
    pub id: BodyId,
    /// How it is drawn.
    pub look: &'a Look,
    /// Where it is, in metres.
    pub position: Vec2,
    /// How far it is turned, in radians.
    pub angle: f32,
}

impl Frame {
    /// Every body, in ascending order of id.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = SeenBody<'_>> {
        (0..self.ids.len()).map(|index| self.body_at(index))
    }

    /// The body with this id, if the frame has it.
    pub fn body(&self, id: BodyId) -> Option<SeenBody<'_>> {
        self.ids.binary_search(&id).ok().map(|index| self.body_at(index))
    }

    /// The part of a prop that changes on every tick, if it has one.
    pub fn data(&self, id: PropId) -> Option<PropData> {
        PropData::unpack(self.props.get(&id)?, self.points.get(&id)?)
    }

    fn body_at(&self, index: usize) -> SeenBody<'_> {
        SeenBody {
            id: self.ids[index],
            look: &self.looks[index],
            position: self.positions[index],
            angle: self.angles[index],
        }
    }
}
