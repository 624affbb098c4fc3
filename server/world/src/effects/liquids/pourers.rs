//! Who poured which water. Each person who has some in the room has a tag of their own for their particles.

use std::collections::{BTreeMap, BTreeSet};

use ballroom_liquid::Particle;
use ballroom_protocol::PlayerId;

#[derive(Clone)]
pub(super) struct Pourers {
    /// The tag of poured water that is nobody's, such as an uploaded scene's. Higher tags are those of persons.
    pub(super) first_tag: u16,
    persons: BTreeMap<PlayerId, Pourer>,
}

#[derive(Clone, Copy)]
struct Pourer {
    tag: u16,
    /// As last [counted](Pourers::count).
    particles: usize,
}

impl Pourers {
    pub(super) fn new(first_tag: u16) -> Self {
        Self { first_tag, persons: BTreeMap::new() }
    }

    pub(super) fn tag_of(&self, person: PlayerId) -> Option<u16> {
        self.persons.get(&person).map(|pourer| pourer.tag)
    }

    pub(super) fn particles_of(&self, person: PlayerId) -> usize {
        self.persons.get(&person).map_or(0, |pourer| pourer.particles)
    }

    /// Returns a person's tag, which may be new. If none is free, their water is nobody's.
    pub(super) fn admit(&mut self, person: PlayerId) -> u16 {
        self.tag_of(person).unwrap_or_else(|| {
            let taken: BTreeSet<u16> = self.persons.values().map(|pourer| pourer.tag).collect();
            let free = (self.first_tag..=u16::MAX).skip(1).find(|tag| !taken.contains(tag));
            self.persons.extend(free.map(|tag| (person, Pourer { tag, particles: 0 })));
            free.unwrap_or(self.first_tag)
        })
    }

    /// Counts each person's particles, and forgets those who have none, unless they are pouring with their tag.
    pub(super) fn count(&mut self, particles: &[Particle], pouring: impl Iterator<Item = u16>) {
        let Some(last) = self.persons.values().map(|pourer| pourer.tag).max() else { return };
        let (mut counts, pouring) = (vec![0; usize::from(last) + 1], BTreeSet::from_iter(pouring));
        particles.iter().for_each(|particle| counts[usize::from(particle.tag)] += 1);
        self.persons.retain(|_, pourer| {
            pourer.particles = counts[usize::from(pourer.tag)];
            pourer.particles > 0 || pouring.contains(&pourer.tag)
        });
    }

    /// Each person with their number of particles, in the order of tags. An export ends with those particles.
    pub(super) fn save(&self) -> Vec<(PlayerId, usize)> {
        let mut all = Vec::from_iter(self.persons.iter().filter(|(_, pourer)| pourer.particles > 0));
        all.sort_unstable_by_key(|(_, pourer)| pourer.tag);
        all.into_iter().map(|(&person, pourer)| (person, pourer.particles)).collect()
    }

    /// Gives the particles that were loaded from that export back to their persons.
    pub(super) fn restore(&mut self, saved: &[(PlayerId, usize)], particles: &mut [Particle]) {
        let tags = Vec::from_iter(saved.iter().map(|&(person, count)| (self.admit(person), count)));
        let last_first = tags.into_iter().rev().flat_map(|(tag, count)| std::iter::repeat_n(tag, count));
        let poured = particles.iter_mut().rev().filter(|particle| particle.tag == self.first_tag);
        poured.zip(last_first).for_each(|(particle, tag)| particle.tag = tag);
        self.count(particles, std::iter::empty());
    }
}
