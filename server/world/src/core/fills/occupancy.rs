//! A grid of what is in a fill's way. The engine's broad phase cannot serve, since it sorts bodies only when it steps.

use ballroom_physics::{Bounds, Pose, Shape};
use ballroom_protocol::scene::Fill;
use glam::{UVec2, Vec2};

use crate::{core::Core, error::Invalid, shapes};

/// The tests of a disc that one test of a convex piece is worth.
const PIECE_TESTS: usize = 8;
/// The same, for filing something under a cell. It is high so that the grid's memory stays small.
const FILING_TESTS: usize = 16;
/// The same, for splitting one piece off a complex shape.
const SPLIT_TESTS: usize = 64;

enum Obstacle {
    Disc(Vec2, f32),
    /// A simple shape, its pose within its body, and the body's pose.
    Solid(Shape, Pose, Pose),
}

pub(super) struct Occupancy<'a> {
    area: Bounds,
    counts: UVec2,
    obstacles: Vec<Obstacle>,
    /// For each cell, the places in `obstacles` of those that may reach it.
    cells: Vec<Vec<u32>>,
    tests_left: &'a mut usize,
}

impl<'a> Occupancy<'a> {
    /// Bitmaps, chains and compounds are filed part by part, so that a test meets only the parts that are near.
    pub(super) fn around(fill: &Fill, core: &Core, tests_left: &'a mut usize) -> Result<Self, Invalid> {
        let area = Bounds::around(fill.body.position.into(), Vec2::from(fill.size) / 2.0);
        let (mut solids, mut parts_of_complex) = (Vec::new(), 0);
        for record in core.bodies.records().iter().filter(|record| !record.body.sensor) {
            let (shape, pose) = (&core.engine.spec(record.handle).shape, core.engine.pose(record.handle));
            spend(tests_left, 1)?;
            if !Bounds::around(pose.position, Vec2::splat(record.reach)).intersects(area) {
                continue;
            }
            if shape.piece_count() == 1 {
                solids.push((shape.clone(), Pose::default(), pose));
            } else {
                spend(tests_left, SPLIT_TESTS * shape.piece_count())?;
                let parts = shapes::split(&record.body.shape);
                parts_of_complex += parts.len() as u32;
                solids.extend(parts.into_iter().map(|(part, within)| (part, within, pose)));
            }
        }

        let cell_count = fill.count + parts_of_complex + 1;
        let side = (area.size().element_product() / cell_count as f32).sqrt();
        let counts = (area.size() / side).as_uvec2().clamp(UVec2::ONE, UVec2::splat(cell_count));
        let cells = vec![Vec::new(); counts.element_product() as usize];
        let mut grid = Self { area, counts, obstacles: Vec::new(), cells, tests_left };
        for (shape, within, pose) in solids {
            let bounds = shape.bounds(Pose::new(pose.to_world(within.position), pose.angle + within.angle));
            if bounds.intersects(area) {
                grid.add(Obstacle::Solid(shape, within, pose), bounds)?;
            }
        }
        Ok(grid)
    }

    pub(super) fn add_disc(&mut self, centre: Vec2, radius: f32) -> Result<(), Invalid> {
        self.add(Obstacle::Disc(centre, radius), Bounds::around(centre, Vec2::splat(radius)))
    }

    pub(super) fn overlaps(&mut self, centre: Vec2, radius: f32) -> Result<bool, Invalid> {
        let mut tests = 0;
        let overlaps = self.cells_under(Bounds::around(centre, Vec2::splat(radius))).any(|cell| {
            tests += 1;
            self.cells[cell].iter().any(|&index| match &self.obstacles[index as usize] {
                Obstacle::Disc(other, other_radius) => {
                    tests += 1;
                    centre.distance(*other) < radius + other_radius
                }
                Obstacle::Solid(shape, within, pose) => {
                    tests += PIECE_TESTS * shape.piece_count();
                    shape.nearest(within.to_local(pose.to_local(centre))).distance < radius
                }
            })
        });
        spend(self.tests_left, tests).map(|()| overlaps)
    }

    fn add(&mut self, obstacle: Obstacle, bounds: Bounds) -> Result<(), Invalid> {
        for cell in self.cells_under(bounds) {
            spend(self.tests_left, FILING_TESTS)?;
            self.cells[cell].push(self.obstacles.len() as u32);
        }
        self.obstacles.push(obstacle);
        Ok(())
    }

    fn cells_under(&self, bounds: Bounds) -> impl Iterator<Item = usize> + use<> {
        let cell_of = |point: Vec2| ((point - self.area.min) / self.area.size() * self.counts.as_vec2()).as_uvec2();
        let [first, last] = [bounds.min, bounds.max].map(|corner| cell_of(corner).min(self.counts - 1));
        let columns = self.counts.x;
        (first.y..=last.y).flat_map(move |row| (first.x..=last.x).map(move |column| (row * columns + column) as usize))
    }
}

fn spend(tests_left: &mut usize, tests: usize) -> Result<(), Invalid> {
    *tests_left = tests_left.checked_sub(tests).ok_or_else(|| {
        let cause =
            "finding places for these bodies passes the budget of work; put fewer or simpler shapes in their way";
        Invalid::full(cause).under("count")
    })?;
    Ok(())
}
