//! Effects: the optional parts of a scene. Each is one folder, and sees the core only through its [`View`].
//!
//! To add one:
//! 1. Describe it in `ballroom_protocol::scene`, with its `ranges!`, and add it to `Scene`.
//! 2. Implement [`Effect`] in a folder here, and list it in [`KINDS`].
//! 3. If it is seen, add it to `Prop`, and write its painter in the viewer.
//!
//! Saving, rewinding and the wire then work without being told about it.

mod avatars;
mod cloth;
mod dots;
mod emitters;
mod figures;
mod fireworks;
mod liquids;
mod overlays;
mod rules;
mod weather;

use std::{collections::BTreeMap, sync::Arc};

use ballroom_protocol::{
    PlayerId, PropId,
    command::Command,
    game::Game,
    prop::{FireworkProp, PropData},
    scene::Scene,
};
use dyn_clone::DynClone;
use glam::Vec2;
use serde::{Deserialize, Serialize};

pub(crate) use self::rules::SavedRules;
use crate::{
    actor::{Actor, Outcome},
    check::{Checked, Checker},
    core::{HandId, View, Watched},
    error::{Invalid, Refusal},
    math::StateHasher,
    moderation::Moderation,
};

/// Every effect, in the order in which they act.
pub(crate) const KINDS: &[EffectKind] = &[
    EffectKind::of::<fireworks::Fireworks>(),
    EffectKind::of::<avatars::Avatars>(),
    EffectKind::of::<weather::Weather>(),
    EffectKind::of::<figures::Figures>(),
    EffectKind::of::<cloth::Cloths>(),
    EffectKind::of::<dots::Dots>(),
    EffectKind::of::<emitters::Emitters>(),
    EffectKind::of::<liquids::Liquids>(),
    EffectKind::of::<rules::Rules>(),
    EffectKind::of::<overlays::Overlays>(),
];

/// An effect, if the scene has one of its kind.
pub(crate) type Loaded<T> = Result<Option<T>, Invalid>;

/// An effect's answer to a command, if the command is for it.
pub(crate) type CommandResult = Option<Result<Outcome, Refusal>>;

/// What effects keep in a save although no scene can describe it.
#[derive(Clone, Default)]
pub(crate) struct Transients {
    pub(crate) rockets: Vec<FireworkProp>,
    pub(crate) rules: SavedRules,
    pub(crate) authors: Authors,
}

/// Which guests made what the effects show, so that it can be moderated and counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Authors {
    /// By the rocket's place among the rockets.
    pub(crate) rockets: BTreeMap<usize, PlayerId>,
    /// Who spelled the dots' word, and the rows that they had before any guest did.
    pub(crate) word: Option<(PlayerId, Vec<String>)>,
    /// Who poured the last of the poured water's particles, and how many each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) water: Vec<(PlayerId, usize)>,
}

/// An effect must check, load and export itself. Of the other hooks, it implements those that it needs.
#[expect(unused_variables, reason = "the names document the hooks")]
pub(crate) trait Effect: DynClone + Send + Sync {
    /// Checks its part of a scene.
    fn check(checker: &Checker) -> Checked
    where
        Self: Sized;

    /// Builds itself from a checked scene, after [allocating](View::allocate) what it needs.
    fn load(scene: &Scene, view: &mut View) -> Loaded<Self>
    where
        Self: Sized;

    /// Writes itself, as it is now, into a scene. This is also how it is saved.
    fn export(&self, view: &View, scene: &mut Scene);

    /// Checks the values of a command that is for it, whatever the room.
    fn check_command(command: &Command) -> Checked
    where
        Self: Sized,
    {
        Ok(())
    }

    /// Says which bodies it takes an interest in, before the core adds any.
    fn watch(scene: &Scene, watched: &mut Watched)
    where
        Self: Sized,
    {
    }

    /// Completes an export once it has its bodies, which may be on another thread.
    fn finish_export(scene: &mut Scene)
    where
        Self: Sized,
    {
    }

    /// Whether the last step left what it exports and saves as it was. If so, a sleeping room is not saved again.
    fn is_at_rest(&self) -> bool {
        false
    }

    /// Adds to a save what it could not export.
    fn save(&self, view: &View, transients: &mut Transients) {}

    /// Takes that back, right after it is loaded.
    fn restore(&mut self, view: &mut View, transients: &Transients) {}

    /// Acts before the bodies move: the time to push them.
    fn before_step(&mut self, view: &mut View) {}

    /// Acts after the bodies have moved.
    fn after_step(&mut self, view: &mut View) {}

    /// Brings up to date whatever is only looked at. It must not change how the room goes on.
    fn before_frame(&mut self, view: &mut View) {}

    /// Adds the data of each of its props that has any.
    fn data(&self, data: &mut Vec<(PropId, PropData)>) {}

    /// Adds the grid of each of its props that has one.
    fn grids(&self, grids: &mut BTreeMap<PropId, Arc<[u8]>>) {}

    /// How many moving bodies would add as much to each snapshot, if it wants that counted in their rate.
    fn traffic(&self) -> usize {
        0
    }

    /// Adds whatever of its state affects the future.
    fn hash(&self, hasher: &mut StateHasher) {}

    /// Describes the match and the counters, if it keeps them.
    fn describe_game(&self, view: &View, game: &mut Game) {}

    /// Is offered a hand that closed on no body. Returns whether it took it.
    fn grab(&mut self, view: &mut View, hand: HandId, at: Vec2) -> bool {
        false
    }

    /// Is told that a hand has opened, or left.
    fn release(&mut self, view: &mut View, hand: HandId) {}

    /// Is offered a tap before any body is. Returns whether it used it.
    fn tap(&mut self, view: &mut View, actor: Actor, at: Vec2) -> bool {
        false
    }

    /// Is offered a tap that nothing else used.
    fn tap_on_nothing(&mut self, view: &mut View, actor: Actor, at: Vec2) -> CommandResult {
        None
    }

    /// Is told of a cutting stroke. Returns whether it cut anything.
    fn cut(&mut self, view: &mut View, from: Vec2, to: Vec2) -> bool {
        false
    }

    /// Takes away whatever a guest made that the host now forbids.
    fn moderate(&mut self, view: &mut View, moderation: &Moderation) {}

    /// Is told to remove what players have added.
    fn clear(&mut self, view: &mut View) {}

    /// The square metres that a person has poured into it.
    fn area_poured_by(&self, person: PlayerId) -> f32 {
        0.0
    }

    /// Is told to remove that.
    fn remove_poured_by(&mut self, view: &mut View, person: PlayerId) {}

    /// Is offered a command that is not the core's. It has no actor if another effect [issued](View::issue) it.
    fn command(&mut self, view: &mut View, actor: Option<Actor>, command: &Command) -> CommandResult {
        None
    }
}

dyn_clone::clone_trait_object!(Effect);

/// Those functions of an [`Effect`] that need no instance of it.
pub(crate) struct EffectKind {
    pub(crate) check: fn(&Checker) -> Checked,
    pub(crate) check_command: fn(&Command) -> Checked,
    pub(crate) watch: fn(&Scene, &mut Watched),
    pub(crate) load: fn(&Scene, &mut View) -> Loaded<Box<dyn Effect>>,
    pub(crate) finish_export: fn(&mut Scene),
}

impl EffectKind {
    const fn of<E: Effect + 'static>() -> Self {
        Self {
            check: E::check,
            check_command: E::check_command,
            watch: E::watch,
            load: |scene, view| Ok(E::load(scene, view)?.map(|effect| Box::new(effect) as _)),
            finish_export: E::finish_export,
        }
    }
}
