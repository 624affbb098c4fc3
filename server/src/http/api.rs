//! The API's handlers. Each reads its request, and makes one call of the room directory.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, HOST, LOCATION};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use ballroom_protocol::command::{self, Access};
use ballroom_protocol::message::Refused;
use ballroom_protocol::scene::Scene;
use ballroom_protocol::{BodyId, ErrorCode, RoomId};
use ballroom_room::{NamedScenes, SceneSource};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::App;
use super::error::ApiError;
use super::extract::{Params, Requester, RoomPath, parse_json, read_body};
use super::permit::{EXPORT_IN_THE_MAKING, hold};
use crate::directory::{Export, RoomDirectory, Seed};
use crate::memory::Reservation;
use crate::{errors, random};

/// A room to create.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRoom<'a> {
    /// Up to 64 letters, digits, hyphens and underscores. Left out, it is one that nobody can guess.
    id: Option<String>,
    /// The name of a scene in the gallery, or a scene. Left out, it is the playground.
    #[serde(borrow, default)]
    #[schemars(schema_with = "name_or_scene")]
    scene: Option<&'a RawValue>,
    /// In place of `scene`: the id of a room, whose present state the new room starts in.
    copy: Option<String>,
}

fn name_or_scene(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "anyOf": [{ "type": ["string", "null"] }, generator.subschema_for::<Scene>()] })
}

/// A room that was created.
#[derive(Serialize, JsonSchema)]
pub struct Created {
    id: String,
    /// The room's page.
    url: String,
    /// It is not shown again.
    host_key: String,
}

pub async fn create(
    State(app): State<Arc<App>>,
    requester: Requester,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, ApiError> {
    let services = app.services.clone();
    if services.operator_key.is_some() && !services.is_operator_key(requester.require_key("operator's")?) {
        return Err(ErrorCode::WrongKey.because("only the operator can create rooms here").into());
    }
    let mut permit = requester.large_request_permit(&app).await?;
    let body = read_body(body, requester.scene_limit(&app), |bytes| permit.hold(bytes)).await?;
    let scenes = services.gallery.scenes.clone();
    let (id, start) = requester.account.run_blocking(move || parse_new_room(&body, &scenes)).await?;
    let (room, caller) = (id.clone(), requester.caller());
    let (host_key, _) = run_to_completion(&app, permit, async move |rooms| {
        let creator = caller.address;
        let seed = match start {
            Start::Scene(source) => Seed::Scene(source),
            Start::CopyOf(original) => Seed::Copy(rooms.export(&original, caller, Export::Copy).await?),
        };
        rooms.create(&room, seed, creator).await
    })
    .await?;

    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
    let url = services.public_url.as_ref().map_or_else(|| format!("http://{host}/r/{id}"), |url| url.room(id.as_str()));
    Ok((StatusCode::CREATED, [(LOCATION, url.clone())], Json(Created { id: id.to_string(), url, host_key }))
        .into_response())
}

enum Start {
    Scene(SceneSource),
    CopyOf(RoomId),
}

fn parse_new_room(body: &[u8], scenes: &NamedScenes) -> Result<(RoomId, Start), Refused> {
    let NewRoom { id, scene, copy } = parse_json(body)?;
    let id =
        id.map_or_else(|| Ok(random::room_id("")), |id| id.parse()).map_err(|rule| ErrorCode::Invalid.because(rule))?;
    if let Some(original) = copy {
        if scene.is_some() {
            return Err(ErrorCode::Invalid.because("give either copy or scene, not both"));
        }
        let original = original.parse().map_err(|rule| ErrorCode::Invalid.because(format_args!("copy: {rule}")))?;
        return Ok((id, Start::CopyOf(original)));
    }
    let source = scene.map_or_else(SceneSource::default, |scene| match serde_json::from_str(scene.get()) {
        Ok(name) => scenes.find(name),
        Err(_) => SceneSource::File { name: "scene.json".into(), text: scene.get().to_owned().into() },
    });
    Ok((id, Start::Scene(source)))
}

/// Something that was done.
#[derive(Default, Serialize, JsonSchema)]
pub struct Applied {
    /// The body that a `spawn` made.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<BodyId>,
}

pub async fn delete(
    State(app): State<Arc<App>>,
    RoomPath(id): RoomPath,
    requester: Requester,
) -> Result<Json<Applied>, ApiError> {
    let key = requester.require_key("host's")?.to_owned();
    run_to_completion(&app, (), async move |rooms| rooms.delete(&id, key).await).await?;
    Ok(Json::default())
}

#[derive(Deserialize, JsonSchema)]
pub struct Upload {
    /// The file's name, which says whether it is JSON or TOML. Left out, it is JSON if it starts with `{`.
    pub file: Option<String>,
}

pub async fn replace(
    State(app): State<Arc<App>>,
    RoomPath(id): RoomPath,
    Params(Upload { file }): Params<Upload>,
    requester: Requester,
    body: Body,
) -> Result<Json<Applied>, ApiError> {
    // No scene is read for someone who is sure to be refused.
    app.rooms.open(&id, requester.key.clone()).await?;
    requester.require_key("host's")?;
    let mut permit = requester.large_request_permit(&app).await?;
    let text = read_body(body, requester.scene_limit(&app), |bytes| permit.hold(bytes)).await?;
    let source = SceneSource::File { name: file.unwrap_or_else(|| "scene".into()), text };
    run_to_completion(&app, permit, async move |rooms| rooms.replace_scene(&id, requester.caller(), source).await)
        .await?;
    Ok(Json::default())
}

pub async fn command(
    State(app): State<Arc<App>>,
    RoomPath(id): RoomPath,
    requester: Requester,
    body: Body,
) -> Result<Json<Applied>, ApiError> {
    let read = async {
        let mut held = Reservation::empty(&app.services.memory.transfers);
        let body = read_body(body, app.services.limits.max_message_kb * 1024, |bytes| hold(&mut held, bytes)).await?;
        requester.account.count_message(&body)?;
        let command::Request { command, .. } = parse_json(&body)?;
        if command.needs() == Access::Host {
            requester.require_key("host's")?;
        }
        Ok::<_, Refused>(command)
    };
    match read.await {
        Ok(command) => Ok(Json(Applied { id: app.rooms.command(&id, requester.caller(), command).await? })),
        // That the room does not exist is the first thing to know.
        Err(refused) => Err(app.rooms.open(&id, None).await.err().unwrap_or(refused).into()),
    }
}

pub async fn state(State(app): State<Arc<App>>, room: RoomPath, requester: Requester) -> Result<Response, ApiError> {
    export(&app, room, requester, Export::State, "application/json").await
}

pub async fn versions(State(app): State<Arc<App>>, room: RoomPath, requester: Requester) -> Result<Response, ApiError> {
    export_for_host(&app, room, requester, Export::Versions, "application/json").await
}

pub async fn people(State(app): State<Arc<App>>, room: RoomPath, requester: Requester) -> Result<Response, ApiError> {
    export_for_host(&app, room, requester, Export::People, "application/json").await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordingQuery {
    /// How far back to go. Left out, it is as far as the room can rewind.
    seconds: Option<f32>,
}

pub async fn recording(
    State(app): State<Arc<App>>,
    room: RoomPath,
    Params(RecordingQuery { seconds }): Params<RecordingQuery>,
    requester: Requester,
) -> Result<Response, ApiError> {
    export_for_host(&app, room, requester, Export::Recording { seconds }, "application/octet-stream").await
}

async fn export_for_host(
    app: &App,
    room: RoomPath,
    requester: Requester,
    what: Export,
    content_type: &'static str,
) -> Result<Response, ApiError> {
    if let Err(refused) = requester.require_key("host's") {
        // That the room does not exist is the first thing to know.
        return Err(app.rooms.open(&room.0, None).await.err().unwrap_or(refused).into());
    }
    export(app, room, requester, what, content_type).await
}

pub async fn game(State(app): State<Arc<App>>, room: RoomPath, requester: Requester) -> Result<Response, ApiError> {
    export(&app, room, requester, Export::Game, "application/json").await
}

pub async fn scene(State(app): State<Arc<App>>, room: RoomPath, requester: Requester) -> Result<Response, ApiError> {
    export(&app, room, requester, Export::Scene, "application/json").await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HistoryQuery {
    /// How far back to go. Left out, it is as far as the room can rewind.
    seconds: Option<f32>,
    /// The one body to list. Left out, a table has the bodies with names, or all if none has one; samples have none.
    body: Option<BodyId>,
}

pub async fn history(
    State(app): State<Arc<App>>,
    room: RoomPath,
    Params(HistoryQuery { seconds, body }): Params<HistoryQuery>,
    requester: Requester,
) -> Result<Response, ApiError> {
    let disposition = format!("attachment; filename=\"{}.csv\"", room.0);
    let table = export(&app, room, requester, Export::History { seconds, body }, "text/csv; charset=utf-8").await?;
    Ok(([(CONTENT_DISPOSITION, disposition)], table).into_response())
}

pub async fn samples(
    State(app): State<Arc<App>>,
    room: RoomPath,
    Params(HistoryQuery { seconds, body }): Params<HistoryQuery>,
    requester: Requester,
) -> Result<Response, ApiError> {
    export(&app, room, requester, Export::Samples { seconds, body }, "application/json").await
}

async fn export(
    app: &App,
    RoomPath(id): RoomPath,
    requester: Requester,
    export: Export,
    content_type: &'static str,
) -> Result<Response, ApiError> {
    let mut permit = requester.large_request_permit(app).await?;
    permit.hold(EXPORT_IN_THE_MAKING)?;
    let (text, permit) =
        run_to_completion(app, permit, async move |rooms| rooms.export(&id, requester.caller(), export).await).await?;
    Ok(([(CONTENT_TYPE, content_type)], permit.keep_for(text)?).into_response())
}

/// A handler is dropped when its client disconnects. This call goes on, and holds `permit` for the memory that it uses.
async fn run_to_completion<T: Send + 'static, P: Send + 'static, Call>(
    app: &App,
    permit: P,
    call: impl FnOnce(Arc<dyn RoomDirectory>) -> Call,
) -> Result<(T, P), Refused>
where
    Call: Future<Output = Result<T, Refused>> + Send + 'static,
{
    let call = call(app.rooms.clone());
    app.services.tasks.spawn(async { Ok((call.await?, permit)) }).await.map_err(|_| errors::panicked())?
}
