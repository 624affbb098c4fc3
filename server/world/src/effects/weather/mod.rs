//! Gusts, rain and snow. The viewer works out every drop and flake; only the wind and the lying snow are kept here.

mod snow;

use ballroom_protocol::{
    PropId,
    command::Command,
    prop::{Prop, PropData, WeatherProp},
    range::SHARE,
    scene::{self, Scene},
};

use self::snow::LyingSnow;
use super::{CommandResult, Effect, Loaded};
use crate::{
    actor::{Actor, Outcome},
    check::{Checked, Checker, table, within},
    core::View,
    error::Refusal,
    math::{StateHasher, TICKS_PER_SECOND},
};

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
    fn waves(&self) -> [[f32; 2]; 3] {
        WAVES.map(|[share, rate]| [share * self.gusts, rate])
    }

    fn show(&self, view: &mut View) {
        let prop = WeatherProp { gusts: self.waves().to_vec(), rain: self.rain, snow: self.snow };
        view.props().set(self.prop, Prop::Weather(prop));
    }
}

impl Effect for Weather {
    fn check(checker: &Checker) -> Checked {
        table("weather", checker.scene.weather.as_ref().map_or(Ok(()), |weather| checker.origin.ranges(weather)))
    }

    fn load(scene: &Scene, view: &mut View) -> Loaded<Self> {
        let Some(settings @ &scene::Weather { gusts, rain, snow, .. }) = scene.weather.as_ref() else {
            return Ok(None);
        };
        let has_snow = snow.is_some() || !settings.ground_snow.is_empty() || !settings.roof_snow.is_empty();
        let lying = has_snow.then(|| LyingSnow::new(settings, view));
        let weather = Self { gusts, rain, snow, lying, prop: view.props().reserve() };
        weather.show(view);
        Ok(Some(weather))
    }

    fn check_command(command: &Command) -> Checked {
        let Command::Weather { rain, snow } = command else { return Ok(()) };
        within("rain", rain, SHARE).and(within("snow", snow, SHARE))
    }

    fn export(&self, _: &View, scene: &mut Scene) {
        let (ground_snow, roof_snow) = self.lying.as_ref().map(LyingSnow::depths).unwrap_or_default();
        scene.weather =
            Some(scene::Weather { gusts: self.gusts, rain: self.rain, snow: self.snow, ground_snow, roof_snow });
    }

    fn is_at_rest(&self) -> bool {
        self.lying.is_none()
    }

    fn before_step(&mut self, view: &mut View) {
        if self.gusts > 0.0 {
            let seconds = view.tick() as f64 / f64::from(TICKS_PER_SECOND);
            let swell: f32 =
                self.waves().map(|[share, rate]| share * libm::sin(f64::from(rate) * seconds) as f32).iter().sum();
            view.set_gust(view.steady_wind() * swell);
        }
    }

    fn after_step(&mut self, view: &mut View) {
        if let Some(lying) = &mut self.lying {
            lying.step(view, self.snow.unwrap_or(0.0), self.rain.unwrap_or(0.0));
        }
    }

    fn data(&self, data: &mut Vec<(PropId, PropData)>) {
        data.extend(self.lying.as_ref().map(|lying| (self.prop, lying.data())));
    }

    fn hash(&self, hasher: &mut StateHasher) {
        let (ground, roofs) = self.lying.as_ref().map(LyingSnow::depths).unwrap_or_default();
        hasher.floats(ground.into_iter().chain(roofs).chain(self.rain).chain(self.snow));
    }

    fn command(&mut self, view: &mut View, _: Option<Actor>, command: &Command) -> CommandResult {
        let &Command::Weather { rain, snow } = command else { return None };
        for (name, wanted, now) in [("rain", rain, self.rain), ("snow", snow, self.snow)] {
            if wanted.is_some() && now.is_none() {
                return Some(Err(Refusal::not_found(format!("this scene's weather has no {name}"))));
            }
        }
        (self.rain, self.snow) = (rain.or(self.rain), snow.or(self.snow));
        self.show(view);
        Some(Ok(Outcome::PLAY))
    }
}
