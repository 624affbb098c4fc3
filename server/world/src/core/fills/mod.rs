//! Turns a scene's fills into bodies.

mod occupancy;

use ballroom_protocol::{
    Color,
    scene::{Body, Fill, Paint, Scene},
};
use glam::Vec2;

use self::occupancy::Occupancy;
use super::{Core, random::Random};
use crate::{budget::Usage, error::Invalid, shapes};

/// Sizes, and blended colours, that a fill uses. Few distinct looks keep a newcomer's first snapshot small.
const GRADES: f32 = 24.0;
/// Places tried for one body. This many fill about half of a rectangle before they fail.
const TRIES: usize = 2_000;
/// The overlap tests that placing all of a scene's fills may take, and how many more for each of their bodies. For
/// 25,000 bodies they come to under a second.
const BASE_TESTS: usize = 30_000_000;
const TESTS_PER_BODY: usize = 2_000;

impl Core {
    pub(super) fn load_fills(&mut self, scene: &Scene) -> Result<(), Invalid> {
        let count: usize = scene.fills.iter().map(|fill| fill.count as usize).sum();
        let mut tests_left = BASE_TESTS + TESTS_PER_BODY * count;
        for (index, fill) in scene.fills.iter().enumerate().filter(|(_, fill)| fill.count > 0) {
            self.load_fill(fill, &mut tests_left).map_err(|fault| fault.under_item("fills", index))?;
        }
        Ok(())
    }

    fn load_fill(&mut self, fill: &Fill, tests_left: &mut usize) -> Result<(), Invalid> {
        let pieces = shapes::solid(&fill.body.shape).map_err(|fault| fault.under("shape").under("body"))?.piece_count();
        let usage = Usage::of_body(&fill.body, pieces) * fill.count as usize;
        self.check_budget(usage).map_err(|fault| fault.under("count"))?;

        let mut grades: Vec<f32> = (0..fill.count).map(|_| graded(self.random.within([0.0, 1.0]))).collect();
        // The large ones are hard to fit, so they go first.
        grades.sort_by(|a, b| b.total_cmp(a));
        let reach = fill.body.shape.reach();
        let mut taken = Occupancy::around(fill, self, tests_left)?;
        let mut bodies = Vec::with_capacity(grades.len());
        for grade in grades {
            let radius = reach * scale(fill, grade);
            let position = free_place(fill, radius, &mut taken, &mut self.random)?.ok_or_else(|| {
                let cause = format!("only {} of these bodies fit; make them fewer or `size` larger", bodies.len());
                Invalid::new(cause).under("count")
            })?;
            taken.add_disc(position, radius)?;
            bodies.push(vary(fill, position, grade, &mut self.random));
        }
        // The viewer colours by id, and ids in order of size would show.
        self.random.shuffle(&mut bodies);
        bodies.into_iter().try_for_each(|body| {
            self.check_inside(&body).map_err(|fault| fault.under("body"))?;
            self.add_body(body, None).map(drop)
        })
    }
}

fn free_place(fill: &Fill, radius: f32, taken: &mut Occupancy, random: &mut Random) -> Result<Option<Vec2>, Invalid> {
    let leeway = (Vec2::from(fill.size) / 2.0 - radius).max(Vec2::ZERO);
    for _ in 0..TRIES {
        let offset = Vec2::new(random.around_zero(leeway.x), random.around_zero(leeway.y));
        let position = Vec2::from(fill.body.position) + offset;
        if !taken.overlaps(position, radius)? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

fn graded(share: f32) -> f32 {
    (share * GRADES).round() / GRADES
}

fn scale(fill: &Fill, grade: f32) -> f32 {
    fill.scale.map_or(1.0, |[least, greatest]| least * libm::powf(greatest / least, grade * grade))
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
