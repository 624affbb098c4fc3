//! The liquid of one room, and its tick, stage by stage.

use fearless_simd::Level;
use glam::{Vec2, Vec3A};

use crate::{
    BodyPiece, Edges, FluidSettings, ImmersedBody, Particle, Stirrer, TICK, advection,
    grid::StaggeredGrid,
    jobs::each_job,
    layout::GridLayout,
    projection::Projection,
    solids::{CutCells, Obstacles, Reactions, SmallBodies},
    transfer,
};

/// With fewer particles, handing work to other threads costs more than it saves.
const PARALLEL_PARTICLES: usize = 16_000;

/// Cells. The pressure at this depth fills any gap.
const FLOODING_DEPTH: f32 = 2.5;

/// A liquid. A clone carries on exactly as the original would.
#[derive(Clone)]
pub struct Fluid {
    /// They keep their order. Between steps, any may be added, changed or removed.
    pub particles: Vec<Particle>,
    /// What stirs the liquid on the next step.
    pub stirrers: Vec<Stirrer>,
    settings: FluidSettings,
    simd_level: Level,
    pub(crate) grid: StaggeredGrid,
    projection: Projection,
    pub(crate) obstacles: Obstacles,
    reactions: Reactions,
    /// The root mean square and the greatest of the particles' speeds, once a step has been taken.
    speeds: Option<[f32; 2]>,
    is_overloaded: bool,
}

impl Fluid {
    /// A room with no particles.
    pub fn new(settings: FluidSettings) -> Self {
        let layout = GridLayout::new(settings);
        Self {
            particles: Vec::new(),
            stirrers: Vec::new(),
            settings,
            simd_level: Level::new(),
            grid: StaggeredGrid::new(layout),
            projection: Projection::new(layout),
            obstacles: Obstacles::new(layout),
            reactions: Reactions::default(),
            speeds: None,
            is_overloaded: false,
        }
    }

    /// The memory that the grid of such a liquid takes.
    pub fn grid_bytes(settings: FluidSettings) -> usize {
        /// The fields of the faces, the cells, the solves and the obstacles.
        const FIELDS: usize = 18 + 5 + 10 + 1;
        FIELDS * size_of::<f32>() * GridLayout::new(settings).len()
    }

    /// What it was made with.
    pub fn settings(&self) -> FluidSettings {
        self.settings
    }

    /// Uses narrower instructions than the processor's best. No result changes.
    pub fn set_simd_level(&mut self, level: Level) {
        self.simd_level = level;
    }

    /// The root mean square and the greatest of the particles' speeds in the last step.
    pub fn speeds(&self) -> [f32; 2] {
        self.speeds.unwrap_or_default()
    }

    /// Whether the last step had more to do among the bodies than it may, and so held particles still or left pieces out.
    pub fn is_overloaded(&self) -> bool {
        self.is_overloaded
    }

    /// The most cells that a step visits to list a piece, when no point of it is faster than `speed`.
    pub fn cells_to_list(&self, piece: &BodyPiece, speed: f32) -> usize {
        Obstacles::cells_to_list(self.grid.layout, piece, speed * TICK)
    }

    /// Advances by a tick, just after the `bodies` have. They must be in the order of their ids. Returns the force and
    /// the torque to apply to each throughout its next tick. A large liquid uses the current rayon pool.
    pub fn step(&mut self, gravity: Vec2, edges: Edges, bodies: &[ImmersedBody]) -> Vec<(Vec2, f32)> {
        let parallel = self.particles.len() >= PARALLEL_PARTICLES && rayon::current_num_threads() > 1;
        if parallel {
            // Entering the pool once saves a hand-over at every stage.
            rayon::scope(|_| self.run_stages(gravity, edges, bodies, true))
        } else {
            self.run_stages(gravity, edges, bodies, false)
        }
    }

    fn run_stages(&mut self, gravity: Vec2, edges: Edges, bodies: &[ImmersedBody], parallel: bool) -> Vec<(Vec2, f32)> {
        let Self { particles, grid, obstacles, reactions, settings, .. } = self;
        let (layout, area) = (grid.layout, settings.spacing * settings.spacing);
        let (cell_mass, particle_mass) = (settings.density * layout.side * layout.side, settings.density * area);

        reactions.begin(bodies, settings.density, layout);
        obstacles.place(layout, bodies, &reactions.list);
        let collisions = advection::advect(particles, layout, edges, obstacles, parallel);
        reactions.take_hits(collisions.iter().flat_map(|job| &job.hits), particle_mass);
        cross_edges(particles, layout.size, edges);
        self.is_overloaded = obstacles.is_full() || collisions.iter().any(|job| job.any_skipped);
        if collisions.iter().any(|job| job.any_wedged) {
            self.remove_buried();
        }

        let cut_cells = self.fill_grid(gravity, edges, None, parallel);
        let Self { particles, grid, projection, reactions, settings, .. } = self;
        let mut small_bodies = SmallBodies::new(grid, bodies, &reactions.list, gravity);
        small_bodies.drag_liquid(grid, &reactions.list, settings.density, particle_mass);
        small_bodies.make_room(grid, particles, particle_mass);
        self.stirrers.drain(..).for_each(|stirrer| stirrer.drag_liquid(grid));
        for (axis, faces) in grid.faces.iter_mut().enumerate() {
            faces.accelerate(&grid.blocks, &grid.liquid, gravity, axis);
        }
        cut_cells.rub(grid, &mut reactions.list, gravity, cell_mass);

        projection.prepare(grid);
        let (coupled, couplings) =
            cut_cells.couple(grid, &reactions.list, &mut projection.pressure.residual, cell_mass);
        projection.solve(grid, &couplings, self.speeds.is_none(), self.simd_level, parallel);
        let pressure = &projection.pressure.solution;
        for (body, coupling) in coupled.into_iter().zip(&couplings) {
            reactions.list[body].add(coupling.push(pressure) * cell_mass);
        }
        cut_cells.stop_at_solids(grid, &reactions.list, pressure);
        if edges == Edges::Walls {
            grid.faces.iter_mut().enumerate().for_each(|(axis, faces)| faces.stop_at_walls(layout, axis, pressure));
        }
        small_bodies.push_bodies(grid, &mut reactions.list, gravity);

        projection.publish(grid);
        let speeds = each_job(particles, parallel, |job| transfer::from_grid(job, grid));
        let [total, greatest] = speeds.iter().fold([0.0_f32; 2], |all, job| [all[0] + job[0], all[1].max(job[1])]);
        self.speeds = Some([(total / particles.len().max(1) as f32).sqrt(), greatest.sqrt()]);
        let force = |impulse: Vec3A| (impulse.truncate() / TICK, impulse.z / TICK);
        reactions.list.iter().map(|reaction| force(reaction.impulse())).collect()
    }

    /// Brings what is seen of the liquid up to date without a step, as when particles have been added or removed.
    pub fn refresh(&mut self, gravity: Vec2, edges: Edges, bodies: &[ImmersedBody]) {
        let mut reactions = Reactions::default();
        reactions.begin(bodies, self.settings.density, self.grid.layout);
        self.obstacles.place(self.grid.layout, bodies, &reactions.list);
        self.fill_grid(gravity, edges, Some(&reactions), false);
    }

    fn fill_grid(&mut self, gravity: Vec2, edges: Edges, reactions: Option<&Reactions>, parallel: bool) -> CutCells {
        let (in_cells, grid) = (self.settings.spacing / self.grid.layout.side, &mut self.grid);
        grid.clear();
        transfer::to_grid(&self.particles, grid, in_cells * in_cells, &self.obstacles, parallel);
        grid.open(edges);
        let cut_cells = CutCells::new(grid, &self.obstacles, &reactions.unwrap_or(&self.reactions).list);
        grid.measure_fill(&self.projection.pressure.solution, FLOODING_DEPTH * gravity.length().max(1.0) * TICK);
        cut_cells
    }

    /// Removes the particles that lie well inside fixed or scripted bodies, as the last step or refresh placed those.
    /// A step pushes such particles out, and removes only those for which it finds no way.
    pub fn remove_buried(&mut self) {
        let (layout, depth) = (self.grid.layout, self.settings.spacing / 4.0);
        self.particles.retain(|particle| !self.obstacles.is_buried(layout, particle.position, depth));
    }

    /// How full of liquid a place was in the last step: 0 in the air, a half at the surface, and about 1 below it.
    pub fn fill_at(&self, point: Vec2) -> f32 {
        self.grid.layout.sample(&self.grid.fill, point)
    }

    /// The corners of the upright rectangle that holds every particle.
    pub fn bounds(&self) -> [Vec2; 2] {
        let positions = self.particles.iter().map(|particle| particle.position);
        let first = positions.clone().next().unwrap_or_default();
        positions.fold([first; 2], |[min, max], at| [min.min(at), max.max(at)])
    }

    /// Whether a rectangle may have been within two cells of a particle in the last step. Its size costs nothing.
    pub fn is_near(&self, min: Vec2, max: Vec2) -> bool {
        let layout = self.grid.layout;
        self.grid.blocks.any_between(layout, layout.cell_at(min), layout.cell_at(max))
    }
}

fn cross_edges(particles: &mut Vec<Particle>, size: Vec2, edges: Edges) {
    match edges {
        Edges::Walls => {}
        Edges::Remove => particles.retain(|Particle { position, .. }| position.clamp(Vec2::ZERO, size) == *position),
        Edges::Wrap => particles.iter_mut().for_each(|Particle { position, .. }| *position = position.rem_euclid(size)),
    }
}
