//! Gusts, rain and snow. The viewer works out every drop and flake; only the wind and the lying snow are kept here.

mod lying;

use std::{collections::BTreeMap, hash::DefaultHasher};

use ballroom_protocol::{
    PropId,
    command::Command,
    prop::{Prop, WeatherProp},
    scene::{self, Scene},
};
use glam::Vec2;

use self::lying::LyingSnow;
use super::{Effect, hash_floats};
use crate::{Actor, Outcome, Refusal, TICKS_PER_SECOND, room::Room};

/// The waves that make up gusts: each one's share, and its radians a second. No rate is a multiple of another, so the
/// pattern does not repeat.
const WAVES: [[f32; 2]; 3] = [[0.55, 0.41], [0.3, 0.97], [0.15, 2.33]];

#[derive(Clone)]
pub(super) struct Weather {
    gusts: f32,
    rain: Option<f32>,
    snow: Option<f32>,
    lying: Option<LyingSnow>,
    prop: PropId,
}

impl Weather {
    pub(super) fn load(scene: &Scene, room: &mut Room) -> Option<Self> {
        let settings @ &scene::Weather { gusts, rain, snow, .. } = scene.weather.as_ref()?;
        let has_snow = snow.is_some() || !settings.ground_snow.is_empty() || !settings.roof_snow.is_empty();
        let lying = has_snow.then(|| LyingSnow::new(settings, room));
        let weather = Self { gusts, rain, snow, lying, prop: room.props.reserve() };
        weather.show(room);
        Some(weather)
    }

    fn waves(&self) -> [[f32; 2]; 3] {
        WAVES.map(|[share, rate]| [share * self.gusts, rate])
    }

    fn show(&self, room: &mut Room) {
        let prop = WeatherProp { gusts: self.waves().to_vec(), rain: self.rain, snow: self.snow };
        room.props.set(self.prop, Prop::Weather(prop));
    }
}

impl Effect for Weather {
    fn export(&self, _: &Room, scene: &mut Scene) {
        let (ground_snow, roof_snow) = self.lying.as_ref().map(LyingSnow::depths).unwrap_or_default();
        scene.weather =
            Some(scene::Weather { gusts: self.gusts, rain: self.rain, snow: self.snow, ground_snow, roof_snow });
    }

    fn before_step(&mut self, room: &mut Room) {
        if self.gusts > 0.0 {
            let seconds = room.tick as f64 / f64::from(TICKS_PER_SECOND);
            let swell: f32 =
                self.waves().map(|[share, rate]| share * (f64::from(rate) * seconds).sin() as f32).iter().sum();
            room.air.gust = Vec2::from(room.stage.settings.wind) * swell;
            room.engine.set_wind(room.wind());
        }
    }

    fn after_step(&mut self, room: &mut Room) {
        if let Some(lying) = &mut self.lying {
            lying.step(room, self.snow.unwrap_or(0.0), self.rain.unwrap_or(0.0));
        }
    }

    fn points(&self, points: &mut BTreeMap<PropId, Vec<Vec2>>) {
        points.extend(self.lying.as_ref().map(|lying| (self.prop, lying.points())));
    }

    fn hash(&self, hasher: &mut DefaultHasher) {
        let (ground, roofs) = self.lying.as_ref().map(LyingSnow::depths).unwrap_or_default();
        hash_floats(ground.into_iter().chain(roofs).chain(self.rain).chain(self.snow), hasher);
    }

    fn command(&mut self, room: &mut Room, _: Actor, command: &Command) -> Option<Result<Outcome, Refusal>> {
        let &Command::Weather { rain, snow } = command else { return None };
        for (name, wanted, now) in [("rain", rain, self.rain), ("snow", snow, self.snow)] {
            if wanted.is_some() && now.is_none() {
                return Some(Err(Refusal::not_found(format!("this scene's weather has no {name}"))));
            }
        }
        (self.rain, self.snow) = (rain.or(self.rain), snow.or(self.snow));
        self.show(room);
        Some(Ok(Outcome::PLAY))
    }
}
