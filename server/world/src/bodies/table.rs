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

    pub(crate) fn is_called(&self, word: &str) -> bool {
        self.body.name.as_deref() == Some(word) || self.body.tag.as_deref() == Some(word)
    }

    fn look(&self) -> Look {
        let Body { ref shape, color, fixed, sensor, glow, trail, grab, .. } = *self.body;
        let untouchable = !(fixed || grab && self.is_free());
        Look { fixed, untouchable, sensor, glow, trail, ..Look::new(shape.clone(), color) }
    }
}

/// Three parallel columns in the order of ids. Frames and copies of the world share each one until it changes, so
/// neither costs anything for a body that merely moved.
#[derive(Clone, Default)]
pub(crate) struct Bodies {
    ids: Arc<Vec<BodyId>>,
    looks: Arc<Vec<Arc<Look>>>,
    records: Arc<Vec<Record>>,
    names: Arc<HashMap<String, BodyId>>,
    owned: BTreeMap<PlayerId, usize>,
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

    pub(crate) fn owned_by(&self, player: PlayerId) -> usize {
        self.owned.get(&player).copied().unwrap_or(0)
    }

    pub(crate) fn vertices(&self) -> usize {
        self.vertices
    }

    pub(crate) fn place(&self, id: BodyId) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    /// Adds the record whose id is `next_id`.
    pub(super) fn push(&mut self, record: Record) {
        self.next_id = BodyId(record.id.0 + 1);
        self.vertices += shapes::vertex_count(&record.body.shape);
        if let Some(name) = &record.body.name {
            Arc::make_mut(&mut self.names).insert(name.clone(), record.id);
        }
        if let Some(owner) = record.owner {
            *self.owned.entry(owner).or_default() += 1;
        }
        Arc::make_mut(&mut self.ids).push(record.id);
        Arc::make_mut(&mut self.looks).push(Arc::new(record.look()));
        Arc::make_mut(&mut self.records).push(record);
    }

    /// Takes out the records with these sorted ids, in one pass however many they are.
    pub(super) fn extract(&mut self, ids: &[BodyId]) -> Vec<Record> {
        let goes = |id: &BodyId| ids.binary_search(id).is_ok();
        let mut going = self.ids.iter().map(goes);
        Arc::make_mut(&mut self.looks).retain(|_| going.next() == Some(false));
        Arc::make_mut(&mut self.ids).retain(|id| !goes(id));
        let gone: Vec<Record> = Arc::make_mut(&mut self.records).extract_if(.., |record| goes(&record.id)).collect();
        for record in &gone {
            self.vertices -= shapes::vertex_count(&record.body.shape);
            if let Some(name) = &record.body.name {
                Arc::make_mut(&mut self.names).remove(name);
            }
            if let Some(count) = record.owner.and_then(|owner| self.owned.get_mut(&owner)) {
                *count -= 1;
            }
        }
        self.owned.retain(|_, count| *count > 0);
        gone
    }

    /// Gives a body a new description with the same name.
    pub(super) fn describe(&mut self, id: BodyId, body: Body) {
        let Some(place) = self.place(id) else { return };
        let record = &mut Arc::make_mut(&mut self.records)[place];
        self.vertices = self.vertices + shapes::vertex_count(&body.shape) - shapes::vertex_count(&record.body.shape);
        record.body = Arc::new(body);
        Arc::make_mut(&mut self.looks)[place] = Arc::new(record.look());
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
