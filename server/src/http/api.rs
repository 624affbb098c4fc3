//! The API's operations, and the handlers of those that change something.

use std::sync::{Arc, LazyLock};

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::header::{HOST, LOCATION};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::IntoResponse;
use ballroom_protocol::BodyId;
use ballroom_protocol::ErrorCode;
use ballroom_protocol::command::{self, Access};
use ballroom_protocol::message::{self, Refused};
use ballroom_protocol::scene::Scene;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::extract::{Asker, Named, Opened, Params, parse_json, read_body};
use super::openapi::Operation;
use super::{App, Failure, exports, monitoring};
use crate::room::{self, Request, RoomId};
use crate::source::SceneSource;

/// Both the routes and the OpenAPI document come from this list.
pub fn operations() -> Vec<Operation> {
    let get = || Method::GET;
    vec![
        Operation::new(get(), "/api/scenes", list_scenes, "List the built-in scenes").answers::<Vec<SceneEntry>>(200),
        Operation::new(Method::POST, "/api/rooms", create, "Create a room").takes::<NewRoom>().answers::<Created>(201),
        Operation::new(Method::DELETE, "/api/rooms/{room}", delete, "Delete a room (host)").answers::<Applied>(200),
        Operation::new(get(), "/api/rooms/{room}/state", exports::state, "Read every body's exact state")
            .answers::<message::State>(200),
        Operation::new(get(), "/api/rooms/{room}/scene", exports::scene, "Read the room as it is now, as a scene")
            .answers::<Scene>(200),
        Operation::new(Method::PUT, "/api/rooms/{room}/scene", replace, "Start the room over with a scene file (host)")
            .asks::<Upload>()
            .takes::<Scene>()
            .answers::<Applied>(200),
        Operation::new(get(), "/api/rooms/{room}/history.csv", exports::history, "Read the recent past, tick by tick")
            .asks::<exports::Span>()
            .answers_text("text/csv"),
        Operation::new(
            Method::POST,
            "/api/rooms/{room}/commands",
            command,
            "Apply a command, and store it if it edits",
        )
        .takes::<command::Command>()
        .answers::<Applied>(200),
        Operation::new(get(), "/healthz", monitoring::health, "Check that the server is up")
            .answers_text("application/json"),
        Operation::new(get(), "/metrics", monitoring::metrics, "Read the Prometheus metrics")
            .answers_text("text/plain"),
    ]
}

/// A built-in scene.
#[derive(Serialize, JsonSchema)]
struct SceneEntry {
    name: &'static str,
    title: String,
    /// One line that tells a newcomer what to do.
    hint: String,
}

async fn list_scenes() -> Json<&'static [SceneEntry]> {
    static SCENES: LazyLock<Vec<SceneEntry>> = LazyLock::new(|| {
        let entry = |name| {
            ballroom_world::builtin_scene(name).map(|Scene { title, hint, .. }| SceneEntry { name, title, hint })
        };
        ballroom_world::builtin_names().filter_map(entry).collect()
    });
    Json(&SCENES)
}

/// A room to create.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewRoom<'a> {
    /// Up to 64 letters, digits, hyphens and underscores. Left out, it is one that nobody can guess.
    id: Option<String>,
    /// A built-in scene's name, or a scene. Left out, it is the playground.
    #[serde(borrow, default)]
    #[schemars(schema_with = "name_or_scene")]
    scene: Option<&'a RawValue>,
}

fn name_or_scene(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "anyOf": [{ "type": ["string", "null"] }, generator.subschema_for::<Scene>()] })
}

/// A room that was created.
#[derive(Serialize, JsonSchema)]
struct Created {
    id: String,
    /// The room's page.
    url: String,
    /// It is not shown again.
    host_key: String,
}

async fn create(
    State(app): State<Arc<App>>,
    asker: Asker,
    headers: HeaderMap,
    body: Body,
) -> Result<impl IntoResponse, Failure> {
    let services = app.services.clone();
    if services.operator_key.is_some() && !services.is_operator_key(asker.require_key("operator's")?) {
        return Err(ErrorCode::WrongKey.because("only the operator can create rooms here").into());
    }
    let _turn = asker.start_chore().await?;
    let body = read_body(body, asker.scene_limit(&app)).await?;
    let (id, source) = asker.visitor.work(move || parse_new_room(&body)).await?;
    let host_key = app.rooms.create(&id, source, asker.visitor).await?;

    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
    let url = services.public_url.as_ref().map_or_else(|| format!("http://{host}/r/{id}"), |url| url.room(id.as_str()));
    Ok((StatusCode::CREATED, [(LOCATION, url.clone())], Json(Created { id: id.to_string(), url, host_key })))
}

fn parse_new_room(body: &[u8]) -> Result<(RoomId, SceneSource), Refused> {
    let NewRoom { id, scene } = parse_json(body)?;
    let id =
        id.map_or_else(|| Ok(RoomId::random("")), |id| id.parse()).map_err(|rule| ErrorCode::Invalid.because(rule))?;
    let source = scene.map_or_else(SceneSource::default, |scene| match serde_json::from_str(scene.get()) {
        Ok(name) => SceneSource::Builtin(name),
        Err(_) => SceneSource::File { name: "scene.json".into(), text: scene.get().to_owned().into() },
    });
    Ok((id, source))
}

/// Something that was done.
#[derive(Default, Serialize, JsonSchema)]
struct Applied {
    /// The body that a `spawn` made.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<BodyId>,
}

async fn delete(State(app): State<Arc<App>>, Named(id): Named, asker: Asker) -> Result<Json<Applied>, Failure> {
    let key = asker.require_key("host's")?.to_owned();
    see_through(&app.clone(), async move { app.rooms.delete(&id, &key).await }).await?;
    Ok(Json::default())
}

/// A handler is dropped when its caller hangs up. This work goes on.
async fn see_through<T: Send + 'static>(
    app: &App,
    work: impl Future<Output = Result<T, Refused>> + Send + 'static,
) -> Result<T, Refused> {
    app.tasks.spawn(work).await.map_err(|error| ErrorCode::Internal.because(error))?
}

#[derive(Deserialize, JsonSchema)]
struct Upload {
    /// The file's name, which says whether it is JSON or TOML. Left out, it is JSON if it starts with `{`.
    file: Option<String>,
}

async fn replace(
    State(app): State<Arc<App>>,
    Opened(room): Opened,
    Params(Upload { file }): Params<Upload>,
    asker: Asker,
    body: Body,
) -> Result<Json<Applied>, Failure> {
    room.check_key(asker.require_key("host's")?)?;
    let turn = asker.start_chore().await?;
    let text = read_body(body, asker.scene_limit(&app)).await?;
    let source = SceneSource::File { name: file.unwrap_or_else(|| "scene".into()), text };
    // The scene stays in memory until the room has taken it, so the turn must last even if the caller hangs up.
    see_through(&app, async move {
        let _turn = turn;
        let (scene, source) = asker.visitor.work(move || Ok((room::read_scene(&source)?, source))).await?;
        room.order(|reply| Request::Replace(source, scene.into(), reply)).await
    })
    .await?;
    Ok(Json::default())
}

async fn command(
    State(app): State<Arc<App>>,
    Opened(room): Opened,
    asker: Asker,
    body: Body,
) -> Result<Json<Applied>, Failure> {
    let body = read_body(body, app.services.limits.max_message_kb * 1024).await?;
    asker.visitor.count_message(&body)?;
    let command::Request { command, .. } = parse_json(&body)?;
    if command.needs() == Access::Host {
        asker.require_key("host's")?;
    }
    let is_host = asker.key.as_ref().map(|key| room.check_key(key)).transpose()?.is_some();
    let from = asker.visitor.address;
    Ok(Json(Applied { id: room.order(|reply| Request::HttpCommand { from, is_host, command, reply }).await? }))
}
