//! Finds which bodies and props differ between two frames, and remembers that for a few seconds.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::frame::Frame;
use crate::look::Look;
use crate::prop::Prop;
use crate::{BodyId, PropId};

/// How many snapshots a client may skip and still be spared the looks and props that it has: 4 to 8 seconds.
const REMEMBERED_SNAPSHOTS: usize = 256;

/// The bodies and props that came, went or changed their looks, in ascending order.
#[derive(Default)]
pub struct Changes {
    pub bodies: Vec<BodyId>,
    pub props: Vec<PropId>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.bodies.is_empty() && self.props.is_empty()
    }

    pub fn between(
        ids: &Arc<Vec<BodyId>>,
        looks: &Arc<Vec<Arc<Look>>>,
        props: &BTreeMap<PropId, Arc<Prop>>,
        after: &Frame,
    ) -> Self {
        let same_roster = Arc::ptr_eq(ids, &after.ids) && Arc::ptr_eq(looks, &after.looks);
        let bodies = if same_roster {
            Vec::new()
        } else {
            differing(ids.iter().zip(looks.iter()), after.ids.iter().zip(after.looks.iter()))
        };
        Self { bodies, props: differing(props.iter(), after.props.iter()) }
    }
}

/// The keys that only one of two ascending lists has, or that have different values.
fn differing<'a, Id: Copy + Ord + 'a, Value: PartialEq + 'a>(
    before: impl Iterator<Item = (&'a Id, &'a Arc<Value>)>,
    after: impl Iterator<Item = (&'a Id, &'a Arc<Value>)>,
) -> Vec<Id> {
    let mut before = before.peekable();
    let mut ids = Vec::new();
    for (id, value) in after {
        while let Some((gone, _)) = before.next_if(|(old, _)| *old < id) {
            ids.push(*gone);
        }
        let old = before.next_if(|(old, _)| *old == id);
        if !old.is_some_and(|(_, old)| Arc::ptr_eq(old, value) || old == value) {
            ids.push(*id);
        }
    }
    ids.extend(before.map(|(gone, _)| *gone));
    ids
}

/// The changes of the latest snapshots.
#[derive(Default)]
pub struct Journal {
    entries: VecDeque<(u64, Changes)>,
    /// The tick of the latest snapshot whose changes are not among the entries.
    pub forgotten_tick: u64,
}

impl Journal {
    pub fn starting_at(tick: u64) -> Self {
        Self { forgotten_tick: tick, ..Self::default() }
    }

    pub fn record(&mut self, tick: u64, changes: Changes) {
        self.entries.push_back((tick, changes));
        if self.entries.len() > REMEMBERED_SNAPSHOTS {
            self.forgotten_tick = self.entries.pop_front().map_or(tick, |(tick, _)| tick);
        }
    }

    pub fn all(&self) -> Changes {
        let entries = || self.entries.iter().map(|(_, changes)| changes);
        Changes {
            bodies: ascending(entries().flat_map(|changes| &changes.bodies)),
            props: ascending(entries().flat_map(|changes| &changes.props)),
        }
    }
}

/// The distinct ids, in order.
pub fn ascending<'a, Id: Copy + Ord + 'a>(ids: impl Iterator<Item = &'a Id>) -> Vec<Id> {
    let mut ids: Vec<Id> = ids.copied().collect();
    ids.sort();
    ids.dedup();
    ids
}
