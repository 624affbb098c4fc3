//! Rockets. The room knows where and when each one bursts; its sparks exist only in the viewer.

use std::collections::BTreeMap;

use ballroom_physics::Bounds;
use ballroom_protocol::{
    Color, PlayerId, PropId,
    command::{Launch, Shell},
    event::Event,
    prop::{FireworkProp, Prop},
    scene,
};
use glam::Vec2;

use crate::{Actor, Refusal, TICK, air::Puff, room::Room, ticks};

/// Ticks from a burst until its last spark has faded.
const AFTERGLOW: u64 = ticks(5.0);
/// Rockets that a guest may launch in one go.
const VOLLEY: u64 = 12;
/// Ticks in which a guest earns another rocket.
const RELOAD: u64 = ticks(0.5);
/// Ticks for which a player's rocket holds back the automatic ones.
const COURTESY: u64 = ticks(4.0);

const COLORS: [u32; 9] = [0xff4d5e, 0xff8c42, 0xffd166, 0x7bf17b, 0x3ee6c4, 0x4cc9f0, 0x6f8cff, 0xb56bff, 0xff6bcb];

#[derive(Clone)]
pub(crate) struct Fireworks {
    pub(crate) settings: scene::Fireworks,
    rockets: Vec<(PropId, FireworkProp)>,
    /// The tick on which each guest has a full volley again.
    reloaded: BTreeMap<PlayerId, u64>,
    next_automatic: u64,
}

impl Fireworks {
    pub(crate) fn new(settings: scene::Fireworks) -> Self {
        Self { settings, rockets: Vec::new(), reloaded: BTreeMap::new(), next_automatic: 0 }
    }

    pub(crate) fn rockets(&self) -> impl Iterator<Item = &FireworkProp> {
        self.rockets.iter().map(|(_, rocket)| rocket)
    }

    fn take_from_volley(&mut self, guest: PlayerId, now: u64) -> Result<(), Refusal> {
        self.reloaded.retain(|_, tick| *tick > now);
        let reloaded = self.reloaded.entry(guest).or_insert(now);
        let wait = (*reloaded + RELOAD - now).saturating_sub(VOLLEY * RELOAD);
        if wait > 0 {
            return Err(Refusal::quota("you are out of rockets for a moment", Some(wait as f32 * TICK)));
        }
        *reloaded += RELOAD;
        Ok(())
    }
}

impl Room {
    /// Launches a player's rocket, within their quota.
    pub(crate) fn launch_for(&mut self, actor: Actor, launch: &Launch) -> Result<(), Refusal> {
        if launch.shell == Some(Shell::Text) && message(launch).is_none() {
            return Err(Refusal::invalid("text: the text shell needs something to spell"));
        }
        if self.fireworks.rockets.len() >= self.limits.rockets {
            return Err(Refusal::full(format!("the sky holds at most {} rockets", self.limits.rockets)));
        }
        if !actor.is_host {
            let is_ahead = |rocket: &&FireworkProp| rocket.launch_tick > self.tick;
            // Rockets that wait must leave space for those that are wanted now.
            if launch.delay > 0.0 && self.fireworks.rockets().filter(is_ahead).count() >= self.limits.rockets / 2 {
                return Err(Refusal::full("too many rockets are already waiting"));
            }
            self.fireworks.take_from_volley(actor.player, self.tick)?;
        }
        self.fireworks.next_automatic = self.tick + COURTESY;
        self.launch(launch, self.players.present.get(&actor.player).map(|player| player.name.clone()));
        Ok(())
    }

    /// Launches a rocket if the sky has space, choosing whatever `launch` leaves open.
    pub(crate) fn launch(&mut self, launch: &Launch, by: Option<String>) {
        if self.fireworks.rockets.len() >= self.limits.rockets {
            return;
        }
        let (size, random) = (self.stage.size(), &mut self.random);
        let anywhere = size * Vec2::new(random.within([0.12, 0.88]), random.within([0.5, 0.82]));
        let at = launch.at.map_or(anywhere, Vec2::from).clamp(Vec2::ZERO, size);
        let text = message(launch);
        let patterns = &Shell::ALL[..Shell::Text as usize];
        let launch_tick = self.tick + ticks(launch.delay);
        let rocket = FireworkProp {
            from: [(at.x + random.around_zero(0.12 * at.y)).clamp(0.0, size.x), 0.0],
            at: at.into(),
            launch_tick,
            burst_tick: launch_tick + ticks(0.45 + 0.75 * at.y / size.y),
            radius: self.stage.screen_height() * random.within([0.18, 0.25]),
            seed: random.seed(),
            shell: launch.shell.unwrap_or_else(|| if text.is_some() { Shell::Text } else { random.pick(patterns) }),
            color: launch.color.unwrap_or_else(|| Color::hex(random.pick(&COLORS))),
            text,
            by,
        };
        self.add_rocket(rocket);
    }

    pub(crate) fn add_rocket(&mut self, rocket: FireworkProp) {
        let prop = self.props.add(Prop::Firework(rocket.clone()));
        self.fireworks.rockets.push((prop, rocket));
    }

    pub(crate) fn step_fireworks(&mut self) {
        if let Some(mean) = self.fireworks.settings.auto
            && self.tick >= self.fireworks.next_automatic
        {
            self.fireworks.next_automatic = self.tick + ticks(mean * self.random.within([0.2, 1.8]));
            self.launch(&Launch::default(), None);
        }
        let bursting = self.fireworks.rockets().filter(|rocket| rocket.burst_tick == self.tick);
        for (at, radius, shell) in bursting.map(|rocket| (rocket.at, rocket.radius, rocket.shell)).collect::<Vec<_>>() {
            self.blast(at.into(), radius, self.fireworks.settings.push);
            self.report(Event::Burst { at, shell });
        }
        for (prop, _) in self.fireworks.rockets.extract_if(.., |(_, rocket)| rocket.burst_tick + AFTERGLOW <= self.tick)
        {
            self.props.remove(prop);
        }
    }

    /// Pushes bodies away from a point: by `speed` at the point itself, fading to nothing at `radius`.
    pub(crate) fn blast(&mut self, centre: Vec2, radius: f32, speed: f32) {
        self.air.puffs.push(Puff { centre, radius, outward: speed, onward: Vec2::ZERO });
        for handle in self.engine.in_bounds(Bounds::around(centre, Vec2::splat(radius))) {
            let state = self.engine.state(handle);
            let offset = state.position - centre;
            let push = speed * (1.0 - offset.length() / radius);
            if push > 0.0 && self.record_of(handle).is_free() {
                self.engine.set_velocity(handle, state.velocity + push * offset.normalize_or(Vec2::Y), state.spin);
            }
        }
    }
}

fn message(launch: &Launch) -> Option<String> {
    launch.text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}
