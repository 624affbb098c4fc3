//! Where a room's scene came from, which is all that is needed to set the room up again.

use std::collections::BTreeMap;
use std::sync::Arc;

use ballroom_protocol::message::Refused;
use ballroom_protocol::scene::Scene;
use ballroom_protocol::{ErrorCode, msgpack};
use ballroom_world::{Origin, Setup, World, WorldLimits};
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
    /// Reads the scene as the operator's. An error names the file, the place and the cause.
    pub fn read(&self) -> anyhow::Result<Scene> {
        self.read_from(Origin::Operator, &WorldLimits::default()).map_err(|refused| anyhow::anyhow!(refused.message))
    }

    /// Reads the scene as strictly as its origin calls for.
    pub fn read_from(&self, origin: Origin, limits: &WorldLimits) -> Result<Scene, Refused> {
        let scene = match self {
            Self::Builtin(name) => ballroom_world::builtin_scene(name).ok_or_else(|| {
                let names: Vec<_> = ballroom_world::builtin_names().collect();
                format!("there is no scene called {name:?}; the scenes are {}", names.join(", "))
            }),
            Self::File { name, text } => {
                ballroom_world::read_scene(text, name, origin, limits).map_err(|error| error.to_string())
            }
        };
        scene.map_err(|cause| ErrorCode::InvalidScene.because(cause))
    }

    /// Builds the world of `scene`, which was read from here, or else reads it first.
    pub fn build(&self, scene: Option<Scene>, setup: Setup) -> Result<World, Refused> {
        let scene = scene.map_or_else(|| self.read_from(setup.origin, &setup.limits), Ok)?;
        World::new(&scene, setup)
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

    /// About how much of a store it takes.
    pub(crate) fn bytes(&self) -> usize {
        if let Self::File { text, .. } = self { text.len() } else { 0 }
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

/// The scenes that can be asked for by name: the operator's files, and then the built-in ones.
#[derive(Clone, Debug, Default)]
pub struct NamedScenes(Arc<BTreeMap<String, SceneSource>>);

impl NamedScenes {
    /// Takes the operator's files, by their names in lower case.
    pub fn new(files: BTreeMap<String, SceneSource>) -> Self {
        Self(Arc::new(files))
    }

    /// Whether a built-in scene has the name shows only when it is read.
    pub fn find(&self, name: String) -> SceneSource {
        self.0.get(&name.to_lowercase()).cloned().unwrap_or(SceneSource::Builtin(name))
    }
}
