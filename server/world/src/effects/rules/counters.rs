//! Counters, and each player's share of one.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use ballroom_protocol::{
    PlayerId, PropId,
    prop::{CounterProp, LabelProp, Prop},
    scene::Counter,
};
use foldhash::HashMap;

use crate::core::View;

/// Players whose shares one counter keeps. Past it, those who have left lose theirs.
const MAX_SHARES: usize = 64;
/// Shares that are listed under a counter.
const SHOWN_SHARES: usize = 6;
/// The height of a line of text, as a multiple of that of its letters.
const LINE_HEIGHT: f32 = 1.3;

/// How much each player has added.
pub(super) type Shares = BTreeMap<PlayerId, i32>;

#[derive(Clone)]
struct Entry {
    counter: Counter,
    prop: PropId,
    /// For a counter that is kept by player, with the prop that lists them.
    shares: Option<(Shares, PropId)>,
}

#[derive(Clone)]
pub(super) struct Counters {
    entries: Vec<Entry>,
    /// Each counter's place in that list.
    places: Arc<HashMap<String, usize>>,
}

impl Counters {
    pub(super) fn new(counters: &[Counter], view: &mut View) -> Self {
        let entry = |counter: &Counter| {
            let prop = view.props().reserve();
            show(counter, prop, view);
            Entry {
                counter: counter.clone(),
                prop,
                shares: counter.by_player.then(|| (Shares::new(), view.props().reserve())),
            }
        };
        let places = Arc::new(counters.iter().map(|counter| counter.name.clone()).zip(0..).collect());
        Self { entries: counters.iter().map(entry).collect(), places }
    }

    pub(super) fn export(&self) -> Vec<Counter> {
        self.entries.iter().map(|entry| entry.counter.clone()).collect()
    }

    pub(super) fn save(&self) -> BTreeMap<String, Shares> {
        let shares = |entry: &Entry| Some((entry.counter.name.clone(), entry.shares.as_ref()?.0.clone()));
        self.entries.iter().filter_map(shares).collect()
    }

    pub(super) fn restore(&mut self, mut saved: BTreeMap<String, Shares>) {
        for Entry { counter, shares, .. } in &mut self.entries {
            if let Some((shares, _)) = shares {
                *shares = saved.remove(&counter.name).unwrap_or_default();
            }
        }
    }

    pub(super) fn values(&self) -> impl Iterator<Item = (&str, i32)> {
        self.entries.iter().map(|entry| (entry.counter.name.as_str(), entry.counter.value))
    }

    pub(super) fn get(&self, name: &str) -> Option<i32> {
        self.places.get(name).map(|&place| self.entries[place].counter.value)
    }

    pub(super) fn value(&self, name: &str) -> i32 {
        self.get(name).unwrap_or(0)
    }

    pub(super) fn set(&mut self, name: &str, value: i32, view: &mut View) {
        if let Some(entry) = self.entry(name) {
            entry.counter.value = value;
            show(&entry.counter, entry.prop, view);
        }
    }

    pub(super) fn add_share(&mut self, name: &str, player: PlayerId, amount: i32, view: &View) {
        let Some((shares, _)) = self.entry(name).and_then(|entry| entry.shares.as_mut()) else { return };
        if shares.len() >= MAX_SHARES && !shares.contains_key(&player) {
            shares.retain(|&other, _| view.player(other).is_some());
        }
        if shares.len() < MAX_SHARES || shares.contains_key(&player) {
            shares.entry(player).and_modify(|share| *share = share.saturating_add(amount)).or_insert(amount);
        }
    }

    pub(super) fn clear_shares(&mut self, name: &str) {
        if let Some((shares, _)) = self.entry(name).and_then(|entry| entry.shares.as_mut()) {
            shares.clear();
        }
    }

    /// Lists the largest shares of those who are in the room, under each counter that is shown.
    pub(super) fn show_shares(&self, view: &mut View) {
        for Entry { counter, shares, .. } in &self.entries {
            let (Some((shares, prop)), Some([x, y])) = (shares, counter.position) else { continue };
            let mut rows: Vec<_> =
                shares.iter().filter_map(|(&id, &share)| Some((&view.player(id)?.name, share))).collect();
            rows.sort_by_key(|&(_, share)| Reverse(share));
            let lines: Vec<_> =
                rows.iter().take(SHOWN_SHARES).map(|(name, share)| format!("{name}  {share}")).collect();
            let height = view.text_height();
            let at = [x, y - height * (1.5 + LINE_HEIGHT * lines.len() as f32 / 2.0)];
            let label = LabelProp { text: lines.join("\n"), body: None, at, height, color: counter.color };
            view.props().show(*prop, (!lines.is_empty()).then_some(Prop::Label(label)));
        }
    }

    fn entry(&mut self, name: &str) -> Option<&mut Entry> {
        self.places.get(name).map(|&place| &mut self.entries[place])
    }
}

fn show(counter: &Counter, prop: PropId, view: &mut View) {
    if let Counter { ref name, value, position: Some(at), color, .. } = *counter {
        let height = 2.0 * view.text_height();
        view.props().set(prop, Prop::Counter(CounterProp { name: name.clone(), value, at, height, color }));
    }
}
