//! The list of a room's bodies.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use ballroom_physics::BodyHandle;
use ballroom_protocol::{BodyId, PlayerId, PropId, look::Look, scene::Body};

use crate::{boundaries::AreaId, shapes};

/// What the room knows of a body besides its motion, which the engine has.
#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) id: BodyId,
    pub(crate) handle: BodyHandle,
    /// The body as it was added, so its position is where it started.
    pub(crate) body: Arc<Body>,
    pub(crate) area: AreaId,
    /// Who added it; nobody, if the scene did.
    pub(crate) owner: Option<PlayerId>,
    pub(crate) avatar_of: Option<PlayerId>,
    pub(crate) label: Option<PropId>,
}

impl Record {
    /// Whether forces move it.
    pub(crate) fn is_free(&self) -> bool {
        !self.body.fixed && self.body.movers.is_empty()
    }

    /// Whether it is part of the scene, unlike an avatar, which comes and goes with its player.
    pub(crate) fn lasts(&self) -> bool {
        self.avatar_of.is_none()
    }

    /// Its name and its tag, once each.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        let (name, tag) = (self.body.name.as_deref(), self.body.tag.as_deref());
        name.into_iter().chain(tag.filter(|_| tag != name))
    }

    pub(crate) fn is_called(&self, word: &str) -> bool {
        self.words().any(|own| own == word)
    }

    fn look(&self) -> Look {
        let Body { ref shape, color, fixed, sensor, glow, trail, grab, .. } = *self.body;
        let untouchable = !(fixed || grab && self.is_free());
        Look { fixed, untouchable, sensor, glow, trail, ..Look::new(shape.clone(), color) }
    }
}

/// The bodies that one player has added.
#[derive(Clone, Copy, Default)]
pub(crate) struct Share {
    pub(crate) bodies: usize,
    pub(crate) vertices: usize,
}

/// Three parallel columns in the order of ids. Frames and copies of the world share each one until it changes, so
/// neither costs anything for a body that merely moved.
#[derive(Clone, Default)]
pub(crate) struct Bodies {
    ids: Arc<Vec<BodyId>>,
    looks: Arc<Vec<Arc<Look>>>,
    records: Arc<Vec<Record>>,
    names: Arc<HashMap<String, BodyId>>,
    owned: BTreeMap<PlayerId, Share>,
    vertices: usize,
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

    pub(crate) fn records(&self) -> &[Record] {
        &self.records
    }

    pub(crate) fn lasting(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| record.lasts())
    }

    pub(crate) fn get(&self, id: BodyId) -> Option<&Record> {
        self.place(id).map(|place| &self.records[place])
    }

    pub(crate) fn named(&self, name: &str) -> Option<BodyId> {
        self.names.get(name).copied()
    }

    pub(crate) fn owned_by(&self, player: PlayerId) -> Share {
        self.owned.get(&player).copied().unwrap_or_default()
    }

    pub(crate) fn vertices(&self) -> usize {
        self.vertices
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
    pub(super) fn push(&mut self, record: Record) {
        self.next_id = BodyId(record.id.0 + 1);
        self.count(&record, 1);
        if let Some(name) = &record.body.name {
            Arc::make_mut(&mut self.names).insert(name.clone(), record.id);
        }
        Arc::make_mut(&mut self.ids).push(record.id);
        Arc::make_mut(&mut self.looks).push(Arc::new(record.look()));
        Arc::make_mut(&mut self.records).push(record);
    }

    /// Takes out the records at these sorted places, in one pass however many they are.
    pub(super) fn extract(&mut self, places: &[usize]) -> Vec<Record> {
        take_places(&mut self.ids, places);
        take_places(&mut self.looks, places);
        let gone = take_places(&mut self.records, places);
        for record in &gone {
            self.count(record, -1);
            if let Some(name) = &record.body.name {
                Arc::make_mut(&mut self.names).remove(name);
            }
        }
        gone
    }

    /// Gives a body a new description with the same name.
    pub(super) fn describe(&mut self, id: BodyId, body: Body) {
        let Some(place) = self.place(id) else { return };
        let new = Record { body: Arc::new(body), ..self.records[place].clone() };
        self.count(&new, 1);
        Arc::make_mut(&mut self.looks)[place] = Arc::new(new.look());
        let old = std::mem::replace(&mut Arc::make_mut(&mut self.records)[place], new);
        self.count(&old, -1);
    }

    /// Adds a record to the totals, or with a `sign` of -1 takes it from them.
    fn count(&mut self, record: &Record, sign: isize) {
        let vertices = sign * shapes::vertex_count(&record.body.shape) as isize;
        self.vertices = self.vertices.strict_add_signed(vertices);
        if let Some(owner) = record.owner {
            let share = self.owned.entry(owner).or_default();
            share.bodies = share.bodies.strict_add_signed(sign);
            share.vertices = share.vertices.strict_add_signed(vertices);
            if share.bodies == 0 {
                self.owned.remove(&owner);
            }
        }
    }

    pub(super) fn get_mut(&mut self, id: BodyId) -> Option<&mut Record> {
        self.place(id).map(|place| &mut Arc::make_mut(&mut self.records)[place])
    }

    pub(crate) fn mark_avatar(&mut self, id: BodyId, player: PlayerId) {
        if let Some(record) = self.get_mut(id) {
            record.avatar_of = Some(player);
        }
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
