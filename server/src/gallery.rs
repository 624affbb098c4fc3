//! The operator's own scenes, which the gallery lists before the built-in ones.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use ballroom_room::{NamedScenes, Origin, SceneSource};
use ballroom_world::{Setup, WorldLimits};
use bytes::Bytes;

/// The endings of a scene's picture, each with its media type.
const PICTURES: [(&str, &str); 4] =
    [("webp", "image/webp"), ("png", "image/png"), ("jpg", "image/jpeg"), ("jpeg", "image/jpeg")];

#[derive(Default)]
pub struct Gallery {
    /// In the order of their names.
    pub entries: Vec<Entry>,
    pub scenes: NamedScenes,
}

pub struct Entry {
    pub name: String,
    pub title: String,
    pub hint: String,
    /// Its media type and its content.
    pub picture: Option<(&'static str, Bytes)>,
}

impl Gallery {
    /// Reads a folder's JSON and TOML files. Each must be one that a visitor with these `limits` can open.
    pub fn read(folder: &Path, limits: WorldLimits) -> anyhow::Result<Self> {
        let (files, mut entries, mut sources) = (list(folder)?, Vec::new(), BTreeMap::new());
        for ((name, _), path) in files.iter().filter(|((_, ending), _)| ending == "json" || ending == "toml") {
            let file_name = path.file_name().unwrap_or_default().to_string_lossy().into();
            let source = SceneSource::File { name: file_name, text: read(path)? };
            let unusable = |refused: ballroom_protocol::message::Refused| anyhow!(refused.message);
            let scene = source.read_from(Origin::Visitor, &limits).map_err(unusable)?;
            let title = if scene.title.is_empty() { name } else { &scene.title }.clone();
            let hint = scene.hint.clone();
            source.build(Some(scene), Setup { limits, ..Setup::default() }).map_err(unusable)?;
            if sources.insert(name.clone(), source).is_some() {
                bail!("two files would make a scene called {name:?}");
            }
            let picture = PICTURES.iter().find_map(|&(ending, media_type)| {
                files.get(&(name.clone(), ending.into())).map(|path| read(path).map(|bytes| (media_type, bytes)))
            });
            entries.push(Entry { name: name.clone(), title, hint, picture: picture.transpose()? });
        }
        Ok(Self { entries, scenes: NamedScenes::new(sources) })
    }
}

/// The files that are not hidden, by their names and endings in lower case.
fn list(folder: &Path) -> anyhow::Result<BTreeMap<(String, String), PathBuf>> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        let [name, ending] =
            [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().to_string_lossy().to_lowercase());
        if path.is_file()
            && !name.starts_with('.')
            && let Some(other) = files.insert((name, ending), path)
        {
            bail!("{} and another file differ only in letter case", other.display());
        }
    }
    Ok(files)
}

fn read(path: &Path) -> anyhow::Result<Bytes> {
    Ok(std::fs::read(path).with_context(|| format!("{} cannot be read", path.display()))?.into())
}
