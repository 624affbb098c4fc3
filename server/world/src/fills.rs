//! Turns a scene's fills into bodies.

use ballroom_physics::{BodyHandle, Bounds, Engine};
use ballroom_protocol::{
    Color,
    scene::{Body, Fill, Paint, Scene},
};
use glam::{UVec2, Vec2};

use crate::{Invalid, random::Random, room::Room};

/// Sizes, and blended colours, that a fill uses. Few distinct looks keep a newcomer's first snapshot small.
const GRADES: f32 = 24.0;
/// Places tried for one body. This many fill about half of a rectangle before they fail.
const TRIES: usize = 2_000;

impl Room {
    pub(crate) fn load_fills(&mut self, scene: &Scene) -> Result<(), Invalid> {
        for (index, fill) in scene.fills.iter().enumerate() {
            self.load_fill(fill).map_err(|fault| fault.under_item("fills", index))?;
        }
        Ok(())
    }

    fn load_fill(&mut self, fill: &Fill) -> Result<(), Invalid> {
        let mut grades: Vec<f32> = (0..fill.count).map(|_| graded(self.random.within([0.0, 1.0]))).collect();
        // The large ones are hard to fit, so they go first.
        grades.sort_by(|a, b| b.total_cmp(a));
        let reach = fill.body.shape.reach();
        let mut taken = Obstacles::around(fill, self);
        let mut bodies = Vec::with_capacity(grades.len());
        for grade in grades {
            let radius = reach * scale(fill, grade);
            let position = self.free_place(fill, radius, &taken).ok_or_else(|| {
                let cause = format!("only {} of these bodies fit; make them fewer or `size` larger", bodies.len());
                Invalid::new(cause).under("count")
            })?;
            taken.insert(Obstacle::Disc(position, radius), Bounds::around(position, Vec2::splat(radius)));
            bodies.push(vary(fill, position, grade, &mut self.random));
        }
        // The viewer colours by id, and ids in order of size would show.
        self.random.shuffle(&mut bodies);
        bodies.into_iter().try_for_each(|body| {
            self.check_inside(&body).map_err(|fault| fault.under("body"))?;
            self.add_body(body, None).map(drop)
        })
    }

    fn free_place(&mut self, fill: &Fill, radius: f32, taken: &Obstacles) -> Option<Vec2> {
        let leeway = (Vec2::from(fill.size) / 2.0 - radius).max(Vec2::ZERO);
        (0..TRIES).find_map(|_| {
            let offset = Vec2::new(self.random.around_zero(leeway.x), self.random.around_zero(leeway.y));
            let position = Vec2::from(fill.body.position) + offset;
            (!taken.overlap(position, radius, &self.engine)).then_some(position)
        })
    }
}

fn graded(share: f32) -> f32 {
    (share * GRADES).round() / GRADES
}

fn scale(fill: &Fill, grade: f32) -> f32 {
    fill.scale.map_or(1.0, |[least, greatest]| least * (greatest / least).powf(grade * grade))
}

fn vary(fill: &Fill, position: Vec2, grade: f32, random: &mut Random) -> Body {
    let template = &fill.body;
    let thrown = fill.speed.map_or(Vec2::ZERO, |speed| random.direction() * random.within(speed));
    let place = (position - Vec2::from(template.position)) / Vec2::from(fill.size) + 0.5;
    let color = (!fill.colors.is_empty()).then(|| match fill.paint {
        Paint::Random => random.pick(&fill.colors),
        Paint::Across => blend(&fill.colors, graded(place.x)),
        Paint::Upward => blend(&fill.colors, graded(place.y)),
        Paint::Size => blend(&fill.colors, grade),
    });
    Body {
        shape: template.shape.scaled(scale(fill, grade)),
        position: position.into(),
        velocity: (Vec2::from(template.velocity) + thrown).into(),
        spin: fill.spin.map_or(template.spin, |spin| random.within(spin)),
        density: fill.density.map(|density| random.within(density)).or(template.density),
        restitution: fill.restitution.map_or(template.restitution, |restitution| random.within(restitution)),
        color: color.or(template.color),
        ..template.clone()
    }
}

fn blend(colors: &[Color], share: f32) -> Color {
    let last = colors.len() - 1;
    let along = share.clamp(0.0, 1.0) * last as f32;
    colors[along as usize].mix(colors[(along as usize + 1).min(last)], along.fract())
}

#[derive(Clone, Copy)]
enum Obstacle {
    Body(BodyHandle),
    Disc(Vec2, f32),
}

/// A grid of what is in a fill's way. The engine's index cannot serve, since it sorts bodies only when it steps.
struct Obstacles {
    area: Bounds,
    counts: UVec2,
    cells: Vec<Vec<Obstacle>>,
}

impl Obstacles {
    fn around(fill: &Fill, room: &Room) -> Self {
        let area = Bounds::around(fill.body.position.into(), Vec2::from(fill.size) / 2.0);
        let side = (area.size().element_product() / (fill.count + 1) as f32).sqrt();
        let counts = (area.size() / side).as_uvec2().clamp(UVec2::ONE, UVec2::splat(fill.count + 1));
        let mut obstacles = Self { area, counts, cells: vec![Vec::new(); counts.element_product() as usize] };
        for record in room.bodies.records().iter().filter(|record| !record.body.sensor) {
            let bounds = room.engine.spec(record.handle).shape.bounds(room.engine.pose(record.handle));
            if bounds.intersects(area) {
                obstacles.insert(Obstacle::Body(record.handle), bounds);
            }
        }
        obstacles
    }

    fn cells_under(&self, bounds: Bounds) -> impl Iterator<Item = usize> + use<> {
        let cell_of = |point: Vec2| ((point - self.area.min) / self.area.size() * self.counts.as_vec2()).as_uvec2();
        let [first, last] = [bounds.min, bounds.max].map(|corner| cell_of(corner).min(self.counts - 1));
        let columns = self.counts.x;
        (first.y..=last.y).flat_map(move |row| (first.x..=last.x).map(move |column| (row * columns + column) as usize))
    }

    fn insert(&mut self, obstacle: Obstacle, bounds: Bounds) {
        self.cells_under(bounds).for_each(|cell| self.cells[cell].push(obstacle));
    }

    fn overlap(&self, centre: Vec2, radius: f32, engine: &Engine) -> bool {
        let mut near = self.cells_under(Bounds::around(centre, Vec2::splat(radius))).flat_map(|cell| &self.cells[cell]);
        near.any(|obstacle| match *obstacle {
            Obstacle::Disc(other, other_radius) => centre.distance(other) < radius + other_radius,
            Obstacle::Body(body) => {
                engine.spec(body).shape.nearest(engine.pose(body).to_local(centre)).distance < radius
            }
        })
    }
}
