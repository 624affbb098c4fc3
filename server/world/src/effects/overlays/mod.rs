//! The engine's workings, drawn over the room. They are worked out only when someone looks.

mod quadtree;

use std::collections::{BTreeSet, VecDeque};

use ballroom_physics::Bounds;
use ballroom_protocol::{
    BodyId, PropId,
    command::Command,
    prop::{Prop, PropData},
    scene::Scene,
};
use glam::Vec2;

use super::{Effect, Loaded};
use crate::{
    check::{Checked, Checker, table},
    core::{BodyView, View},
    setup::Origin,
};

/// Bodies that are tested for overlaps. In a heap, the work grows with the square of this.
const MAX_TOUCHERS: usize = 200;
/// Contacts that are marked, and velocities that are drawn. More would hide the bodies.
const MAX_NORMALS: usize = 1_000;
const MAX_VELOCITIES: usize = 300;
/// Bodies that may be lit at once. Each change of light is sent to every viewer.
const MAX_LIT: usize = 2_000;
/// How brightly a body is lit. More would hide the marks on it.
const GLOW: f32 = 0.6;
/// The length of a drawn normal, as a share of the screen's height.
const NORMAL_LENGTH: f32 = 0.045;
/// A velocity's arrow is as long as this many seconds of travel.
const ARROW_TIME: f32 = 0.25;
/// Ticks between quadtrees. Each is sent whole.
const CELLS_EVERY: u64 = 4;
/// Ticks over which the pairs tested are averaged.
const TESTED_TICKS: usize = 60;

#[derive(Clone)]
pub(super) struct Overlays {
    normals: Arrows,
    cells_prop: PropId,
    velocities: Arrows,
    lit: BTreeSet<BodyId>,
    /// The pairs that the broad phase tested on each recent tick. It skips the ticks on which nothing has moved far.
    tested: VecDeque<usize>,
    /// The tick on which the quadtree that is shown was built.
    cells_tick: Option<u64>,
}

/// A prop whose data is arrows, if it is shown.
#[derive(Clone)]
struct Arrows {
    prop: PropId,
    shown: Option<Vec<[Vec2; 2]>>,
}

impl Arrows {
    fn new(view: &mut View) -> Self {
        Self { prop: view.props().reserve(), shown: None }
    }

    fn show(&mut self, view: &mut View, prop: Prop, arrows: Option<Vec<[Vec2; 2]>>) {
        view.props().show(self.prop, arrows.is_some().then_some(prop));
        self.shown = arrows;
    }
}

impl Effect for Overlays {
    fn check(checker: &Checker) -> Checked {
        table("overlays", checker.origin.ranges(&checker.scene.overlays))
    }

    /// Every scene has them, since the host can switch them on.
    fn load(_: &Scene, view: &mut View) -> Loaded<Self> {
        Ok(Some(Self {
            normals: Arrows::new(view),
            cells_prop: view.props().reserve(),
            velocities: Arrows::new(view),
            lit: BTreeSet::new(),
            tested: VecDeque::new(),
            cells_tick: None,
        }))
    }

    fn export(&self, view: &View, scene: &mut Scene) {
        scene.overlays = view.overlays();
    }

    fn is_at_rest(&self) -> bool {
        true
    }

    fn check_command(command: &Command) -> Checked {
        let Command::Tune(tuning) = command else { return Ok(()) };
        table("overlays", tuning.overlays.as_ref().map_or(Ok(()), |overlays| Origin::Visitor.ranges(overlays)))
    }

    fn after_step(&mut self, view: &mut View) {
        if self.tested.len() == TESTED_TICKS {
            self.tested.pop_front();
        }
        self.tested.push_back(view.pairs_tested());
    }

    fn before_frame(&mut self, view: &mut View) {
        let shown = view.overlays();
        let (mut lit, mut normals) = (BTreeSet::new(), Vec::new());
        if shown.touches {
            find_touches(view, &mut lit, &mut normals);
        }
        if shown.contacts {
            normals.extend(view.solver_contacts().take(MAX_NORMALS));
        }
        if let Some(side) = shown.range {
            let squares = view.hand_positions().map(|at| Bounds::around(at, Vec2::splat(side / 2.0)));
            lit.extend(squares.flat_map(|square| view.bodies_in(square)).take(MAX_LIT).map(BodyView::id));
        }
        self.lit.symmetric_difference(&lit).for_each(|id| view.light(*id, if lit.contains(id) { GLOW } else { 0.0 }));
        self.lit = lit;

        let length = NORMAL_LENGTH * view.screen_height();
        let arrows = normals.into_iter().take(MAX_NORMALS).map(|(point, normal)| [point, point + normal * length]);
        self.normals.show(view, Prop::Contacts, (shown.touches || shown.contacts).then(|| arrows.collect()));
        let arrows = shown.velocities.then(|| velocity_arrows(view));
        self.velocities.show(view, Prop::Velocities, arrows);

        if !shown.cells || self.cells_tick.is_none_or(|tick| view.tick() >= tick + CELLS_EVERY) {
            self.cells_tick = shown.cells.then_some(view.tick());
            let pairs_tested = self.tested.iter().sum::<usize>() / self.tested.len().max(1);
            let cells = shown.cells.then(|| Prop::Cells(quadtree::quadtree(view, pairs_tested as u64)));
            view.props().show(self.cells_prop, cells);
        }
    }

    fn data(&self, data: &mut Vec<(PropId, PropData)>) {
        for Arrows { prop, shown } in [&self.normals, &self.velocities] {
            data.extend(shown.clone().map(|arrows| (*prop, PropData::Arrows(arrows))));
        }
    }
}

fn find_touches(view: &View, lit: &mut BTreeSet<BodyId>, normals: &mut Vec<(Vec2, Vec2)>) {
    for body in view.bodies().take(MAX_TOUCHERS) {
        for (other, touch) in view.overlapping(body.shape(), body.pose()) {
            if other.id() > body.id() && lit.len() < MAX_LIT {
                lit.extend([body.id(), other.id()]);
                normals.push((touch.point, touch.normal));
            }
        }
    }
    lit.extend(view.hand_positions().filter_map(|at| view.body_under(at)));
}

fn velocity_arrows(view: &View) -> Vec<[Vec2; 2]> {
    let moving = view.bodies().filter(|body| !body.is_fixed()).take(MAX_VELOCITIES);
    moving.map(|body| [body.centre_of_mass(), body.centre_of_mass() + ARROW_TIME * body.state().velocity]).collect()
}
