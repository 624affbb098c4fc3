//! Where a room's scene came from, which is all that is needed to set the room up again.

use anyhow::Context;
use ballroom_protocol::BodyId;
use ballroom_protocol::scene::Scene;
use ballroom_world::{Setup, World, WorldLimits};
use bytes::Bytes;
use serde::{Deserialize, Serialize};

/// A scene that has not been read yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SceneSource {
    /// The name of a built-in scene.
    Builtin(String),
    /// A scene file.
    File {
        /// Its name, which says whether it is JSON or TOML and appears in errors.
        name: String,
        /// Its content.
        text: Bytes,
    },
}

impl SceneSource {
    /// A built-in scene if there is one of this name, and otherwise the file at this path.
    pub fn find(name_or_path: &str) -> anyhow::Result<Self> {
        if ballroom_world::builtin_scene(name_or_path).is_some() {
            return Ok(Self::Builtin(name_or_path.into()));
        }
        let text = std::fs::read(name_or_path).with_context(|| {
            format!("{name_or_path} is neither a built-in scene ({}) nor a file that can be read", builtin_names())
        })?;
        Ok(Self::File { name: name_or_path.into(), text: text.into() })
    }

    /// Reads the scene. An error names the file, the place and the cause.
    pub fn read(&self) -> anyhow::Result<Scene> {
        match self {
            Self::Builtin(name) => ballroom_world::builtin_scene(name)
                .with_context(|| format!("there is no scene called {name:?}; the scenes are {}", builtin_names())),
            Self::File { name, text } => Ok(ballroom_world::parse_scene(text, name)?),
        }
    }

    /// Builds the world of `scene`, which was read from here.
    pub(crate) fn build(&self, scene: &Scene, first_body: BodyId, limits: WorldLimits) -> anyhow::Result<World> {
        World::new(scene, Setup { first_body, limits, ..Setup::default() }).with_context(|| self.name().to_owned())
    }

    /// The scene's name, or its file's.
    pub fn name(&self) -> &str {
        let (Self::Builtin(name) | Self::File { name, .. }) = self;
        name
    }
}

impl Default for SceneSource {
    fn default() -> Self {
        Self::Builtin("playground".into())
    }
}

impl From<&Scene> for SceneSource {
    fn from(scene: &Scene) -> Self {
        let text = serde_json::to_vec(scene).expect("a scene is plain data");
        Self::File { name: "scene.json".into(), text: text.into() }
    }
}

fn builtin_names() -> String {
    ballroom_world::builtin_names().collect::<Vec<_>>().join(", ")
}
