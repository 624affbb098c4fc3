//! The names and tags by which rules refer to bodies.

use std::collections::BTreeSet;

use ballroom_protocol::{
    BodyId,
    scene::{Action, Body, Cause, Scene, Trigger},
};

use crate::core::{BodyView, View, Watched};

/// Stands for the body that did the touching.
pub(super) const VISITOR: &str = "visitor";
/// Stands for the body that was touched.
pub(super) const TOUCHED: &str = "touched";
/// Stands for the avatar of the trigger's player, unless some body has it as its name or tag.
pub(super) const PLAYER: &str = "player";

/// Returns the bodies with this name or tag, or nothing if the allowance does not cover the search.
pub(super) fn called(word: &str, view: &mut View) -> Option<Vec<BodyId>> {
    let count = view.bodies().len();
    view.spend(count).then(|| view.bodies().filter(|body| body.is_called(word)).map(BodyView::id).collect())
}

/// Notes the bodies whose contacts the rules need, those that they may respawn, and those that they cannot do without.
pub(super) fn watch(scene: &Scene, watched: &mut Watched) {
    if !scene.teams.is_empty() {
        watched.starts.add(None);
    }
    // Any collision may pass on a player's touch.
    if !scene.teams.is_empty() || scene.counters.iter().any(|counter| counter.by_player) {
        watched.contacts.add(None);
    }
    scene.teams.iter().filter_map(|team| team.bot.as_ref()).for_each(|bot| watched.needed.add(Some(&bot.ball)));
    for trigger in &scene.triggers {
        of(trigger).for_each(|word| watched.needed.add(Some(word)));
        let [touched, visitor] = match &trigger.when {
            Cause::Touch { body, by, .. } => [Some(body), by.as_ref()],
            _ => [None; 2],
        };
        for word in [touched, visitor].into_iter().flatten() {
            watched.contacts.add(Some(word));
        }
        for action in &trigger.actions {
            match action {
                Action::Respawn(word) if word == TOUCHED => watched.starts.add(touched),
                Action::Respawn(word) if word == VISITOR => watched.starts.add(visitor),
                Action::Respawn(word) => watched.starts.add(Some(word)),
                Action::Kickoff => watched.starts.add(None),
                _ => {}
            }
        }
    }
}

/// Returns the words that a scene's rules use, and none of its bodies has.
pub(super) fn absent(scene: &Scene) -> Vec<String> {
    let balls = scene.teams.iter().filter_map(|team| Some(&team.bot.as_ref()?.ball));
    let is_team = |word: &String| scene.teams.iter().any(|team| team.name == *word);
    let chosen = scene.triggers.iter().flat_map(of_actions).filter(|word| !is_team(word));
    let mut absent: BTreeSet<_> = scene.triggers.iter().flat_map(of_cause).chain(chosen).chain(balls).collect();
    for word in scene.bodies.iter().flat_map(|body| [&body.name, &body.tag]).flatten() {
        absent.remove(word);
    }
    absent.into_iter().cloned().collect()
}

/// Returns the names and tags that a trigger uses.
pub(super) fn of(trigger: &Trigger) -> impl Iterator<Item = &String> {
    of_cause(trigger).chain(of_actions(trigger))
}

fn of_cause(trigger: &Trigger) -> impl Iterator<Item = &String> {
    let words = match &trigger.when {
        Cause::Touch { body, by, .. } => [Some(body), by.as_ref()],
        Cause::Strike(body) | Cause::Break(body) | Cause::Rest(body) => [Some(body), None],
        Cause::Reach { .. } | Cause::Every(_) | Cause::Key(_) | Cause::Match(_) => [None; 2],
    };
    words.into_iter().flatten()
}

fn of_actions(trigger: &Trigger) -> impl Iterator<Item = &String> {
    trigger.actions.iter().filter_map(|action| match action {
        Action::Respawn(body) | Action::Remove(body) | Action::Move { body, .. } | Action::Color { body, .. } => {
            Some(body).filter(|word| ![VISITOR, TOUCHED].contains(&word.as_str()))
        }
        _ => None,
    })
}

/// Returns the body that an action adds.
pub(super) fn spawned(action: &Action) -> Option<&Body> {
    if let Action::Spawn { body, .. } = action { Some(body) } else { None }
}
