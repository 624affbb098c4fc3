//! The scenes that come with Ballroom. Each is an ordinary scene file.

use ballroom_protocol::scene::Scene;

use crate::file::parse_scene;

macro_rules! scenes {
    ($($name:literal,)+) => {
        &[$(($name, include_str!(concat!("../scenes/", $name, ".toml")))),+]
    };
}

/// Names and texts, in the gallery's order.
const SCENES: &[(&str, &str)] = scenes![
    "playground",
    "fireworks",
    "cloth",
    "fire",
    "name",
    "avalanche",
    "skeleton",
    "pinball",
    "workshop",
    "flag",
    "snow",
    "rain",
    "ships",
    "maze",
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
    SCENES.iter().map(|&(name, _)| name)
}

/// The built-in scene of that name, in any letter case.
pub fn builtin_scene(name: &str) -> Option<Scene> {
    let (name, text) = SCENES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some(parse_scene(text.as_bytes(), name).expect("the tests load every built-in scene"))
}
