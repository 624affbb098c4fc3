//! Cloth and rope: what holds each sheet, what cuts it, and how it mends.

mod breeze;
mod contacts;
mod solver;
mod weave;

use std::{collections::BTreeMap, hash::DefaultHasher, sync::Arc};

use ballroom_protocol::{
    BodyId, PropId,
    prop::{ClothProp, Prop},
    scene::{self, Scene},
};
use glam::{Vec2, Vec3A};

use self::{contacts::Contacts, weave::Weave};
use super::{Effect, hash_floats};
use crate::{TICK, bodies::Record, hands::HandId, room::Room, ticks};

/// How far a pointer may miss a knot by, in screen heights, if that is more than the knots are apart.
const FINGERTIP: f32 = 0.03;
/// The fastest that a hand moves its knot, in screen heights a second. A yank takes a few ticks, not one.
const HAND_SPEED: f32 = 4.0;

#[derive(Clone)]
pub(super) struct Cloths(Vec<Sheet>);

#[derive(Clone)]
struct Sheet {
    settings: Arc<scene::Cloth>,
    prop: PropId,
    weave: Weave,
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

impl Cloths {
    pub(super) fn load(scene: &Scene, room: &mut Room) -> Option<Self> {
        let sheets = scene.cloths.iter().map(|settings| Sheet::new(settings, room));
        Some(Self(sheets.collect())).filter(|cloths| !cloths.0.is_empty())
    }
}

impl Sheet {
    fn new(settings: &scene::Cloth, room: &mut Room) -> Self {
        let weave = Weave::new(settings);
        let mut holds = BTreeMap::new();
        for pin in &settings.pins {
            let ([left, top], [right, bottom]) = (pin.knot, pin.to.unwrap_or(pin.knot));
            let carrier = pin.body.as_ref().and_then(|name| room.bodies.get(room.bodies.named(name)?));
            for row in top.min(bottom)..=top.max(bottom) {
                for column in left.min(right)..=left.max(right) {
                    let knot = (row * settings.knots[0] + column) as usize;
                    let carried =
                        |body: &Record| Hold::Body(body.id, room.engine.pose(body.handle).to_local(weave.flat(knot)));
                    holds.insert(knot, carrier.map_or(Hold::Ground, carried));
                }
            }
        }
        let prop = room.props.add(Prop::Cloth(ClothProp {
            knots: settings.knots,
            thickness: 2.0 * weave.knot_radius,
            colors: settings.colors.clone(),
            pattern: settings.pattern,
            pinned: holds.keys().map(|&knot| knot as u32).collect(),
        }));
        let settings = Arc::new(scene::Cloth { state: None, ..settings.clone() });
        let mut sheet = Self { settings, prop, weave, holds, mends_at: None };
        let is_torn = sheet.weave.broken().next().is_some();
        sheet.note_damage(is_torn, room);
        sheet
    }

    fn step(&mut self, room: &mut Room) {
        let targets = self.targets(room);
        breeze::blow(&mut self.weave, &self.settings, room);
        let carriers: Vec<BodyId> = self.holds.values().filter_map(Hold::carrier).collect();
        let mut contacts = Contacts::find(&self.weave, room, &carriers);
        self.weave.step(room.stage.gravity(), room.stage.size(), &targets, &mut contacts);
        contacts.push_back(room);

        let tore = self.settings.tear.is_some_and(|limit| self.weave.tear(limit));
        self.note_damage(tore, room);
        if self.mends_at.is_some_and(|tick| tick <= room.tick) {
            self.mends_at = None;
            self.weave.mend();
        }
    }

    /// Where each held knot must be after this tick. A knot whose holder has gone is set free.
    fn targets(&mut self, room: &Room) -> Vec<(usize, Vec3A)> {
        let mut targets = Vec::with_capacity(self.holds.len());
        self.holds.retain(|&knot, hold| {
            let now = self.weave.flat(knot);
            let target = match *hold {
                Hold::Ground => Some(now),
                Hold::Body(id, at) => room.bodies.get(id).map(|record| {
                    let state = room.engine.state(record.handle);
                    state.position
                        + state.velocity * TICK
                        + Vec2::from_angle(state.angle + state.spin * TICK).rotate(at)
                }),
                Hold::Hand(hand) => room.hands.position(hand).map(|at| {
                    now.move_towards(
                        at.clamp(Vec2::ZERO, room.stage.size()),
                        HAND_SPEED * room.stage.screen_height() * TICK,
                    )
                }),
            };
            targets.extend(target.map(|at| (knot, Vec3A::new(at.x, at.y, self.weave.positions[knot].z))));
            target.is_some()
        });
        targets
    }

    fn note_damage(&mut self, damaged: bool, room: &Room) {
        if damaged {
            self.mends_at = self.settings.mend.map(|seconds| room.tick + ticks(seconds));
        }
    }
}

impl Hold {
    fn carrier(&self) -> Option<BodyId> {
        if let Self::Body(id, _) = self { Some(*id) } else { None }
    }
}

impl Effect for Cloths {
    fn export(&self, room: &Room, scene: &mut Scene) {
        let export = |sheet: &Sheet| {
            let mut cloth = scene::Cloth { state: Some(sheet.weave.state()), ..scene::Cloth::clone(&sheet.settings) };
            cloth.pins.retain(|pin| pin.body.as_ref().is_none_or(|name| room.bodies.named(name).is_some()));
            cloth
        };
        scene.cloths = self.0.iter().map(export).collect();
    }

    fn before_step(&mut self, room: &mut Room) {
        self.0.iter_mut().for_each(|sheet| sheet.step(room));
    }

    fn points(&self, points: &mut BTreeMap<PropId, Vec<Vec2>>) {
        points.extend(self.0.iter().map(|sheet| (sheet.prop, sheet.weave.points())));
    }

    fn weight(&self) -> usize {
        self.0.iter().map(|sheet| sheet.weave.positions.len() / 3).sum()
    }

    fn hash(&self, hasher: &mut DefaultHasher) {
        let all = self.0.iter().flat_map(|sheet| sheet.weave.positions.iter().chain(&sheet.weave.velocities));
        hash_floats(all.flat_map(Vec3A::to_array), hasher);
    }

    fn grab(&mut self, room: &mut Room, hand: HandId, at: Vec2) -> bool {
        let candidates = self.0.iter().enumerate().flat_map(|(index, sheet)| {
            let reach = sheet.weave.spacing.max_element().max(FINGERTIP * room.stage.screen_height());
            let knots =
                (0..sheet.weave.positions.len()).map(move |knot| (sheet.weave.flat(knot).distance(at), index, knot));
            knots.filter(move |(distance, _, knot)| *distance <= reach && !sheet.holds.contains_key(knot))
        });
        let nearest = candidates.min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, index, knot)| self.0[index].holds.insert(knot, Hold::Hand(hand))).is_some()
    }

    fn release(&mut self, _: &mut Room, hand: HandId) {
        self.0.iter_mut().for_each(|sheet| sheet.holds.retain(|_, hold| *hold != Hold::Hand(hand)));
    }

    fn cut(&mut self, room: &mut Room, from: Vec2, to: Vec2) -> bool {
        let mut any = false;
        for sheet in &mut self.0 {
            let cut = sheet.weave.cut(from, to);
            sheet.note_damage(cut, room);
            any |= cut;
        }
        any
    }
}
