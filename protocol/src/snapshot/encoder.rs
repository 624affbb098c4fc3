//! Turns a room's frames into snapshots, once for all its viewers.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use bytes::Bytes;
use glam::Vec2;

use super::bits::BitWriter;
use super::changes::{Changes, Journal, ascending};
use super::grids::{self, Grids};
use super::model::{Model, Styled};
use super::precision::ANGLE_BITS;
use super::{Keyframe, Precision, Snapshot, angle, position};
use crate::frame::Frame;
use crate::look::Look;
use crate::prop::Prop;
use crate::{BodyId, PropId};

/// Encodes one room. Every method returns a whole WebSocket message, to be shared by all who need it.
///
/// A client that has the previous snapshot gets the [`delta`](Self::delta). In its place, a newcomer gets the
/// [`keyframe`](Self::keyframe), and a client that skipped some gets [`catch_up`](Self::catch_up).
#[derive(Default)]
pub struct Encoder {
    /// `None` until the first frame.
    size: Option<Vec2>,
    tick: u64,
    world_tick: u64,
    model: Model,
    props: BTreeMap<PropId, Arc<Prop>>,
    grids: Grids,
    journal: Journal,
    full_keyframe: Option<Bytes>,
}

impl Encoder {
    /// An encoder that has seen no frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves on to `frame`, which may differ from the last in any way, and returns the snapshot that leads there.
    /// The first, and one that changes the world's size, is a keyframe.
    ///
    /// # Panics
    /// If the frame's columns differ in length.
    pub fn delta(&mut self, frame: &Frame) -> Bytes {
        let count = frame.ids.len();
        assert!([frame.looks.len(), frame.positions.len(), frame.angles.len()] == [count; 3], "uneven columns");
        let restarts = self.size != Some(frame.size);
        if restarts {
            let position_bits = Precision::new(frame.size).position_bits();
            let model = Model { position_bits, sequence: self.model.sequence, ..Model::default() };
            *self = Self { size: Some(frame.size), model, journal: Journal::starting_at(frame.tick), ..Self::new() };
        }
        let in_step = self.is_in_step_with(frame);
        (self.tick, self.world_tick) = (frame.tick, frame.world_tick);
        self.full_keyframe = None;
        self.model.sequence = self.model.sequence.wrapping_add(1);

        let changes = Changes::between(&self.model.ids, &self.model.looks, &self.props, frame);
        let (gone, styled) = self.split(&changes.bodies, &frame.ids, &frame.looks);
        let added = self.model.change_roster(&gone, &styled);
        // Equal already; sharing them makes the next comparison one of pointers.
        (self.model.ids, self.model.looks) = (frame.ids.clone(), frame.looks.clone());
        if !self.props.iter().map(prop_identity).eq(frame.props.iter().map(prop_identity)) {
            self.props = frame.props.clone();
        }
        let old_grids = std::mem::replace(&mut self.grids, frame.grids.clone());
        let point_jumps = self.model.change_point_sets(frame.points.iter().map(|(id, points)| (*id, points.len())));

        if restarts {
            self.write_corrections(&mut BitWriter::default(), frame, &added, &point_jumps);
            return self.keyframe();
        }
        let (mut out, snapshot) = self.begin(&gone, &styled, &changes.props);
        self.write_corrections(&mut out, frame, &added, &point_jumps);
        self.journal.record(frame.tick, changes);
        let world_tick = (!in_step).then_some(frame.world_tick);
        let grids = grids::write(&old_grids, &self.grids);
        self.finish(out, Snapshot { world_tick, grids, applied: frame.applied.clone(), ..snapshot })
    }

    /// Whether the last snapshot shows all that `frame` does, to the stream's precision, so that only time has passed.
    pub fn has_shown(&self, frame: &Frame) -> bool {
        let (model, scale) = (&self.model, position::scale(self.model.position_bits));
        let are_points_shown = |(tracks, points): (&Vec<_>, &Vec<_>)| position::are_at(tracks, points, scale);
        self.size == Some(frame.size)
            && self.is_in_step_with(frame)
            && frame.applied.is_empty()
            && frame.jumped.is_empty()
            && position::are_at(&model.positions, &frame.positions, scale)
            && angle::are_at(&model.angles, &frame.angles)
            && self.grids == frame.grids
            && model.point_sets.keys().eq(frame.points.keys())
            && model.point_sets.values().zip(frame.points.values()).all(are_points_shown)
            && Changes::between(&model.ids, &model.looks, &self.props, frame).is_empty()
    }

    /// Whether the world's tick has advanced as far as the room's.
    fn is_in_step_with(&self, frame: &Frame) -> bool {
        frame.world_tick.wrapping_sub(self.world_tick) == frame.tick.wrapping_sub(self.tick)
    }

    /// All that a newcomer needs of the latest frame. It is built on the first call after each frame.
    pub fn keyframe(&mut self) -> Bytes {
        if self.full_keyframe.is_none() {
            let everything = Changes { bodies: self.model.ids.to_vec(), props: self.props.keys().copied().collect() };
            self.full_keyframe = Some(self.build_keyframe(&everything, false));
        }
        self.full_keyframe.clone().unwrap_or_default()
    }

    /// A keyframe for a client whose last snapshot from this encoder had `last_tick`. If that was recent, it leaves
    /// out the looks and props that have not changed, which are most of a keyframe's bytes.
    pub fn catch_up(&mut self, last_tick: u64) -> Bytes {
        if last_tick > self.horizon() { self.partial_keyframe(self) } else { self.keyframe() }
    }

    /// The tick after which this encoder remembers every change of looks and props.
    pub fn horizon(&self) -> u64 {
        self.journal.forgotten_tick
    }

    /// A keyframe for any client whose last snapshot came after the horizon of `witness`. That snapshot may be another
    /// encoder's, as when a client changes to a slower stream, provided that `witness` was given every frame.
    pub fn partial_keyframe(&self, witness: &Self) -> Bytes {
        self.build_keyframe(&witness.journal.all(), true)
    }

    fn build_keyframe(&self, changes: &Changes, partial: bool) -> Bytes {
        let (gone, styled) = self.split(&changes.bodies, &self.model.ids, &self.model.looks);
        let (mut out, snapshot) = self.begin(&gone, &styled, &changes.props);
        position::write_state(&mut out, &self.model.positions);
        angle::write_state(&mut out, &self.model.angles);
        self.model.point_sets.values().for_each(|tracks| position::write_state(&mut out, tracks));
        let keyframe = Some(Keyframe { size: self.size.unwrap_or_default(), partial });
        let grids = grids::write(&Grids::new(), &self.grids);
        self.finish(out, Snapshot { keyframe, grids, world_tick: Some(self.world_tick), ..snapshot })
    }

    /// Sorts changed bodies into those that the roster lacks and those that it has.
    fn split(&self, changed: &[BodyId], ids: &[BodyId], looks: &[Arc<Look>]) -> (Vec<BodyId>, Vec<Styled>) {
        let precision = Precision::new(self.size.unwrap_or_default());
        let (mut gone, mut styled) = (Vec::new(), Vec::new());
        for &id in changed {
            match ids.binary_search(&id).map(|index| &looks[index]) {
                Ok(look) => {
                    styled.push(Styled { id, look: look.clone(), angle_bits: precision.angle_bits(look.reach()) })
                }
                Err(_) => gone.push(id),
            }
        }
        (gone, styled)
    }

    /// Writes all that comes before the motion.
    fn begin(&self, gone: &[BodyId], styled: &[Styled], props: &[PropId]) -> (BitWriter, Snapshot) {
        let mut out = BitWriter::default();
        out.bits(self.model.sequence.into(), 8);
        out.bits(self.model.position_bits, 5);

        let (looks, choices) = palette(styled);
        out.ids(gone.iter().map(|id| id.0));
        out.ids(styled.iter().map(|body| body.id.0));
        out.column(&choices);
        out.column(&styled.iter().map(|body| body.angle_bits - ANGLE_BITS.start()).collect::<Vec<_>>());

        out.ids(self.model.point_sets.keys().map(|id| id.0));
        out.column(&self.model.point_sets.values().map(|tracks| tracks.len() as u32).collect::<Vec<_>>());

        let props = props.iter().map(|id| (*id, self.props.get(id).cloned())).collect();
        (out, Snapshot { tick: self.tick, looks, props, ..Snapshot::default() })
    }

    fn write_corrections(&mut self, out: &mut BitWriter, frame: &Frame, added: &[BodyId], point_jumps: &[Vec<bool>]) {
        let mut jumped = ascending(frame.jumped.iter());
        jumped.retain(|id| frame.ids.binary_search(id).is_ok());
        out.ids(jumped.iter().map(|id| id.0));

        let model = &mut self.model;
        let (scale, jumps) = (position::scale(model.position_bits), model.flags(jumped.iter().chain(added)));
        position::write_corrections(out, &mut model.positions, &frame.positions, scale, &jumps);
        angle::write_corrections(out, &mut model.angles, &frame.angles);
        for ((tracks, points), jumps) in model.point_sets.values_mut().zip(frame.points.values()).zip(point_jumps) {
            position::write_corrections(out, tracks, points, scale, jumps);
        }
    }

    fn finish(&self, mut out: BitWriter, snapshot: Snapshot) -> Bytes {
        out.bits(self.model.checksum(), 32);
        let message = Message::Snapshot(Snapshot { bits: out.finish().into(), ..snapshot });
        crate::msgpack::encode(&message).into()
    }
}

fn prop_identity((id, prop): (&PropId, &Arc<Prop>)) -> (PropId, *const Prop) {
    (*id, Arc::as_ptr(prop))
}

/// The one kind of server message that the encoder writes. The full enum is built on this module.
#[derive(serde::Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message {
    Snapshot(Snapshot),
}

/// The distinct looks, and each body's choice among them: 0 for the next that is not yet used, otherwise one more
/// than its index.
fn palette(styled: &[Styled]) -> (Vec<Arc<Look>>, Vec<u32>) {
    let mut looks = Vec::new();
    // Looks hold floats, so they have no hash of their own; their bytes do.
    let mut known: HashMap<Vec<u8>, u32> = HashMap::new();
    let mut bytes = Vec::new();
    let choices = styled.iter().map(|body| {
        bytes.clear();
        rmp_serde::encode::write_named(&mut bytes, &body.look).expect("a look is plain data");
        known.get(&bytes).copied().unwrap_or_else(|| {
            looks.push(body.look.clone());
            known.insert(bytes.clone(), looks.len() as u32);
            0
        })
    });
    let choices = choices.collect();
    (looks, choices)
}
