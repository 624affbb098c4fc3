//! The engine's workings, drawn over the room. They are worked out only when someone looks.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use ballroom_physics::{Bounds, Cell};
use ballroom_protocol::{
    BodyId, PropId,
    prop::{CellsProp, Prop},
    scene::Scene,
};
use glam::Vec2;

use super::Effect;
use crate::room::Room;

/// Bodies that are tested for overlaps. In a heap, the work grows with the square of this.
const MOST_TOUCHERS: usize = 200;
/// Contacts that are marked. More would hide the bodies.
const MOST_MARKS: usize = 1_000;
/// Bodies that may be lit at once. Each change of light is sent to every viewer.
const MOST_LIT: usize = 2_000;
/// How brightly a body is lit. More would drown the marks on it.
const GLOW: f32 = 0.6;
/// The length of a drawn normal, as a share of the screen's height.
const NORMAL_LENGTH: f32 = 0.045;
/// A square of the quadtree is split when it holds more parts than this.
const CROWD: usize = 2;
/// Levels of the quadtree. The smallest squares are then about fifteen pixels wide.
const DEPTH: u32 = 7;
/// Ticks between quadtrees. Each is sent whole.
const CELLS_EVERY: u64 = 4;
/// Ticks over which the pairs tested are averaged.
const TESTED_TICKS: usize = 60;

#[derive(Clone)]
pub(super) struct Overlays {
    contacts_prop: PropId,
    cells_prop: PropId,
    marks: Option<Vec<Vec2>>,
    lit: BTreeSet<BodyId>,
    /// The pairs that the index tested on each recent tick. It skips the ticks on which nothing has moved far.
    tested: VecDeque<usize>,
    /// The tick on which the quadtree that is shown was built.
    cells_tick: Option<u64>,
}

impl Overlays {
    pub(super) fn load(room: &mut Room) -> Self {
        Self {
            contacts_prop: room.props.reserve(),
            cells_prop: room.props.reserve(),
            marks: None,
            lit: BTreeSet::new(),
            tested: VecDeque::new(),
            cells_tick: None,
        }
    }
}

impl Effect for Overlays {
    /// The switches belong to the stage, which exports them.
    fn export(&self, _: &Room, _: &mut Scene) {}

    fn after_step(&mut self, room: &mut Room) {
        if self.tested.len() == TESTED_TICKS {
            self.tested.pop_front();
        }
        self.tested.push_back(room.engine.stats().pairs_tested);
    }

    fn before_frame(&mut self, room: &mut Room) {
        let shown = room.stage.overlays;
        let (mut lit, mut marks) = (BTreeSet::new(), Vec::new());
        if shown.touches {
            find_touches(room, &mut lit, &mut marks);
        }
        if shown.contacts {
            marks.extend(room.engine.contacts().iter().map(|contact| (contact.point, contact.normal)));
        }
        if let Some(side) = shown.range {
            let squares = room.hands.positions().map(|(_, at)| Bounds::around(at, Vec2::splat(side / 2.0)));
            lit.extend(
                squares.flat_map(|square| room.engine.in_bounds(square)).take(MOST_LIT).map(|body| room.id_of(body)),
            );
        }

        self.lit
            .symmetric_difference(&lit)
            .for_each(|id| room.bodies.light(*id, if lit.contains(id) { GLOW } else { 0.0 }));
        self.lit = lit;
        let length = NORMAL_LENGTH * room.stage.screen_height();
        let arrows = marks.into_iter().take(MOST_MARKS).flat_map(|(point, normal)| [point, point + normal * length]);
        self.marks = (shown.touches || shown.contacts).then(|| arrows.collect());
        room.props.show(self.contacts_prop, self.marks.is_some().then_some(Prop::Contacts));
        if !shown.cells || self.cells_tick.is_none_or(|tick| room.tick >= tick + CELLS_EVERY) {
            self.cells_tick = shown.cells.then_some(room.tick);
            let pairs_tested = self.tested.iter().sum::<usize>() / self.tested.len().max(1);
            room.props.show(self.cells_prop, shown.cells.then(|| Prop::Cells(quadtree(room, pairs_tested as u64))));
        }
    }

    fn points(&self, points: &mut BTreeMap<PropId, Vec<Vec2>>) {
        points.extend(self.marks.clone().map(|marks| (self.contacts_prop, marks)));
    }
}

fn find_touches(room: &Room, lit: &mut BTreeSet<BodyId>, marks: &mut Vec<(Vec2, Vec2)>) {
    for record in room.bodies.records().iter().take(MOST_TOUCHERS) {
        let (shape, pose) = (&room.engine.spec(record.handle).shape, room.engine.pose(record.handle));
        for (other, touch) in room.engine.overlapping(shape, pose) {
            if room.id_of(other) > record.id && lit.len() < MOST_LIT {
                lit.extend([record.id, room.id_of(other)]);
                marks.push((touch.point, touch.normal));
            }
        }
    }
    lit.extend(room.hands.positions().filter_map(|(_, at)| room.bodies_at(at).first().copied()));
}

/// Gathers the index's occupied cells into a tree that splits where they crowd.
fn quadtree(room: &Room, pairs_tested: u64) -> CellsProp {
    let (side, bodies) = (room.stage.size().max_element(), room.bodies.records().len() as u64);
    let mut splits = String::new();
    split(Bounds::new(Vec2::ZERO, Vec2::splat(side)), room.engine.cells(), DEPTH, &mut splits);
    CellsProp { side, splits, pairs_tested, all_pairs: bodies * bodies.saturating_sub(1) / 2 }
}

fn split(square: Bounds, cells: Vec<Cell>, depth: u32, splits: &mut String) {
    let is_split = depth > 0 && cells.iter().map(|cell| cell.count).sum::<usize>() > CROWD;
    splits.push(if is_split { '1' } else { '0' });
    if !is_split {
        return;
    }
    let mut quarters: [Vec<Cell>; 4] = Default::default();
    for cell in cells {
        quarters[cell.bounds.centre().cmpge(square.centre()).bitmask() as usize].push(cell);
    }
    let corners =
        [square.min, Vec2::new(square.max.x, square.min.y), Vec2::new(square.min.x, square.max.y), square.max];
    for (corner, cells) in corners.into_iter().zip(quarters) {
        split(Bounds::new(corner, square.centre()), cells, depth - 1, splits);
    }
}
