//! The list of scenes in the gallery, and the pictures of the operator's own.

use std::sync::{Arc, LazyLock};

use axum::Json;
use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use ballroom_protocol::ErrorCode;
use ballroom_protocol::scene::Scene;
use schemars::JsonSchema;
use serde::Serialize;

use super::App;
use super::error::ApiError;

/// The part of the gallery that has the operator's scenes.
const OPERATORS_GROUP: &str = "On this server";

/// A scene that can be opened by its name.
#[derive(Clone, Serialize, JsonSchema)]
pub struct SceneEntry {
    name: String,
    title: String,
    /// One line that tells a newcomer what to do.
    hint: String,
    /// The part of the gallery that it is in.
    group: &'static str,
    /// The address of its picture, from the server's root.
    picture: String,
}

pub async fn list(State(app): State<Arc<App>>) -> Json<Vec<SceneEntry>> {
    static BUILT_IN: LazyLock<Vec<SceneEntry>> = LazyLock::new(|| {
        let entry = |(name, group): (&str, _)| {
            let Scene { title, hint, .. } = ballroom_world::builtin_scene(name)?;
            Some(SceneEntry { name: name.into(), title, hint, group, picture: format!("assets/{name}.webp") })
        };
        ballroom_world::builtin_groups().filter_map(entry).collect()
    });
    let own = &app.services.gallery.entries;
    let listed = own.iter().enumerate().map(|(index, entry)| SceneEntry {
        name: entry.name.clone(),
        title: entry.title.clone(),
        hint: entry.hint.clone(),
        group: OPERATORS_GROUP,
        picture: if entry.picture.is_some() { format!("gallery/{index}") } else { "assets/icon.svg".into() },
    });
    let not_replaced = BUILT_IN.iter().filter(|scene| own.iter().all(|entry| entry.name != scene.name));
    Json(listed.chain(not_replaced.cloned()).collect())
}

pub async fn picture(State(app): State<Arc<App>>, Path(index): Path<String>) -> Result<Response, ApiError> {
    let found = index.parse().ok().and_then(|index: usize| app.services.gallery.entries.get(index)?.picture.clone());
    let (media_type, bytes) = found.ok_or_else(|| ErrorCode::NotFound.because("there is no such picture"))?;
    Ok(([(CONTENT_TYPE, media_type), (CACHE_CONTROL, "no-cache")], bytes).into_response())
}
