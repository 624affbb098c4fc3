//! Where a room's scene came from, which is all that is needed to set the room up again.

use anyhow::Context;
use ballroom_protocol::message::Refused;
use ballroom_protocol::scene::Scene;
use ballroom_protocol::{BodyId, ErrorCode, msgpack};
use ballroom_world::{Setup, World, WorldLimits};
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::keys;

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
    /// Reads the scene. An error names the file, the place and the cause.
    pub fn read(&self) -> anyhow::Result<Scene> {
        match self {
            Self::Builtin(name) => ballroom_world::builtin_scene(name).with_context(|| {
                let names: Vec<_> = ballroom_world::builtin_names().collect();
                format!("there is no scene called {name:?}; the scenes are {}", names.join(", "))
            }),
            Self::File { name, text } => Ok(ballroom_world::parse_scene(text, name)?),
        }
    }

    /// [`Self::read`], with an error to send to a client.
    pub fn read_or_refuse(&self) -> Result<Scene, Refused> {
        self.read().map_err(|error| ErrorCode::InvalidScene.because(format_args!("{error:#}")))
    }

    /// Builds the world of `scene`, which was read from here.
    pub fn build(&self, scene: &Scene, first_body: BodyId, limits: WorldLimits) -> Result<World, Refused> {
        World::new(scene, Setup { first_body, limits, ..Setup::default() })
            .map_err(|error| ErrorCode::InvalidScene.because(format_args!("{}: {error}", self.name())))
    }

    /// Identifies `scene`, which was read from here. It is the same for two files that differ only in layout, and for
    /// a built-in scene in every release.
    pub fn digest(&self, scene: &Scene) -> String {
        match self {
            Self::Builtin(name) => name.to_lowercase(),
            Self::File { .. } => keys::digest(msgpack::encode(scene)),
        }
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
