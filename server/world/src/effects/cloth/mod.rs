//! Cloth and rope: what holds each sheet, what cuts it, and how it mends.

mod check;
mod contacts;
mod mesh;
mod solver;
mod wind;

use std::{collections::BTreeMap, sync::Arc};

use ballroom_protocol::{
    BodyId, PropId,
    prop::{ClothProp, Prop, PropData},
    scene::{self, Scene},
};
use glam::{Vec2, Vec3A};

use self::{contacts::Contacts, mesh::Mesh};
use super::{Effect, Loaded};
use crate::{
    budget::Usage,
    check::{Checked, Checker},
    core::{BodyView, HandId, View},
    math::{StateHasher, TICK, direction, ticks},
};

/// What one knot and its two threads cost, during a step too.
const KNOT: Usage = Usage { bytes: 256, work: 1 };
/// How far a pointer may miss a knot by, in screen heights, if that is more than the knots are apart.
const POINTER_SLACK: f32 = 0.03;
/// The fastest that a hand moves its knot, in screen heights a second. A yank takes a few ticks, not one.
const HAND_SPEED: f32 = 4.0;

#[derive(Clone)]
pub(super) struct Cloths(Vec<Sheet>);

#[derive(Clone)]
struct Sheet {
    settings: Arc<scene::Cloth>,
    prop: PropId,
    mesh: Mesh,
    holds: BTreeMap<usize, Hold>,
    /// The tick on which it starts to sew itself together.
    mends_at: Option<u64>,
}

/// What holds a knot.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Ground,
    /// At a point in the body's own coordinates.
    Body(BodyId, Vec2),
    Hand(HandId),
}

impl Sheet {
    fn new(settings: &scene::Cloth, view: &mut View) -> Self {
        let mesh = Mesh::new(settings);
        let mut holds = vec![None; mesh.positions.len()];
        for pin in &settings.pins {
            let ([left, top], [right, bottom]) = (pin.knot, pin.to.unwrap_or(pin.knot));
            let carrier = pin.body.as_ref().and_then(|name| view.body_named(name));
            for row in top.min(bottom)..=top.max(bottom) {
                for column in left.min(right)..=left.max(right) {
                    let knot = (row * settings.knots[0] + column) as usize;
                    let carried = |body: BodyView| Hold::Body(body.id(), body.pose().to_local(mesh.flat(knot)));
                    holds[knot] = Some(carrier.map_or(Hold::Ground, carried));
                }
            }
        }
        let holds: BTreeMap<_, _> =
            holds.into_iter().enumerate().filter_map(|(knot, hold)| Some((knot, hold?))).collect();
        let prop = view.props().add(Prop::Cloth(ClothProp {
            knots: settings.knots,
            thickness: 2.0 * mesh.knot_radius,
            colors: settings.colors.clone(),
            pattern: settings.pattern,
            pinned: holds.keys().map(|&knot| knot as u32).collect(),
        }));
        let settings = Arc::new(scene::Cloth { state: None, ..settings.clone() });
        let mut sheet = Self { settings, prop, mesh, holds, mends_at: None };
        let is_torn = sheet.mesh.broken().next().is_some();
        sheet.note_damage(is_torn, view);
        sheet
    }

    fn step(&mut self, view: &mut View) {
        let targets = self.targets(view);
        wind::blow(&mut self.mesh, &self.settings, view);
        let mut carriers: Vec<BodyId> = self.holds.values().filter_map(Hold::carrier).collect();
        carriers.sort_unstable();
        let mut contacts = Contacts::find(&self.mesh, view, &carriers);
        self.mesh.step(view.gravity(), view.size(), &targets, &mut contacts);
        contacts.apply_to_bodies(view);

        let tore = self.settings.tear.is_some_and(|limit| self.mesh.tear(limit));
        self.note_damage(tore, view);
        if self.mends_at.is_some_and(|tick| tick <= view.tick()) {
            self.mends_at = None;
            self.mesh.mend();
        }
    }

    /// Where each held knot must be after this tick. A knot whose holder has gone is set free.
    fn targets(&mut self, view: &View) -> Vec<(usize, Vec3A)> {
        let mut targets = Vec::with_capacity(self.holds.len());
        self.holds.retain(|&knot, hold| {
            let now = self.mesh.flat(knot);
            let target = match *hold {
                Hold::Ground => Some(now),
                Hold::Body(id, at) => view.body(id).map(|body| {
                    let state = body.state();
                    state.position + state.velocity * TICK + direction(state.angle + state.spin * TICK).rotate(at)
                }),
                Hold::Hand(hand) => view.hand_position(hand).map(|at| {
                    now.move_towards(at.clamp(Vec2::ZERO, view.size()), HAND_SPEED * view.screen_height() * TICK)
                }),
            };
            targets.extend(target.map(|at| (knot, Vec3A::new(at.x, at.y, self.mesh.positions[knot].z))));
            target.is_some()
        });
        targets
    }

    fn note_damage(&mut self, damaged: bool, view: &View) {
        if damaged {
            self.mends_at = self.settings.mend.map(|seconds| view.tick() + ticks(seconds));
        }
    }
}

impl Hold {
    fn carrier(&self) -> Option<BodyId> {
        if let Self::Body(id, _) = self { Some(*id) } else { None }
    }
}

impl Effect for Cloths {
    fn check(checker: &Checker) -> Checked {
        check::cloths(checker)
    }

    fn load(scene: &Scene, view: &mut View) -> Loaded<Self> {
        let knots = scene.cloths.iter().map(check::knot_count).sum();
        view.allocate(Usage::default(), KNOT * knots).map_err(|fault| fault.under("cloths"))?;
        Ok((knots > 0).then(|| Self(scene.cloths.iter().map(|settings| Sheet::new(settings, view)).collect())))
    }

    fn export(&self, view: &View, scene: &mut Scene) {
        let export = |sheet: &Sheet| {
            let mut cloth = scene::Cloth { state: Some(sheet.mesh.state()), ..scene::Cloth::clone(&sheet.settings) };
            cloth.pins.retain(|pin| pin.body.as_ref().is_none_or(|name| view.body_named(name).is_some()));
            cloth
        };
        scene.cloths = self.0.iter().map(export).collect();
    }

    fn before_step(&mut self, view: &mut View) {
        self.0.iter_mut().for_each(|sheet| sheet.step(view));
    }

    fn data(&self, data: &mut Vec<(PropId, PropData)>) {
        data.extend(self.0.iter().map(|sheet| (sheet.prop, PropData::Cloth(sheet.mesh.knots()))));
    }

    fn hash(&self, hasher: &mut StateHasher) {
        let all = self.0.iter().flat_map(|sheet| sheet.mesh.positions.iter().chain(&sheet.mesh.velocities));
        hasher.floats(all.flat_map(Vec3A::to_array));
    }

    fn grab(&mut self, view: &mut View, hand: HandId, at: Vec2) -> bool {
        let candidates = self.0.iter().enumerate().flat_map(|(index, sheet)| {
            let reach = sheet.mesh.spacing.max_element().max(POINTER_SLACK * view.screen_height());
            let knots =
                (0..sheet.mesh.positions.len()).map(move |knot| (sheet.mesh.flat(knot).distance(at), index, knot));
            knots.filter(move |(distance, _, knot)| *distance <= reach && !sheet.holds.contains_key(knot))
        });
        let nearest = candidates.min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, index, knot)| self.0[index].holds.insert(knot, Hold::Hand(hand))).is_some()
    }

    fn release(&mut self, _: &mut View, hand: HandId) {
        self.0.iter_mut().for_each(|sheet| sheet.holds.retain(|_, hold| *hold != Hold::Hand(hand)));
    }

    fn cut(&mut self, view: &mut View, from: Vec2, to: Vec2) -> bool {
        let mut any = false;
        for sheet in &mut self.0 {
            let cut = sheet.mesh.cut(from, to);
            sheet.note_damage(cut, view);
            any |= cut;
        }
        any
    }
}
