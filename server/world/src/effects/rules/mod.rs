//! A scene's rules: its counters, its triggers and its match. They, and the host's `act`, run one set of actions.

mod actions;
mod check;
mod counters;
mod game;
mod triggers;
mod words;

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

use ballroom_protocol::{
    BodyId, PlayerId,
    command::Command,
    game::Game,
    scene::{Action, Body, Cause, Joint, Layout, Scene},
};
use serde::{Deserialize, Serialize};

use self::{
    counters::{Counters, Shares},
    game::{MatchPlay, SavedRoster},
    triggers::{Context, Firing, MAX_FIRINGS, Triggers},
};
use super::{CommandResult, Effect, Loaded, Transients};
use crate::{
    actor::{Actor, Outcome},
    budget::{Usage, description_bytes},
    check::{Checked, Checker},
    core::{LastTouch, View, Watched},
    error::Refusal,
    math::{StateHasher, ticks},
    moderation::Moderation,
};

/// Steps in which a flash fades. Each is sent to every viewer.
const FADE_STEPS: f32 = 4.0;
/// The least ticks between two rebuilds, each of which costs as much as loading the scene.
const REBUILD_EVERY: u64 = ticks(1.0);

#[derive(Clone)]
pub(super) struct Rules {
    triggers: Triggers,
    counters: Counters,
    game: MatchPlay,
    /// What `rebuild` brings back, in a scene that has a use for it.
    layout: Option<Arc<Layout>>,
    is_rebuild_due: bool,
    next_rebuild: u64,
    /// The first and last tick of each flash.
    flashes: BTreeMap<BodyId, (u64, u64)>,
    due: VecDeque<Firing>,
    /// Whether any trigger ran in the last step.
    has_fired: bool,
    /// The bodies to remove once this tick's triggers have run. Removing many costs no more than removing one.
    removals: BTreeSet<BodyId>,
}

/// What the rules know of players, which no scene describes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedRules {
    roster: SavedRoster,
    shares: BTreeMap<String, Shares>,
    touches: BTreeMap<BodyId, LastTouch>,
}

impl Effect for Rules {
    fn check(checker: &Checker) -> Checked {
        check::rules(checker)
    }

    fn watch(scene: &Scene, watched: &mut Watched) {
        words::watch(scene, watched);
    }

    /// Every scene has rules, if only so that the host can `act`.
    fn load(scene: &Scene, view: &mut View) -> Loaded<Self> {
        let actions = || scene.triggers.iter().flat_map(|trigger| &trigger.actions);
        let rebuilds = actions().any(|action| *action == Action::Rebuild);
        let layout = scene.layout.clone().or_else(|| rebuilds.then(|| view.layout()));
        let spawned = actions().filter_map(words::spawned);
        let bodies = spawned.chain(layout.iter().flat_map(|layout| &layout.bodies));
        let bytes = bodies.map(|body| size_of::<Body>() + description_bytes(body)).sum::<usize>()
            + layout.as_ref().map_or(0, |layout| layout.joints.len() * size_of::<Joint>())
            + actions().count() * size_of::<Action>();
        view.allocate(Usage::default(), Usage::bytes(bytes)).map_err(|fault| fault.under("triggers"))?;

        let keys = scene.triggers.iter().filter_map(|trigger| match trigger.when {
            Cause::Key(key) => Some(key),
            _ => None,
        });
        view.offer_controls(keys);
        Ok(Some(Self {
            triggers: Triggers::new(&scene.triggers, view.tick()),
            counters: Counters::new(&scene.counters, view),
            game: MatchPlay::new(scene),
            layout: layout.map(Arc::new),
            is_rebuild_due: false,
            next_rebuild: 0,
            flashes: BTreeMap::new(),
            due: VecDeque::new(),
            has_fired: false,
            removals: BTreeSet::new(),
        }))
    }

    fn export(&self, view: &View, scene: &mut Scene) {
        scene.triggers = self.triggers.export(view.tick());
        scene.counters = self.counters.export();
        scene.layout = self.layout.as_deref().cloned();
        self.game.export(scene);
    }

    fn finish_export(scene: &mut Scene) {
        scene.absent = words::absent(scene);
    }

    fn save(&self, view: &View, transients: &mut Transients) {
        let touches = view.last_touches().clone();
        transients.rules = SavedRules { roster: self.game.save(), shares: self.counters.save(), touches };
    }

    fn restore(&mut self, view: &mut View, transients: &Transients) {
        let SavedRules { roster, shares, touches } = transients.rules.clone();
        self.game.restore(roster);
        self.counters.restore(shares);
        view.set_last_touches(touches);
    }

    fn is_at_rest(&self) -> bool {
        !self.has_fired && !self.triggers.is_waiting() && self.game.is_at_rest()
    }

    fn before_step(&mut self, view: &mut View) {
        self.game.before_step(view);
    }

    fn after_step(&mut self, view: &mut View) {
        if self.game.is_suspended() {
            return self.triggers.postpone();
        }
        self.game.after_step(view);
        self.due = self.triggers.due(view).into();
        self.has_fired = self.run_due(view);
        self.flashes.retain(|&id, &mut (first, last)| {
            let left = last.saturating_sub(view.tick()) as f32 / (last - first) as f32;
            view.light(id, (left * FADE_STEPS).ceil() / FADE_STEPS);
            left > 0.0 && view.body(id).is_some()
        });
    }

    fn before_frame(&mut self, view: &mut View) {
        self.counters.show_shares(view);
    }

    fn hash(&self, hasher: &mut StateHasher) {
        hasher.words(self.counters.values().map(|(_, value)| value as u64));
        self.game.hash(hasher);
    }

    fn moderate(&mut self, _: &mut View, moderation: &Moderation) {
        self.game.set_guests_watch(moderation.guests_watch);
    }

    fn describe_game(&self, view: &View, game: &mut Game) {
        let counters = self.counters.values().map(|(name, value)| (name.to_owned(), value)).collect();
        *game = Game { counters, ..self.game.describe(view) };
    }

    fn command(&mut self, view: &mut View, actor: Option<Actor>, command: &Command) -> CommandResult {
        let done = match command {
            Command::Team { team, player } => {
                self.game.choose_team(player.unwrap_or(actor?.player), team.as_deref(), view)
            }
            Command::Match { order } => self.game.order(*order, view),
            Command::Act { actions, player } => self.act_for_host(actions, *player, view),
            _ => return None,
        };
        self.run_due(view);
        Some(done.map(|()| Outcome::EDIT))
    }
}

impl Rules {
    /// Runs the triggers that are due, and those that they set off in turn. Returns whether there were any.
    fn run_due(&mut self, view: &mut View) -> bool {
        let mut has_fired = false;
        for _ in 0..MAX_FIRINGS {
            for (moment, credit) in self.game.take_moments() {
                self.queue(self.triggers.at_moment(moment, credit));
            }
            let Some(firing) = self.due.pop_front() else { break };
            has_fired = true;
            if let Some(trigger) = self.triggers.admit(firing, &self.counters, self.game.phase(), view) {
                trigger.actions.iter().for_each(|action| self.act(action, firing.context, view));
            }
        }
        self.due.clear();
        self.game.end_turn();
        view.remove_and_report(&Vec::from_iter(std::mem::take(&mut self.removals)));
        if let Some(layout) = self.layout.as_ref().filter(|_| self.is_rebuild_due && view.tick() >= self.next_rebuild) {
            view.rebuild(layout);
            (self.is_rebuild_due, self.next_rebuild) = (false, view.tick() + REBUILD_EVERY);
        }
        has_fired
    }

    fn queue(&mut self, firings: Vec<Firing>) {
        self.due.extend(firings.into_iter().take(MAX_FIRINGS.saturating_sub(self.due.len())));
    }

    /// The actions are checked as those of a trigger in this room would be, so a refused list does nothing.
    fn act_for_host(&mut self, actions: &[Action], player: Option<PlayerId>, view: &mut View) -> Result<(), Refusal> {
        if let Some(absent) = player.filter(|&player| view.player(player).is_none()) {
            return Err(Refusal::not_found(format!("player {absent} is not here")));
        }
        let mut scene = Scene { counters: self.counters.export(), ..view.settings() };
        self.game.export(&mut scene);
        let is_known = |word: &str| view.bodies().any(|body| body.is_called(word)) || self.triggers.uses(word);
        check::host_actions(actions, &scene, player.is_some(), &is_known)?;
        if self.layout.is_none() && actions.contains(&Action::Rebuild) {
            return Err(Refusal::invalid("only a scene whose triggers rebuild keeps its layout; send `reset`"));
        }
        if actions.iter().any(|action| matches!(action, Action::Score(_) | Action::Win(_))) {
            self.game.check_under_way()?;
        }
        let credit = player.map(|player| view.credit_of_player(player)).unwrap_or_default();
        let context = Context { credit, is_host: true, ..Context::default() };
        actions.iter().for_each(|action| self.act(action, context, view));
        Ok(())
    }
}
