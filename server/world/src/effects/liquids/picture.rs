//! What viewers are sent of the water. It is all worked out from the particles, and never affects them.

use std::sync::Arc;

use ballroom_liquid::Fluid;
use ballroom_protocol::prop::{FULL_FOAM, FULL_LEVEL};
use glam::Vec2;

/// The fill at which the surface is drawn. It is a little under a half, so that a thin stream stays whole.
const SHOWN_FILL: f32 = 0.4;
/// Levels. A value must move this far from the one that was sent to be sent again.
const HYSTERESIS: f32 = 0.8;
/// The foam, from the solver, that is drawn as the thickest.
const THICK_FOAM: f32 = 0.45;
/// Droplets that are followed at once, and that may start in one frame. Each start costs about 15 bytes.
const DROPLETS: usize = 256;
const NEW_DROPLETS: usize = 10;
/// A particle becomes a droplet where the fill is under the first, and stops being one over the second.
const DROPLET_FILLS: [f32; 2] = [0.3, 0.5];

#[derive(Clone)]
pub(super) struct Picture {
    /// See [`LiquidProp`](ballroom_protocol::prop::LiquidProp).
    pub(super) grid: Arc<[u8]>,
    /// It is empty while there are none, which costs nothing to send.
    pub(super) droplets: Vec<Vec2>,
    /// The particle at which the search for new droplets goes on, so that all get a turn.
    cursor: usize,
}

impl Picture {
    pub(super) fn new(fluid: &Fluid) -> Self {
        let [columns, rows] = fluid.settings().cells().to_array().map(|count| count as usize);
        let length = columns * rows + columns.div_ceil(2) * rows.div_ceil(2) + DROPLETS;
        Self { grid: vec![0; length].into(), droplets: Vec::new(), cursor: 0 }
    }

    /// A particle's mark is one more than the droplet that it is, or 0.
    pub(super) fn update(&mut self, fluid: &mut Fluid) {
        let (surface, mut grid) = (fluid.surface(SHOWN_FILL), self.grid.to_vec());
        let (fills, foams): (Vec<_>, Vec<_>) = surface.rows().map(|[fill, foam]| (fill, foam)).unzip();
        let (levels, rest) = grid.split_at_mut(fills.len() * fills[0].len());
        let (foam, shown) = rest.split_at_mut(rest.len() - DROPLETS);
        quantise_levels(&fills, levels);
        for (row, foams) in foam.chunks_mut(fills[0].len().div_ceil(2)).zip(foams.chunks(2)) {
            for (column, level) in row.iter_mut().enumerate() {
                let total: f32 = foams.iter().flat_map(|foams| foams[2 * column..].iter().take(2)).sum();
                follow(level, total / (4.0 * THICK_FOAM), FULL_FOAM);
            }
        }

        self.droplets.resize(DROPLETS, Vec2::ZERO);
        let mut is_taken = [false; DROPLETS];
        let (mut marks, particles) = (Vec::new(), &fluid.particles);
        for (index, particle) in particles.iter().enumerate().filter(|(_, particle)| particle.mark > 0) {
            let droplet = usize::from(particle.mark - 1);
            self.droplets[droplet] = particle.position;
            is_taken[droplet] = surface.fill_at(particle.position) < DROPLET_FILLS[1];
            marks.extend((!is_taken[droplet]).then_some((index, 0)));
        }
        // A droplet is hidden in the frames before and after it jumps to a new particle, so none is seen to fly there.
        let free = (0..DROPLETS).filter(|&droplet| !is_taken[droplet] && shown[droplet] == 0).take(NEW_DROPLETS);
        let start = self.cursor.min(particles.len());
        let is_stray = |&index: &usize| {
            let (position, mark) = (particles[index].position, particles[index].mark);
            mark == 0 && surface.is_below(position, DROPLET_FILLS[0])
        };
        for (droplet, index) in free.zip((start..particles.len()).chain(0..start).filter(is_stray)) {
            (self.droplets[droplet], self.cursor) = (particles[index].position, index);
            marks.push((index, droplet as u16 + 1));
        }
        if marks.is_empty() && !is_taken.contains(&true) {
            self.droplets.clear();
        }
        shown.iter_mut().zip(is_taken).for_each(|(shown, is_taken)| *shown = is_taken.into());
        marks.into_iter().for_each(|(index, mark)| fluid.particles[index].mark = mark);
        self.grid = grid.into();
    }
}

/// Only the cells beside the surface place it. The rest are empty or full, and so seldom change.
fn quantise_levels(fills: &[&[f32]], levels: &mut [u8]) {
    let columns = fills[0].len();
    for (row, levels) in levels.chunks_mut(columns).enumerate() {
        let (own, below, above) = (fills[row], fills[row.saturating_sub(1)], fills[(row + 1).min(fills.len() - 1)]);
        if [own, below, above].iter().all(|fills| fills.iter().fold(true, |is_dry, &fill| is_dry & (fill < SHOWN_FILL)))
        {
            levels.fill(0);
            continue;
        }
        for (column, level) in levels.iter_mut().enumerate() {
            let (is_wet, left, right) =
                (own[column] >= SHOWN_FILL, column.saturating_sub(1), (column + 1).min(columns - 1));
            if [own[left], own[right], below[column], above[column]].iter().all(|&fill| (fill >= SHOWN_FILL) == is_wet)
            {
                *level = if is_wet { FULL_LEVEL } else { 0 };
            } else {
                follow(level, own[column] / (2.0 * SHOWN_FILL), FULL_LEVEL);
            }
        }
    }
}

fn follow(level: &mut u8, share: f32, full: u8) {
    let wanted = share.min(1.0) * f32::from(full);
    if (wanted - f32::from(*level)).abs() > HYSTERESIS {
        *level = (wanted + 0.5) as u8;
    }
}
