//! The list of a room's bodies.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use ballroom_physics::BodyHandle;
use ballroom_protocol::{
    BodyId, Color, PlayerId, PropId,
    look::Look,
    scene::{Body, Shape},
};

use crate::{budget::Usage, core::boundaries::RegionIndex, shapes};

/// What the room knows of a body besides its motion, which the engine has.
#[derive(Clone)]
pub(crate) struct BodyRecord {
    pub(crate) id: BodyId,
    pub(crate) handle: BodyHandle,
    /// The body as it was added, so its position is where it started.
    pub(crate) body: Arc<Body>,
    pub(crate) region: RegionIndex,
    pub(crate) usage: Usage,
    /// How far its shape reaches from its position.
    pub(crate) reach: f32,
    /// Square metres.
    pub(crate) area: f32,
    /// Who added it; nobody, if the scene did.
    pub(crate) owner: Option<PlayerId>,
    pub(crate) avatar_of: Option<PlayerId>,
    pub(crate) label: Option<PropId>,
}

impl BodyRecord {
    /// Whether forces move it.
    pub(crate) fn is_free(&self) -> bool {
        !self.body.fixed && self.body.movers.is_empty()
    }

    /// Whether it is part of the scene, unlike an avatar, which comes and goes with its player.
    pub(crate) fn is_saved(&self) -> bool {
        self.avatar_of.is_none()
    }

    /// Whose avatar or bone it is. A bot's and an extra's are nobody's.
    pub(crate) fn player(&self) -> Option<PlayerId> {
        self.avatar_of.filter(|&player| player != PlayerId::default())
    }

    /// The area that it would have with a checked shape.
    pub(crate) fn area_as(&self, shape: &Shape) -> f32 {
        if *shape == self.body.shape { self.area } else { shapes::solid(shape).map_or(self.area, |solid| solid.area()) }
    }

    fn look(&self) -> Look {
        let Body { ref shape, color, fixed, sensor, glow, trail, grab, layer, pull, .. } = *self.body;
        let untouchable = !(fixed || grab && self.is_free());
        let ignores = super::ignored_layers(&self.body);
        Look { fixed, untouchable, sensor, glow, trail, layer, ignores, pull, ..Look::new(shape.clone(), color) }
    }
}

/// Sums over some bodies.
#[derive(Clone, Copy, Default)]
pub(crate) struct BodyTotals {
    pub(crate) bodies: usize,
    pub(crate) attractors: usize,
    pub(crate) vertices: usize,
    pub(crate) usage: Usage,
    pub(crate) area: f64,
}

impl BodyTotals {
    fn add(&mut self, record: &BodyRecord) {
        self.bodies += 1;
        self.attractors += usize::from(record.body.attracts);
        self.vertices += shapes::vertex_count(&record.body.shape);
        self.usage += record.usage;
        self.area += f64::from(record.area);
    }

    fn subtract(&mut self, record: &BodyRecord) {
        self.bodies -= 1;
        self.attractors -= usize::from(record.body.attracts);
        self.vertices -= shapes::vertex_count(&record.body.shape);
        self.usage -= record.usage;
        self.area -= f64::from(record.area);
    }
}

/// Three parallel columns in the order of ids. Frames and copies of the world share each one until it changes, so
/// neither costs anything for a body that merely moved.
#[derive(Clone, Default)]
pub(crate) struct Bodies {
    ids: Arc<Vec<BodyId>>,
    looks: Arc<Vec<Arc<Look>>>,
    records: Arc<Vec<BodyRecord>>,
    names: Arc<HashMap<String, BodyId>>,
    owned: BTreeMap<PlayerId, BodyTotals>,
    totals: BodyTotals,
    pub(crate) next_id: BodyId,
}

impl Bodies {
    pub(crate) fn starting_at(first: BodyId) -> Self {
        Self { next_id: first, ..Self::default() }
    }

    pub(crate) fn ids(&self) -> &Arc<Vec<BodyId>> {
        &self.ids
    }

    pub(crate) fn looks(&self) -> &Arc<Vec<Arc<Look>>> {
        &self.looks
    }

    pub(crate) fn records(&self) -> &[BodyRecord] {
        &self.records
    }

    pub(crate) fn saved(&self) -> impl Iterator<Item = &BodyRecord> {
        self.records.iter().filter(|record| record.is_saved())
    }

    pub(crate) fn get(&self, id: BodyId) -> Option<&BodyRecord> {
        self.place(id).map(|place| &self.records[place])
    }

    pub(crate) fn named(&self, name: &str) -> Option<BodyId> {
        self.names.get(name).copied()
    }

    pub(crate) fn owned_by(&self, player: PlayerId) -> BodyTotals {
        self.owned.get(&player).copied().unwrap_or_default()
    }

    pub(crate) fn totals(&self) -> BodyTotals {
        self.totals
    }

    /// Ids rise by at least one a place, so the search is only as wide as the gaps that removals have left.
    pub(crate) fn place(&self, id: BodyId) -> Option<usize> {
        let (after_first, before_last) =
            (id.0.checked_sub(self.ids.first()?.0)?, self.ids.last()?.0.checked_sub(id.0)?);
        let last = self.ids.len() - 1;
        let (least, most) = (last.saturating_sub(before_last as usize), last.min(after_first as usize));
        Some(least + self.ids[least..=most].binary_search(&id).ok()?)
    }

    /// Adds the record whose id is `next_id`.
    pub(super) fn push(&mut self, record: BodyRecord) {
        self.next_id = BodyId(record.id.0 + 1);
        self.count(&record, BodyTotals::add);
        if let Some(name) = &record.body.name {
            Arc::make_mut(&mut self.names).insert(name.clone(), record.id);
        }
        Arc::make_mut(&mut self.ids).push(record.id);
        Arc::make_mut(&mut self.looks).push(Arc::new(record.look()));
        Arc::make_mut(&mut self.records).push(record);
    }

    /// Takes out the records at these sorted places, in one pass however many they are.
    pub(super) fn extract(&mut self, places: &[usize]) -> Vec<BodyRecord> {
        take_places(&mut self.ids, places);
        take_places(&mut self.looks, places);
        let gone = take_places(&mut self.records, places);
        for record in &gone {
            self.count(record, BodyTotals::subtract);
            if let Some(name) = &record.body.name {
                Arc::make_mut(&mut self.names).remove(name);
            }
        }
        gone
    }

    /// Gives a body a new description.
    pub(super) fn describe(&mut self, id: BodyId, body: Body, usage: Usage, area: f32) {
        let Some(place) = self.place(id) else { return };
        let new =
            BodyRecord { reach: body.shape.reach(), body: Arc::new(body), usage, area, ..self.records[place].clone() };
        self.count(&new, BodyTotals::add);
        if new.body.name != self.records[place].body.name {
            let names = Arc::make_mut(&mut self.names);
            self.records[place].body.name.iter().for_each(|old| _ = names.remove(old));
            names.extend(new.body.name.clone().map(|name| (name, id)));
        }
        Arc::make_mut(&mut self.looks)[place] = Arc::new(new.look());
        let old = std::mem::replace(&mut Arc::make_mut(&mut self.records)[place], new);
        self.count(&old, BodyTotals::subtract);
    }

    /// Adds a record to the room's totals and its owner's, or subtracts it.
    fn count(&mut self, record: &BodyRecord, change: fn(&mut BodyTotals, &BodyRecord)) {
        change(&mut self.totals, record);
        if let Some(owner) = record.owner {
            let totals = self.owned.entry(owner).or_default();
            change(totals, record);
            if totals.bodies == 0 {
                self.owned.remove(&owner);
            }
        }
    }

    pub(super) fn get_mut(&mut self, id: BodyId) -> Option<&mut BodyRecord> {
        self.place(id).map(|place| &mut Arc::make_mut(&mut self.records)[place])
    }

    pub(crate) fn mark_avatar(&mut self, id: BodyId, player: PlayerId) {
        if let Some(record) = self.get_mut(id) {
            record.avatar_of = Some(player);
        }
    }

    pub(crate) fn recolor(&mut self, id: BodyId, color: Color) {
        if let Some(record) = self.get_mut(id) {
            Arc::make_mut(&mut record.body).color = Some(color);
        }
        self.restyle(id, |look| look.color = Some(color));
    }

    /// Changes how a body is drawn. A change that changes nothing costs viewers nothing.
    pub(crate) fn restyle(&mut self, id: BodyId, change: impl FnOnce(&mut Look)) {
        let Some(place) = self.place(id) else { return };
        let mut look = Look::clone(&self.looks[place]);
        change(&mut look);
        if look != *self.looks[place] {
            Arc::make_mut(&mut self.looks)[place] = Arc::new(look);
        }
    }

    /// Makes a body shine at least this brightly; 0 leaves it its own glow.
    pub(crate) fn light(&mut self, id: BodyId, glow: f32) {
        let own = self.get(id).map_or(0.0, |record| record.body.glow);
        self.restyle(id, |look| look.glow = glow.max(own));
    }
}

fn take_places<T: Clone>(column: &mut Arc<Vec<T>>, places: &[usize]) -> Vec<T> {
    let (Some(&first), Some(&last)) = (places.first(), places.last()) else { return Vec::new() };
    let mut wanted = places.iter().peekable();
    let mut goes = (first..).map(|place| wanted.next_if_eq(&&place).is_some());
    Arc::make_mut(column).extract_if(first..=last, |_| goes.next() == Some(true)).collect()
}
