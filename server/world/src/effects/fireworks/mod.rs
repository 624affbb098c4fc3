//! Rockets. The room knows where and when each one bursts; its sparks exist only in the viewer.

mod launch;

use std::collections::BTreeMap;

use ballroom_protocol::{
    Color, PlayerId, PropId,
    command::{Command, Launch, Shell},
    event::Event,
    prop::{FireworkProp, Prop},
    scene::{self, Scene},
};
use glam::Vec2;

use self::launch::{MAX_DELAY, check_launch, flight, message, seconds_ahead};
use super::{CommandResult, Effect, Loaded, Transients};
use crate::{
    actor::{Actor, Outcome},
    check::{Checked, Checker, table},
    core::View,
    error::Refusal,
    math::{TICK, ticks},
    moderation::Moderation,
};

/// Rockets waiting, climbing or fading at once.
const MAX_ROCKETS: usize = 1_000;
/// Of those, the ones with pictures, which are a hundred times the size: in all, for guests, and for one guest.
const MAX_PICTURES: usize = 48;
const MAX_GUESTS_PICTURES: usize = 24;
const MAX_PICTURES_EACH: usize = 4;
/// Ticks from a burst until its last spark has faded.
const FADE_TICKS: u64 = ticks(5.0);
/// Rockets that a guest may launch at once, and the ticks in which they earn another: a token bucket.
const GUEST_BURST: u64 = 12;
const GUEST_REFILL: u64 = ticks(0.5);
/// Ticks after its launch for which a player's rocket holds back the automatic ones: until a message has been read.
const AUTO_PAUSE: u64 = ticks(6.0);
/// Seconds for which a guest's rocket also does so while it waits.
const GUEST_AUTO_PAUSE: f32 = 30.0;

const COLORS: [u32; 9] = [0xff4d5e, 0xff8c42, 0xffd166, 0x7bf17b, 0x3ee6c4, 0x4cc9f0, 0x6f8cff, 0xb56bff, 0xff6bcb];

#[derive(Clone)]
pub(super) struct Fireworks {
    settings: scene::Fireworks,
    rockets: Vec<Rocket>,
    /// The tick on which each guest's bucket is full again.
    refilled: BTreeMap<PlayerId, u64>,
    next_automatic: u64,
}

#[derive(Clone)]
struct Rocket {
    id: PropId,
    prop: FireworkProp,
    /// The person who launched it, unless that was a host or the scene.
    guest: Option<PlayerId>,
}

impl Effect for Fireworks {
    fn check(checker: &Checker) -> Checked {
        table("fireworks", checker.origin.ranges(&checker.scene.fireworks))
    }

    /// Every scene has them.
    fn load(scene: &Scene, _: &mut View) -> Loaded<Self> {
        let settings = scene.fireworks.clone();
        Ok(Some(Self { settings, rockets: Vec::new(), refilled: BTreeMap::new(), next_automatic: 0 }))
    }

    fn export(&self, _: &View, scene: &mut Scene) {
        scene.fireworks = self.settings.clone();
    }

    fn is_at_rest(&self) -> bool {
        self.rockets.is_empty()
    }

    fn check_command(command: &Command) -> Checked {
        if let Command::Firework(launch) = command { check_launch(launch) } else { Ok(()) }
    }

    fn save(&self, _: &View, transients: &mut Transients) {
        transients.rockets = self.rockets.iter().map(|rocket| rocket.prop.clone()).collect();
        let guests = self.rockets.iter().enumerate().filter_map(|(place, rocket)| Some((place, rocket.guest?)));
        transients.authors.rockets = guests.collect();
    }

    fn restore(&mut self, view: &mut View, transients: &Transients) {
        for (place, prop) in transients.rockets.iter().enumerate() {
            self.add(view, prop.clone(), transients.authors.rockets.get(&place).copied());
        }
    }

    fn moderate(&mut self, view: &mut View, moderation: &Moderation) {
        let now = view.tick();
        self.rockets.retain_mut(|Rocket { id, prop, guest }| {
            let Some(guest) = *guest else { return true };
            let is_muted = moderation.mutes_guest(guest);
            let is_cancelled = moderation.removed.contains(&guest)
                || (is_muted && (prop.text.is_some() || prop.picture.is_some()))
                || (moderation.guests_watch && prop.burst_tick > now);
            prop.by.take_if(|_| is_muted);
            view.props().show(*id, (!is_cancelled).then(|| Prop::Firework(prop.clone())));
            !is_cancelled
        });
    }

    fn after_step(&mut self, view: &mut View) {
        let now = view.tick();
        if let Some(mean) = self.settings.auto
            && now >= self.next_automatic
        {
            self.next_automatic = now + ticks(mean * view.random().within([0.2, 1.8]));
            self.launch(view, &Launch::default(), None);
        }
        for rocket in self.rockets.iter().map(|rocket| &rocket.prop).filter(|rocket| rocket.burst_tick == now) {
            view.blast(rocket.at.into(), rocket.radius, self.settings.push);
            view.report(Event::Burst { at: rocket.at, shell: rocket.shell });
        }
        for faded in self.rockets.extract_if(.., |rocket| rocket.prop.burst_tick + FADE_TICKS <= now) {
            view.props().remove(faded.id);
        }
    }

    fn tap_on_nothing(&mut self, view: &mut View, actor: Actor, at: Vec2) -> CommandResult {
        self.settings.tap.then(|| self.launch_for(view, actor, &Launch { at: Some(at.into()), ..Launch::default() }))
    }

    fn command(&mut self, view: &mut View, actor: Option<Actor>, command: &Command) -> CommandResult {
        if let (Command::CancelRockets, Some(actor)) = (command, actor) {
            self.cancel_waiting(view, actor);
            return Some(Ok(Outcome::PLAY));
        }
        let Command::Firework(launch) = command else { return None };
        let Some(actor) = actor else {
            self.launch(view, launch, None);
            return Some(Ok(Outcome::PLAY));
        };
        Some(self.launch_for(view, actor, launch))
    }
}

impl Fireworks {
    /// Launches a player's rocket, within their quota.
    fn launch_for(&mut self, view: &mut View, actor: Actor, launch: &Launch) -> Result<Outcome, Refusal> {
        let now = view.tick();
        if self.rockets.len() >= MAX_ROCKETS {
            return Err(Refusal::full(format!("the sky holds at most {MAX_ROCKETS} rockets")));
        }
        let wait = seconds_ahead(launch, now);
        if wait > MAX_DELAY {
            return Err(Refusal::invalid(format!("that tick is over {MAX_DELAY} s after the world's, which is {now}")));
        }
        if launch.picture.is_some() {
            self.check_space_for_picture(actor)?;
        }
        if !actor.is_host {
            // Rockets that wait must leave space for those that are wanted now.
            let waiting = self.rockets.iter().filter(|rocket| rocket.prop.launch_tick > now);
            if wait > 0.0 && waiting.count() >= MAX_ROCKETS / 2 {
                return Err(Refusal::full("too many rockets are already waiting"));
            }
            self.take_token(actor.person, now)?;
        }
        let wait = if actor.is_host { wait } else { wait.min(GUEST_AUTO_PAUSE) };
        self.next_automatic = self.next_automatic.max(now + ticks(wait) + AUTO_PAUSE);
        self.launch(view, launch, Some(actor));
        Ok(Outcome::PLAY)
    }

    fn check_space_for_picture(&self, actor: Actor) -> Result<(), Refusal> {
        let pictures = || self.rockets.iter().filter(|rocket| rocket.prop.picture.is_some()).map(|rocket| rocket.guest);
        let guests = || pictures().flatten();
        if !actor.is_host && guests().filter(|guest| *guest == actor.person).count() >= MAX_PICTURES_EACH {
            return Err(Refusal::quota(format!("you may have {MAX_PICTURES_EACH} pictures in the sky at once"), None));
        }
        if pictures().count() >= MAX_PICTURES || (!actor.is_host && guests().count() >= MAX_GUESTS_PICTURES) {
            return Err(Refusal::full("the sky holds no more pictures just now"));
        }
        Ok(())
    }

    fn cancel_waiting(&mut self, view: &mut View, actor: Actor) {
        let (now, guest) = (view.tick(), (!actor.is_host).then_some(actor.person));
        for rocket in self.rockets.extract_if(.., |rocket| rocket.guest == guest && rocket.prop.launch_tick > now) {
            view.props().remove(rocket.id);
        }
        if actor.is_host {
            self.next_automatic = self.next_automatic.min(now + AUTO_PAUSE);
        }
    }

    fn take_token(&mut self, guest: PlayerId, now: u64) -> Result<(), Refusal> {
        self.refilled.retain(|_, tick| *tick > now);
        let refilled = self.refilled.entry(guest).or_insert(now);
        let wait = (*refilled + GUEST_REFILL - now).saturating_sub(GUEST_BURST * GUEST_REFILL);
        if wait > 0 {
            return Err(Refusal::quota("you are out of rockets for a moment", Some(wait as f32 * TICK)));
        }
        *refilled += GUEST_REFILL;
        Ok(())
    }

    /// Launches a rocket if the sky has space, choosing whatever `launch` leaves open.
    fn launch(&mut self, view: &mut View, launch: &Launch, actor: Option<Actor>) {
        if self.rockets.len() >= MAX_ROCKETS {
            return;
        }
        let (size, screen, now) = (view.size(), view.screen_height(), view.tick());
        // A rocket that is set for a tick belongs to a show, and carries nobody's name.
        let is_cue = launch.launch_tick.or(launch.burst_tick).is_some();
        let by =
            actor.filter(|_| !is_cue).and_then(|actor| view.player(actor.player)).map(|player| player.name.clone());
        let random = view.random();
        let anywhere = size * Vec2::new(random.within([0.12, 0.88]), random.within([0.5, 0.82]));
        let at = launch.at.map_or(anywhere, Vec2::from).clamp(Vec2::ZERO, size);
        let (text, picture) = (message(launch), launch.picture.clone());
        let (launch_tick, burst_tick) = flight(launch, at.y, size.y, now);
        let implied = picture.as_ref().map(|_| Shell::Picture).or(text.as_ref().map(|_| Shell::Text));
        let patterns = &Shell::ALL[..Shell::Text as usize];
        let rocket = FireworkProp {
            from: [(at.x + random.around_zero(0.12 * at.y)).clamp(0.0, size.x), 0.0],
            at: at.into(),
            launch_tick,
            burst_tick,
            radius: screen * random.within([0.18, 0.25]),
            seed: random.seed(),
            shell: launch.shell.or(implied).unwrap_or_else(|| random.pick(patterns)),
            color: launch.color.unwrap_or_else(|| Color::hex(random.pick(&COLORS))),
            text,
            picture,
            by,
        };
        self.add(view, rocket, actor.filter(|actor| !actor.is_host).map(|guest| guest.person));
    }

    fn add(&mut self, view: &mut View, prop: FireworkProp, guest: Option<PlayerId>) {
        self.rockets.push(Rocket { id: view.props().add(Prop::Firework(prop.clone())), prop, guest });
    }
}
