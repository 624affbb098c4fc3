//! Bones and clips as geometry: from a clip and a time to each bone's angle, and from angles to places.

use std::f32::consts::PI;

use ballroom_protocol::scene::{self, Clip};
use glam::Vec2;

use crate::math::{direction, wrap_angle};

/// A checked figure, ready to be posed.
pub(super) struct Rig {
    pub(super) settings: scene::Figure,
    pub(super) parents: Vec<Option<usize>>,
    /// The bone that is highest at rest, which carries the player's name.
    pub(super) highest: usize,
    /// The bones, each after its parent.
    order: Vec<usize>,
}

impl Rig {
    pub(super) fn new(settings: scene::Figure) -> Self {
        let bones = &settings.bones;
        let parent_of = |bone: &scene::Bone| bones.iter().position(|other| Some(&other.name) == bone.parent.as_ref());
        let parents: Vec<_> = bones.iter().map(parent_of).collect();
        let mut order: Vec<usize> = (0..bones.len()).collect();
        order.sort_by_key(|&bone| std::iter::successors(Some(bone), |&bone| parents[bone]).count());
        let rig = Self { settings, parents, highest: 0, order };
        let rest = rig.places(&rig.angles(&vec![0.0; rig.order.len()], 1.0));
        let highest = (0..rest.len()).max_by(|&a, &b| rest[a].1.y.total_cmp(&rest[b].1.y)).unwrap_or(0);
        Self { highest, ..rig }
    }

    /// Each bone's turn from rest, `share` of the way through a clip. One that loops returns to its first key.
    pub(super) fn sample(&self, clip: &Clip, share: f32, loops: bool) -> Vec<f32> {
        let turn = |keys: &Vec<f32>| {
            let last = keys.len() - 1;
            let place = if loops { share * keys.len() as f32 } else { share.min(1.0) * last as f32 };
            let key = |offset: isize| {
                let index = place as isize + offset;
                keys[if loops { index.rem_euclid(keys.len() as isize) } else { index.clamp(0, last as isize) } as usize]
            };
            // A Catmull-Rom curve, with each key taken to within half a turn of the one before.
            let (start, t) = (key(0), place.fract());
            let (before, end) = (wrap_angle(key(-1) - start), wrap_angle(key(1) - start));
            let after = end + wrap_angle(key(2) - key(1));
            start + 0.5 * t * (end - before + t * (2.0 * before + 4.0 * end - after + t * (after - before - 3.0 * end)))
        };
        self.settings.bones.iter().map(|bone| clip.keys.get(&bone.name).map_or(0.0, turn)).collect()
    }

    /// Each bone's angle in the room, from its turn from rest. `facing` is 1 for right and -1 for left.
    pub(super) fn angles(&self, turns: &[f32], facing: f32) -> Vec<f32> {
        let mut angles = vec![0.0; turns.len()];
        for &bone in &self.order {
            let inherited = self.parents[bone].map_or(0.0, |parent| angles[parent]);
            angles[bone] = inherited + self.settings.bones[bone].angle + turns[bone];
        }
        angles.into_iter().map(|angle| if facing < 0.0 { PI - angle } else { angle }).collect()
    }

    /// Where each bone starts and where its middle is, with the root starting at the origin.
    pub(super) fn places(&self, angles: &[f32]) -> Vec<(Vec2, Vec2)> {
        let mut places = vec![(Vec2::ZERO, Vec2::ZERO); angles.len()];
        for &bone in &self.order {
            let scene::Bone { at, length, .. } = self.settings.bones[bone];
            let start =
                self.parents[bone].map_or(Vec2::ZERO, |parent| places[parent].0.lerp(places[parent].1, 2.0 * at));
            places[bone] = (start, start + direction(angles[bone]) * length / 2.0);
        }
        places
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bone_takes_the_short_way_between_keys_on_either_side_of_a_half_turn() {
        let still = serde_json::json!({"seconds": 1});
        let figure = serde_json::json!({
            "position": [0, 0],
            "jump_speed": 1,
            "bones": [{"name": "root", "length": 1, "radius": 0.1}],
            "clips": {"idle": still, "walk": still, "run": still, "jump": still},
        });
        let rig = Rig::new(serde_json::from_value(figure).unwrap());
        let clip =
            Clip { seconds: 1.0, speed: 0.0, keys: [(rig.settings.bones[0].name.clone(), vec![3.0, -3.0])].into() };
        for step in 0..20 {
            let turn = rig.sample(&clip, step as f32 / 20.0, true)[0];
            assert!(wrap_angle(turn - PI).abs() < 0.15, "{turn}");
        }
    }
}
