//! The room as a whole: its size, laws, title and fixed labels.

use std::collections::BTreeSet;

use ballroom_protocol::{
    PropId,
    command::Tuning,
    prop::{LabelProp, Prop, SceneProp},
    scene::{Key, Label, Overlays, Scene, WorldSettings},
};
use glam::Vec2;

use crate::{props::Props, room::Room};

#[derive(Clone)]
pub(crate) struct Stage {
    title: String,
    hint: String,
    labels: Vec<Label>,
    pub(crate) settings: WorldSettings,
    pub(crate) overlays: Overlays,
    controls: BTreeSet<Key>,
    prop: PropId,
}

impl Stage {
    pub(crate) fn new(scene: &Scene, props: &mut Props) -> Self {
        let stage = Self {
            title: scene.title.clone(),
            hint: scene.hint.clone(),
            labels: scene.labels.clone(),
            settings: scene.world.clone(),
            overlays: scene.overlays,
            controls: BTreeSet::new(),
            prop: props.reserve(),
        };
        stage.show(props);
        for Label { text, position, scale, color } in scene.labels.iter().cloned() {
            props.add(Prop::Label(LabelProp {
                text,
                body: None,
                at: position,
                height: scale * stage.text_height(),
                color,
            }));
        }
        stage
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.settings.size.into()
    }

    pub(crate) fn gravity(&self) -> Vec2 {
        self.settings.gravity.into()
    }

    /// The height, in metres, of a wide screen that the room just fits. Whatever should look the same size in every
    /// room, such as text or a fingertip, is a share of this.
    pub(crate) fn screen_height(&self) -> f32 {
        self.size().y.max(self.size().x * 9.0 / 16.0)
    }

    pub(crate) fn text_height(&self) -> f32 {
        self.screen_height() / 42.0
    }

    /// A scene with this stage and nothing on it.
    pub(crate) fn export(&self) -> Scene {
        Scene {
            title: self.title.clone(),
            hint: self.hint.clone(),
            world: self.settings.clone(),
            labels: self.labels.clone(),
            overlays: self.overlays,
            ..Scene::new(self.settings.size)
        }
    }

    fn show(&self, props: &mut Props) {
        let WorldSettings { size, theme, boundary, gravity, wind, .. } = self.settings;
        let (title, hint) = (self.title.clone(), self.hint.clone());
        let controls = self.controls.iter().copied().collect();
        let stage = SceneProp {
            size,
            title,
            hint,
            theme,
            boundary,
            gravity,
            wind,
            controls,
            overlays: self.overlays,
            overloaded: false,
        };
        props.set(self.prop, Prop::Scene(stage));
    }
}

impl Room {
    /// Notes that these keys do something, so that a touch screen offers them.
    pub(crate) fn offer_controls(&mut self, keys: impl IntoIterator<Item = Key>) {
        let known = self.stage.controls.len();
        self.stage.controls.extend(keys);
        if self.stage.controls.len() > known {
            self.stage.show(&mut self.props);
        }
    }

    pub(crate) fn tune(&mut self, tuning: &Tuning) {
        if let Some(gravity) = tuning.gravity {
            self.stage.settings.gravity = gravity;
            self.engine.set_gravity(gravity.into());
        }
        if let Some(wind) = tuning.wind {
            self.stage.settings.wind = wind;
            self.engine.set_wind(wind.into());
        }
        self.stage.overlays = tuning.overlays.unwrap_or(self.stage.overlays);
        self.stage.show(&mut self.props);
    }
}
