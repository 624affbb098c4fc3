//! The scenes that come with Ballroom. Each is an ordinary scene file.

use ballroom_protocol::scene::Scene;

use crate::file::parse_scene;

macro_rules! scenes {
    ($($name:literal,)+) => {
        &[$(($name, include_str!(concat!("../scenes/", $name, ".toml")))),+]
    };
}

/// The gallery's groups in its order, each with its scenes' names and texts.
const GROUPS: &[(&str, &[(&str, &str)])] = &[("Games", GAMES), ("Toys", TOYS), ("Lessons", LESSONS)];

const GAMES: &[(&str, &str)] = scenes!["football", "volleyball", "pool", "slingshot", "pinball", "ships", "maze",];

const TOYS: &[(&str, &str)] = scenes![
    "playground",
    "water",
    "fireworks",
    "cloth",
    "fire",
    "name",
    "avalanche",
    "skeleton",
    "workshop",
    "flag",
    "snow",
    "rain",
];

const LESSONS: &[(&str, &str)] = scenes![
    "machines",
    "orbits",
    "gas",
    "pendulum",
    "freefall",
    "friction",
    "motion",
    "edges",
    "collisions",
    "quadtree",
];

/// The names of the built-in scenes, in the gallery's order.
pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    builtin_groups().map(|(name, _)| name)
}

/// The same, each with the title of its group.
pub fn builtin_groups() -> impl Iterator<Item = (&'static str, &'static str)> {
    GROUPS.iter().flat_map(|&(group, scenes)| scenes.iter().map(move |&(name, _)| (name, group)))
}

/// The built-in scene of that name, in any letter case.
pub fn builtin_scene(name: &str) -> Option<Scene> {
    let (name, text) =
        GROUPS.iter().flat_map(|(_, scenes)| *scenes).find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some(parse_scene(text.as_bytes(), name).expect("the tests load every built-in scene"))
}
