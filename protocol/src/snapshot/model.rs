//! The integer model of a room that the encoder and every decoder hold alike.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::angle::AngleTrack;
use super::position::PositionTrack;
use crate::look::Look;
use crate::{BodyId, PropId};

/// A body that is new, or that looks different.
pub struct Styled {
    pub id: BodyId,
    pub look: Arc<Look>,
    pub angle_bits: u32,
}

#[derive(Default)]
pub struct Model {
    /// Counts snapshots, so that a decoder can tell that it missed one.
    pub sequence: u8,
    /// A position step is this power of two to the metre.
    pub position_bits: u32,
    pub ids: Arc<Vec<BodyId>>,
    pub looks: Arc<Vec<Arc<Look>>>,
    pub positions: Vec<PositionTrack>,
    pub angles: Vec<AngleTrack>,
    pub point_sets: BTreeMap<PropId, Vec<PositionTrack>>,
}

impl Model {
    /// Drops, adds and restyles bodies. Both lists ascend. Returns the bodies that are new.
    pub fn change_roster(&mut self, gone: &[BodyId], styled: &[Styled]) -> Vec<BodyId> {
        let mut added = Vec::new();
        for body in styled {
            match self.ids.binary_search(&body.id) {
                Ok(index) => {
                    Arc::make_mut(&mut self.looks)[index] = body.look.clone();
                    if self.angles[index].bits != body.angle_bits {
                        self.angles[index] = AngleTrack::new(body.angle_bits);
                    }
                }
                Err(_) => added.push(body),
            }
        }
        if !gone.is_empty() || !added.is_empty() {
            // The new order, as places in the old columns with the added bodies after them.
            let old_count = self.ids.len();
            let ids = Arc::make_mut(&mut self.ids);
            ids.extend(added.iter().map(|body| body.id));
            let mut order: Vec<usize> = (0..old_count).filter(|&old| gone.binary_search(&ids[old]).is_err()).collect();
            order.extend(old_count..ids.len());
            order.sort_by_key(|&place| ids[place]);

            let looks = Arc::make_mut(&mut self.looks);
            looks.extend(added.iter().map(|body| body.look.clone()));
            self.positions.resize(ids.len(), PositionTrack::default());
            self.angles.extend(added.iter().map(|body| AngleTrack::new(body.angle_bits)));
            rearrange(ids, &order);
            rearrange(looks, &order);
            rearrange(&mut self.positions, &order);
            rearrange(&mut self.angles, &order);
        }
        added.iter().map(|body| body.id).collect()
    }

    /// For each body, whether it is among `ids`.
    pub fn flags<'a>(&self, ids: impl Iterator<Item = &'a BodyId>) -> Vec<bool> {
        let mut flags = vec![false; self.ids.len()];
        ids.filter_map(|id| self.ids.binary_search(id).ok()).for_each(|index| flags[index] = true);
        flags
    }

    /// Keeps just these point sets. One that is new or has changed its length starts afresh. Returns, for each, which
    /// of its points jump.
    pub fn change_point_sets(&mut self, lengths: impl Iterator<Item = (PropId, usize)>) -> Vec<Vec<bool>> {
        let mut before = std::mem::take(&mut self.point_sets);
        let jumps = lengths.map(|(id, length)| {
            let kept = before.remove(&id).filter(|tracks| tracks.len() == length);
            let jumps = vec![kept.is_none(); length];
            self.point_sets.insert(id, kept.unwrap_or_else(|| vec![PositionTrack::default(); length]));
            jumps
        });
        jumps.collect()
    }

    /// Covers every id, position and angle, and the size of a step.
    pub fn checksum(&self) -> u32 {
        let fold = |sum: u32, value: u32| (sum.rotate_left(5) ^ value).wrapping_mul(0x9e37_79b1);
        let place = |track: &PositionTrack| track.position.x as u32 ^ (track.position.y as u32).rotate_left(16);
        let mut sum = self.position_bits;
        for ((id, track), turn) in self.ids.iter().zip(&self.positions).zip(&self.angles) {
            sum = fold(fold(sum, id.0 ^ (turn.angle as u32).rotate_left(16)), place(track));
        }
        self.point_sets.values().flatten().map(place).fold(sum, fold)
    }
}

fn rearrange<T: Clone>(column: &mut Vec<T>, order: &[usize]) {
    *column = order.iter().map(|&place| column[place].clone()).collect();
}
