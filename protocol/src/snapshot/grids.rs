//! Grids: long lists of bytes of which few change at a time, such as the cells of a water surface.
//!
//! A grid that has changed is a flag and a signed column. With the flag set, the column holds each byte less the one
//! before it. Otherwise it holds each byte less what it was in the last snapshot.

use std::{collections::BTreeMap, sync::Arc};

use bytes::Bytes;

use super::{
    MAX_TRACKS, SnapshotError,
    bits::{BitReader, BitWriter, unzigzag},
};
use crate::PropId;

pub type Grids = BTreeMap<PropId, Arc<[u8]>>;

/// Returns what leads from one set of grids to another. One that is gone is written as empty.
pub fn write(before: &Grids, after: &Grids) -> Vec<(PropId, Bytes)> {
    let gone = before.keys().filter(|id| !after.contains_key(id)).map(|&id| (id, write_one(&[], None)));
    let changed = after.iter().filter_map(|(&id, grid)| {
        let old = before.get(&id).filter(|old| old.len() == grid.len());
        old.is_none_or(|old| !Arc::ptr_eq(old, grid) && old != grid).then(|| (id, write_one(grid, old)))
    });
    gone.chain(changed).collect()
}

fn write_one(grid: &[u8], old: Option<&Arc<[u8]>>) -> Bytes {
    let (mut out, less) = (BitWriter::default(), |(&new, &old): (&u8, &u8)| i32::from(new) - i32::from(old));
    out.bits(old.is_none().into(), 1);
    match old {
        Some(old) => out.signed_column(grid.iter().zip(old.iter()).map(less)),
        None => out.signed_column(grid.iter().zip([&0].into_iter().chain(grid)).map(less)),
    }
    out.finish().into()
}

pub fn read(grids: &mut Grids, changes: &[(PropId, Bytes)]) -> Result<(), SnapshotError> {
    // A few bytes can claim a million cells, so all of a snapshot's share one limit, and so do all that are held.
    let mut left = MAX_TRACKS;
    for (id, bits) in changes {
        let (input, old) = (&mut BitReader::new(bits), grids.remove(id).unwrap_or_default());
        let is_whole = input.bits(1)? == 1;
        let steps = input.column(left)?.into_iter().map(|step| unzigzag(step) as u8);
        left -= steps.len();
        let grid: Arc<[u8]> = if is_whole {
            let mut byte = 0_u8;
            let next = |step| {
                byte = byte.wrapping_add(step);
                byte
            };
            steps.map(next).collect()
        } else if steps.len() == old.len() {
            steps.zip(old.iter()).map(|(step, old)| old.wrapping_add(step)).collect()
        } else {
            return Err(SnapshotError::Malformed);
        };
        grids.extend((!grid.is_empty()).then_some((*id, grid)));
    }
    let held: usize = grids.values().map(|grid| grid.len()).sum();
    if held > MAX_TRACKS { Err(SnapshotError::Malformed) } else { Ok(()) }
}
