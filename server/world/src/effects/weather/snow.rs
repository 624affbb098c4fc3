//! Snow that lies: a depth on the ground, and another on the topmost fixed body, in each of a row of columns.

use ballroom_protocol::{
    prop::{PropData, SnowColumn},
    scene::Weather,
};
use glam::Vec2;

use crate::{
    core::{BodyView, View},
    math::{TICK, square},
};

/// Columns across the room: five pixels each on a small screen.
const COLUMNS: usize = 256;
/// Each column is looked at once in this many ticks.
const SURVEY_EVERY: usize = 4;
/// The deepest that snow falls on level ground, in screen heights.
const DEEPEST: f32 = 0.06;
/// The share of that which a roof holds, and which drifts in under one.
const ON_ROOFS: f32 = 0.55;
const UNDER_ROOFS: f32 = 0.3;
/// The share of the way to its deepest that the heaviest snow goes in a second, and that the heaviest rain melts.
const SETTLING: f32 = 0.06;
/// The steepest that snow stands, as rise over run.
const REPOSE: f32 = 0.7;
/// Metres a second. A slower body rests in the snow instead of ploughing it.
const PLOUGHING_SPEED: f32 = 0.3;
/// The share of a column that a passing body shoves aside each time it is looked at.
const PLOUGHED: f32 = 0.6;

#[derive(Clone, Copy, Default)]
struct Layer {
    /// The height of what it lies on.
    base: f32,
    depth: f32,
    /// The depth that falling snow brings it towards; 0 where there is nothing to lie on.
    capacity: f32,
}

#[derive(Clone)]
pub(super) struct LyingSnow {
    ground: Vec<Layer>,
    roofs: Vec<Layer>,
}

impl LyingSnow {
    pub(super) fn new(weather: &Weather, view: &View) -> Self {
        let mut snow = Self { ground: vec![Layer::default(); COLUMNS], roofs: vec![Layer::default(); COLUMNS] };
        let given = |depths: &[f32], column: usize| {
            depths.get(column * depths.len() / COLUMNS).map_or(0.0, |depth| depth.min(view.size().y / 2.0))
        };
        for column in 0..COLUMNS {
            snow.survey(view, column);
            snow.ground[column].depth = given(&weather.ground_snow, column);
            snow.roofs[column].depth = given(&weather.roof_snow, column);
        }
        // A few numbers stand for the whole room, so they are cut to what each place could have gathered.
        for (layers, depths) in [(&mut snow.ground, &weather.ground_snow), (&mut snow.roofs, &weather.roof_snow)] {
            if depths.len() != COLUMNS {
                let most = layers.iter().fold(f32::EPSILON, |most, layer| layer.capacity.max(most));
                layers.iter_mut().for_each(|layer| layer.depth *= layer.capacity / most);
            }
        }
        snow
    }

    pub(super) fn step(&mut self, view: &View, snow: f32, rain: f32) {
        let (share, width) = (SETTLING * SURVEY_EVERY as f32 * TICK, view.size().x / COLUMNS as f32);
        for column in (view.tick() as usize % SURVEY_EVERY..COLUMNS).step_by(SURVEY_EVERY) {
            self.survey(view, column);
            for layers in [&mut self.ground, &mut self.roofs] {
                let layer = &mut layers[column];
                layer.depth += share * (snow * (layer.capacity - layer.depth).max(0.0) - rain * layer.depth);
                plough(layers, column, view);
                slump(layers, column, width);
            }
        }
    }

    /// Looks down a column for what the snow would land on.
    fn survey(&mut self, view: &View, column: usize) {
        let (x, top, deepest) = (middle(view, column), view.size().y, DEEPEST * view.screen_height());
        let hit = view.cast_ray(Vec2::new(x, top), Vec2::new(x, 0.0), |body| body.is_fixed() && !body.is_sensor());
        // A search that was cut short would take a roof's snow away.
        if hit.is_none() && !view.has_tests_left() {
            return;
        }
        let roof = &mut self.roofs[column];
        match hit {
            Some((_, hit)) => {
                if (hit.point.y - roof.base).abs() > 0.1 * deepest {
                    roof.depth = 0.0;
                }
                (roof.base, roof.capacity) = (hit.point.y, ON_ROOFS * deepest * square(hit.normal.y.max(0.0)));
            }
            None => *roof = Layer::default(),
        }
        // Two slow waves make drifts.
        let drifts = 0.8 + 0.13 * libm::sinf(column as f32 * 0.071) + 0.07 * libm::sinf(column as f32 * 0.19);
        self.ground[column].capacity = deepest * drifts * if roof.base > deepest { UNDER_ROOFS } else { 1.0 };
    }

    pub(super) fn depths(&self) -> (Vec<f32>, Vec<f32>) {
        let depths = |layers: &[Layer]| layers.iter().map(|layer| layer.depth).collect();
        (depths(&self.ground), depths(&self.roofs))
    }

    pub(super) fn data(&self) -> PropData {
        let columns =
            |layers: &[Layer]| layers.iter().map(|&Layer { base, depth, .. }| SnowColumn { base, depth }).collect();
        PropData::Snow { ground: columns(&self.ground), roofs: columns(&self.roofs) }
    }
}

fn middle(view: &View, column: usize) -> f32 {
    (column as f32 + 0.5) / COLUMNS as f32 * view.size().x
}

/// A body that moves through the snow shoves it ahead.
fn plough(layers: &mut [Layer], column: usize, view: &View) {
    let Layer { base, depth, .. } = layers[column];
    if depth < 0.002 * view.screen_height() {
        return;
    }
    let bodies = view.bodies_near(Vec2::new(middle(view, column), base + 0.8 * depth), 0.0);
    let mut velocities = bodies.map(BodyView::state).map(|state| state.velocity);
    if let Some(velocity) = velocities.find(|velocity| velocity.length() > PLOUGHING_SPEED) {
        layers[column].depth -= PLOUGHED * depth;
        let ahead = column.wrapping_add_signed(if velocity.x > 0.0 { 2 } else { -2 });
        // Half is packed down or thrown clear, or a bank would grow without end.
        if let Some(ahead) = layers.get_mut(ahead).filter(|ahead| ahead.capacity > 0.0) {
            ahead.depth += 0.5 * PLOUGHED * depth;
        }
    }
}

/// Snow that stands too steeply slides to the next column, or off the edge.
fn slump(layers: &mut [Layer], column: usize, width: f32) {
    for side in [column.wrapping_sub(1), column + 1] {
        let (Some(&beside), here) = (layers.get(side), layers[column]) else { continue };
        let is_joined = (beside.base - here.base).abs() < 2.0 * width;
        let (below, stands) = if is_joined { (beside.depth, REPOSE * width) } else { (0.0, 2.0 * width) };
        let slid = 0.25 * (here.depth - below - stands).max(0.0);
        layers[column].depth -= slid;
        layers[side].depth += if is_joined { slid } else { 0.0 };
    }
}
