//! What every scene has, and the order in which a tick moves it.

use std::collections::{BTreeMap, BTreeSet};

use ballroom_physics::{ContactEvent, Engine, Settings};
use ballroom_protocol::{BodyId, event::Event, scene::Scene};
use glam::Vec2;

use crate::{
    Setup, WorldLimits,
    air::Air,
    bodies::Bodies,
    boundaries::{Areas, walls},
    edits::History,
    effects::triggers::Watched,
    fireworks::Fireworks,
    hands::Hands,
    joints::Joints,
    movers::Script,
    players::Players,
    props::Props,
    random::Random,
    stage::Stage,
};

/// Events kept until someone takes them. Later ones are dropped.
const MOST_EVENTS: usize = 1_024;

/// The state that effects act on. Each topic adds its own methods, in its own module.
#[derive(Clone)]
pub(crate) struct Room {
    pub(crate) tick: u64,
    pub(crate) paused: bool,
    pub(crate) limits: WorldLimits,
    pub(crate) random: Random,
    pub(crate) engine: Engine,
    pub(crate) stage: Stage,
    pub(crate) air: Air,
    pub(crate) areas: Areas,
    pub(crate) bodies: Bodies,
    /// The bodies that have movers.
    pub(crate) scripts: BTreeMap<BodyId, Script>,
    /// The bodies that are steered, or have a steady force.
    pub(crate) driven: BTreeSet<BodyId>,
    pub(crate) joints: Joints,
    pub(crate) players: Players,
    pub(crate) hands: Hands,
    pub(crate) fireworks: Fireworks,
    pub(crate) history: History,
    pub(crate) watched: Watched,
    pub(crate) props: Props,
    /// The bodies that have changed place since the last frame without travelling there.
    pub(crate) jumped: BTreeSet<BodyId>,
    /// The touches that began on this tick, among bodies that report them.
    pub(crate) meetings: Vec<Meeting>,
    pub(crate) events: Vec<Event>,
}

/// Two bodies beginning to touch.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    pub(crate) touched: BodyId,
    pub(crate) visitor: BodyId,
    /// Points from the touched body to the visitor.
    pub(crate) normal: Vec2,
}

impl Meeting {
    pub(crate) fn reversed(self) -> Self {
        Self { touched: self.visitor, visitor: self.touched, normal: -self.normal }
    }
}

impl Room {
    /// A checked scene's room, before any body is added.
    pub(crate) fn empty(scene: &Scene, setup: Setup) -> Self {
        let world = &scene.world;
        let mut engine = Engine::new(Settings {
            size: world.size.into(),
            gravity: world.gravity.into(),
            sleep: world.sleep,
            walls: walls(world.boundary, world.bounce),
        });
        engine.set_wind(world.wind.into());
        let mut props = Props::default();
        Self {
            tick: 0,
            paused: false,
            limits: setup.limits,
            random: Random::new(setup.seed),
            stage: Stage::new(scene, &mut props),
            air: Air::default(),
            areas: Areas::new(scene, &mut engine, &mut props),
            bodies: Bodies::starting_at(setup.first_body),
            scripts: BTreeMap::new(),
            driven: BTreeSet::new(),
            joints: Joints::default(),
            players: Players::default(),
            hands: Hands::default(),
            fireworks: Fireworks::new(scene.fireworks.clone()),
            history: History::default(),
            watched: Watched::by(scene),
            jumped: BTreeSet::new(),
            meetings: Vec::new(),
            events: Vec::new(),
            engine,
            props,
        }
    }

    /// One tick. Only the engine looks at every body; the rest costs in proportion to what is going on.
    pub(crate) fn step(&mut self) {
        self.air.puffs.clear();
        self.step_hands();
        self.step_movers();
        self.step_driving();
        self.step_motors();
        self.engine.step();
        self.tick += 1;
        self.collect_contacts();
        self.step_boundaries();
        self.step_fireworks();
    }

    pub(crate) fn report(&mut self, event: Event) {
        if self.events.len() < MOST_EVENTS {
            self.events.push(event);
        }
    }

    fn collect_contacts(&mut self) {
        self.meetings.clear();
        for &event in self.engine.contact_events() {
            let (ContactEvent::Began(contact) | ContactEvent::Ended(contact)) = event;
            let touching = matches!(event, ContactEvent::Began(_));
            // The other may be a wall, or either may have been removed.
            let find = |body: Option<_>| body.filter(|&body| self.engine.contains(body)).map(|body| self.id_of(body));
            let ids = [Some(contact.a), contact.b].map(find);
            let [Some(a), Some(b)] = ids.map(|id| self.bodies.get(id?)) else { continue };
            if touching {
                self.meetings.push(Meeting { touched: a.id, visitor: b.id, normal: contact.normal });
            }
            if self.events.len() < MOST_EVENTS && (a.body.report_contacts || b.body.report_contacts) {
                let names = [a, b].map(|record| record.body.name.clone());
                self.events.push(Event::Contact { ids: [a.id, b.id], names, touching });
            }
        }
    }
}
