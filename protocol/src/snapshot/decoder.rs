//! Turns snapshots back into frames. `web-client/src/snapshot` does the same in TypeScript.

use glam::Vec2;

use super::bits::BitReader;
use super::model::{Model, Styled};
use super::position::PositionTrack;
use super::precision::ANGLE_BITS;
use super::{MAX_TRACKS, OwnHand, Snapshot, SnapshotError, angle, grids, position};
use crate::frame::Frame;
use crate::prop::Prop;
use crate::{BodyId, PropId};

/// Follows one connection's compact stream. No bytes can make it panic.
#[derive(Default)]
pub struct Decoder {
    /// `None` until a full keyframe, and after an error.
    model: Option<Model>,
    frame: Frame,
    /// The props of the frame that came from the last snapshot's `hands`.
    own_hands: Vec<PropId>,
}

impl Decoder {
    /// A decoder that waits for its first keyframe.
    pub fn new() -> Self {
        Self::default()
    }

    /// The last frame that was decoded; an empty one before the first.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Applies the next snapshot, and checks the result against the server's checksum.
    pub fn decode(&mut self, snapshot: &Snapshot) -> Result<&Frame, SnapshotError> {
        let starts_afresh = snapshot.keyframe.is_some_and(|keyframe| !keyframe.partial);
        let before = self.model.take();
        let mut model = if starts_afresh { Model::default() } else { before.ok_or(SnapshotError::Gap)? };
        let jumped = read(&mut model, snapshot)?;

        let frame = &mut self.frame;
        if snapshot.keyframe.is_some() {
            frame.grids.clear();
        }
        grids::read(&mut frame.grids, &snapshot.grids)?;
        let elapsed = snapshot.tick.wrapping_sub(frame.tick);
        frame.world_tick = snapshot.world_tick.unwrap_or(frame.world_tick.wrapping_add(elapsed));
        frame.tick = snapshot.tick;
        frame.size = snapshot.keyframe.map_or(frame.size, |keyframe| keyframe.size);
        (frame.ids, frame.looks) = (model.ids.clone(), model.looks.clone());
        let metres = position::scale(model.position_bits).recip();
        let positions =
            |tracks: &[PositionTrack]| tracks.iter().map(|t| t.position.as_vec2() * metres).collect::<Vec<Vec2>>();
        frame.positions = positions(&model.positions);
        frame.angles = model.angles.iter().map(|turn| turn.radians()).collect();
        frame.points = model.point_sets.iter().map(|(id, tracks)| (*id, positions(tracks))).collect();
        frame.jumped = jumped;
        frame.applied.clone_from(&snapshot.applied);
        if starts_afresh {
            frame.props.clear();
        }
        self.own_hands.drain(..).for_each(|id| drop(frame.props.remove(&id)));
        for (id, prop) in &snapshot.props {
            match prop {
                Some(prop) => frame.props.insert(*id, prop.clone()),
                None => frame.props.remove(id),
            };
        }
        for OwnHand(id, hand, position) in &snapshot.hands {
            frame.props.insert(*id, Prop::Hand(hand.clone()).into());
            frame.points.insert(*id, vec![(*position).into()]);
            self.own_hands.push(*id);
        }
        self.model = Some(model);
        Ok(frame)
    }
}

/// Applies a snapshot's bits to the model, and returns the bodies that jumped.
fn read(model: &mut Model, snapshot: &Snapshot) -> Result<Vec<BodyId>, SnapshotError> {
    let input = &mut BitReader::new(&snapshot.bits);
    let sequence = input.bits(8)? as u8;
    if snapshot.keyframe.is_none() && sequence != model.sequence.wrapping_add(1) {
        return Err(SnapshotError::Gap);
    }
    (model.sequence, model.position_bits) = (sequence, input.bits(5)?);

    let gone = input.ids(MAX_TRACKS, BodyId)?;
    let added = model.change_roster(&gone, &read_styled(input, snapshot)?);
    let sets = input.ids(MAX_TRACKS, PropId)?;
    let lengths = input.full_column(sets.len())?.into_iter().map(|length| length as usize);
    if model.ids.len() > MAX_TRACKS || lengths.clone().fold(0, usize::saturating_add) > MAX_TRACKS {
        return Err(SnapshotError::Malformed);
    }
    let point_jumps = model.change_point_sets(sets.into_iter().zip(lengths));

    let mut jumped = Vec::new();
    if snapshot.keyframe.is_some() {
        position::read_state(input, &mut model.positions)?;
        angle::read_state(input, &mut model.angles)?;
        model.point_sets.values_mut().try_for_each(|tracks| position::read_state(input, tracks))?;
    } else {
        jumped = input.ids(model.ids.len(), BodyId)?;
        let jumps = model.flags(jumped.iter().chain(&added));
        position::read_corrections(input, &mut model.positions, &jumps)?;
        angle::read_corrections(input, &mut model.angles)?;
        for (tracks, jumps) in model.point_sets.values_mut().zip(&point_jumps) {
            position::read_corrections(input, tracks, jumps)?;
        }
    }
    if input.bits(32)? == model.checksum() { Ok(jumped) } else { Err(SnapshotError::Checksum) }
}

fn read_styled(input: &mut BitReader, snapshot: &Snapshot) -> Result<Vec<Styled>, SnapshotError> {
    let ids = input.ids(MAX_TRACKS, BodyId)?;
    let (choices, finer_bits) = (input.full_column(ids.len())?, input.full_column(ids.len())?);
    let mut unused = snapshot.looks.iter();
    let styled = ids.into_iter().zip(choices).zip(finer_bits).map(|((id, choice), finer_bits)| {
        let look = if choice == 0 { unused.next() } else { snapshot.looks.get(choice as usize - 1) };
        let angle_bits = ANGLE_BITS.clone().nth(finer_bits as usize);
        Some(Styled { id, look: look?.clone(), angle_bits: angle_bits? })
    });
    styled.collect::<Option<_>>().ok_or(SnapshotError::Malformed)
}
