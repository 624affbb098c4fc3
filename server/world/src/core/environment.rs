//! The room as a whole: its size, gravity, wind, title and fixed labels.

use std::collections::BTreeSet;

use ballroom_protocol::{
    PropId,
    command::Tuning,
    prop::{LabelProp, Prop, SceneProp},
    scene::{Key, Label, Overlays, Scene, WorldSettings},
};
use glam::Vec2;

use super::{Core, props::Props};

#[derive(Clone)]
pub(crate) struct Environment {
    title: String,
    hint: String,
    labels: Vec<(Label, PropId)>,
    pub(crate) settings: WorldSettings,
    pub(crate) overlays: Overlays,
    pub(super) controls: BTreeSet<Key>,
    overloaded: bool,
    prop: PropId,
}

impl Environment {
    pub(crate) fn new(scene: &Scene, props: &mut Props) -> Self {
        let mut environment = Self {
            title: scene.title.clone(),
            hint: scene.hint.clone(),
            labels: Vec::new(),
            settings: scene.world.clone(),
            overlays: scene.overlays,
            controls: BTreeSet::new(),
            overloaded: false,
            prop: props.reserve(),
        };
        environment.show(props);
        let height = environment.text_height();
        environment.labels =
            scene.labels.iter().map(|label| (label.clone(), props.add(prop_of(label, height)))).collect();
        environment
    }

    pub(super) fn set_label(&mut self, name: &str, text: String, props: &mut Props) {
        let height = self.text_height();
        if let Some((label, prop)) = self.labels.iter_mut().find(|(label, _)| label.name.as_deref() == Some(name)) {
            label.text = text;
            props.set(*prop, prop_of(label, height));
        }
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.settings.size.into()
    }

    pub(crate) fn gravity(&self) -> Vec2 {
        self.settings.gravity.into()
    }

    /// The height, in metres, of a wide screen that the room just fits. Whatever should look the same size in every
    /// room, such as text or a pointer's reach, is a share of this.
    pub(crate) fn screen_height(&self) -> f32 {
        self.size().y.max(self.size().x * 9.0 / 16.0)
    }

    pub(crate) fn text_height(&self) -> f32 {
        self.screen_height() / 42.0
    }

    /// Returns an empty scene with these settings.
    pub(crate) fn export(&self) -> Scene {
        Scene {
            title: self.title.clone(),
            hint: self.hint.clone(),
            world: self.settings.clone(),
            labels: self.labels.iter().map(|(label, _)| label.clone()).collect(),
            ..Scene::new(self.settings.size)
        }
    }

    pub(super) fn show_overload(&mut self, overloaded: bool, props: &mut Props) {
        if std::mem::replace(&mut self.overloaded, overloaded) != overloaded {
            self.show(props);
        }
    }

    fn show(&self, props: &mut Props) {
        let WorldSettings { size, theme, boundary, gravity, gravitation, wind, .. } = self.settings;
        let (title, hint) = (self.title.clone(), self.hint.clone());
        let controls = self.controls.iter().copied().collect();
        let prop = SceneProp {
            size,
            title,
            hint,
            theme,
            boundary,
            gravity,
            gravitation,
            wind,
            controls,
            overlays: self.overlays,
            overloaded: self.overloaded,
        };
        props.set(self.prop, Prop::Scene(prop));
    }
}

fn prop_of(label: &Label, usual_height: f32) -> Prop {
    let Label { ref text, position, scale, color, .. } = *label;
    Prop::Label(LabelProp { text: text.clone(), body: None, at: position, height: scale * usual_height, color })
}

impl Core {
    /// Notes that these keys do something, so that a touch screen offers them.
    pub(crate) fn offer_controls(&mut self, keys: impl IntoIterator<Item = Key>) {
        let known = self.environment.controls.len();
        self.environment.controls.extend(keys);
        if self.environment.controls.len() > known {
            self.environment.show(&mut self.props);
        }
    }

    pub(crate) fn tune(&mut self, tuning: &Tuning) {
        if let Some(gravity) = tuning.gravity {
            self.environment.settings.gravity = gravity;
            self.engine.set_gravity(gravity.into());
        }
        if let Some(gravitation) = tuning.gravitation {
            self.environment.settings.gravitation = gravitation;
            self.engine.set_gravitation(gravitation);
        }
        if let Some(wind) = tuning.wind {
            self.environment.settings.wind = wind;
            self.engine.set_wind(wind.into());
        }
        self.environment.overlays = tuning.overlays.unwrap_or(self.environment.overlays);
        self.environment.show(&mut self.props);
    }
}
