//! The API's routes, and `/api/openapi.json`, which is made from the same list.

use std::sync::Arc;

use aide::axum::ApiRouter;
use aide::axum::routing::{delete_with, get_with, post_with, put_with};
use aide::openapi::{OpenApi, SecurityRequirement, SecurityScheme, Server};
use aide::transform::{TransformOperation, TransformResponse};
use axum::extract::{Path, Query, State};
use axum::routing::get;
use axum::{Json, Router};
use ballroom_protocol::command::Command;
use ballroom_protocol::game::Game;
use ballroom_protocol::hosting::{Version, Visitor};
use ballroom_protocol::measures::Samples;
use ballroom_protocol::message;
use ballroom_protocol::scene::Scene;
use ballroom_protocol::show::Show;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};

use super::api::{self, Applied, Created, HistoryQuery, NewRoom, RecordingQuery, Upload};
use super::error::{ApiError, ErrorBody};
use super::extract::Requester;
use super::scenes::{self, SceneEntry};
use super::{App, monitoring, shows};

const ABOUT: &str = "Shared 2D physics rooms. Units are metres, seconds, kilograms and radians, and y is up.\n\n\
    The schemas give each value's form. One that makes no sense, such as a world of size zero, gets a 400 that names it. \
    So do the commands that need the WebSocket at `/r/{room}/ws`: `grab`, `drag`, `release`, `point`, `keys`, `name`, \
    `measure`, `host`, and `team` without a `player`.";

type Describe = fn(TransformOperation) -> TransformOperation;

#[derive(JsonSchema)]
#[expect(dead_code, reason = "it only describes the path")]
struct InRoom {
    #[schemars(example = &"main")]
    room: String,
}

pub fn router() -> Router<Arc<App>> {
    // Making the schemas would delay every start, so that waits until they are asked for.
    Router::from(routes(|_| |operation| operation)).route("/api/openapi.json", get(document))
}

/// `docs` is given each operation's description, and returns the one to use.
fn routes(docs: fn(Describe) -> Describe) -> ApiRouter<Arc<App>> {
    aide::generate::infer_responses(false);
    let list_scenes = docs(|op| returns::<200, Vec<SceneEntry>>(op.summary("List the gallery's scenes")));
    let create = docs(|op| returns::<201, Created>(op.summary("Create a room, or copy one").input::<Json<NewRoom>>()));
    let delete = docs(|op| returns::<200, Applied>(in_room(op, "Delete a room (host)")));
    let state = docs(|op| returns::<200, message::State>(in_room(op, "Read every body's exact state")));
    let game = docs(|op| returns::<200, Game>(in_room(op, "Read the match, its teams and the counters")));
    let scene = docs(|op| returns::<200, Scene>(in_room(op, "Read the room as it is now, as a scene")));
    let versions =
        docs(|op| returns::<200, Vec<Version>>(in_room(op, "List the room's versions, newest first (host)")));
    let people = docs(|op| returns::<200, Vec<Visitor>>(in_room(op, "List who is here, was, or is removed (host)")));
    let replace = docs(|op| {
        let op = in_room(op, "Start the room over with a scene file (host)");
        returns::<200, Applied>(op.input::<(Query<Upload>, Json<Scene>)>())
    });
    let history = docs(|op| {
        let op = in_room(op, "Read the recent past, tick by tick").input::<Query<HistoryQuery>>();
        op.response_with::<200, Json<String>, _>(|response| as_media_type(response, "text/csv"))
    });
    let samples = docs(|op| {
        let op = in_room(op, "Read the recent energy and momentum, and one body's motion");
        returns::<200, Samples>(op.input::<Query<HistoryQuery>>())
    });
    let recording = docs(|op| {
        let op = in_room(op, "Read the recent past as a recording (host)").input::<Query<RecordingQuery>>();
        op.response_with::<200, Json<String>, _>(|response| as_media_type(response, "application/octet-stream"))
    });
    let finale = docs(|op| returns::<200, Show>(op.summary("Read the show that comes with Ballroom")));
    let check_show = docs(|op| {
        returns::<200, Show>(
            op.summary("Check a show file, and return it as JSON").input::<(Query<Upload>, Json<Show>)>(),
        )
    });
    let command = docs(|op| {
        returns::<200, Applied>(in_room(op, "Apply a command, and store it if it edits").input::<Json<Command>>())
    });
    let health = docs(|op| returns::<200, serde_json::Value>(op.summary("Check that the server is up")));
    let metrics = docs(|op| {
        let op = op.summary("Read the Prometheus metrics");
        op.response_with::<200, Json<String>, _>(|response| as_media_type(response, "text/plain"))
    });
    ApiRouter::new()
        .api_route("/api/scenes", get_with(scenes::list, list_scenes))
        .api_route("/api/rooms", post_with(api::create, create))
        .api_route("/api/rooms/{room}", delete_with(api::delete, delete))
        .api_route("/api/rooms/{room}/state", get_with(api::state, state))
        .api_route("/api/rooms/{room}/game", get_with(api::game, game))
        .api_route("/api/rooms/{room}/scene", put_with(api::replace, replace).get_with(api::scene, scene))
        .api_route("/api/rooms/{room}/history.csv", get_with(api::history, history))
        .api_route("/api/rooms/{room}/samples", get_with(api::samples, samples))
        .api_route("/api/rooms/{room}/versions", get_with(api::versions, versions))
        .api_route("/api/rooms/{room}/people", get_with(api::people, people))
        .api_route("/api/rooms/{room}/recording", get_with(api::recording, recording))
        .api_route("/api/rooms/{room}/commands", post_with(api::command, command))
        .api_route("/api/shows/finale", get_with(shows::finale, finale))
        .api_route("/api/shows/check", post_with(shows::check, check_show))
        .api_route("/healthz", get_with(monitoring::health, health))
        .api_route("/metrics", get_with(monitoring::metrics, metrics))
}

fn in_room<'a>(operation: TransformOperation<'a>, summary: &str) -> TransformOperation<'a> {
    operation.summary(summary).input::<Path<InRoom>>()
}

fn returns<const STATUS: u16, T: JsonSchema>(operation: TransformOperation) -> TransformOperation {
    operation.response_with::<STATUS, Json<T>, _>(|response| response.description("Done"))
}

fn as_media_type<'a>(mut response: TransformResponse<'a, String>, media_type: &str) -> TransformResponse<'a, String> {
    let content = &mut response.inner().content;
    *content = content.drain(..).map(|(_, text)| (media_type.to_owned(), text)).collect();
    response.description("Done")
}

async fn document(State(app): State<Arc<App>>, requester: Requester) -> Result<Json<OpenApi>, ApiError> {
    let prefix = app.services.public_url.as_ref().map(|url| url.prefix().to_owned());
    Ok(Json(requester.account.run_blocking(|| Ok(describe(prefix))).await?))
}

fn describe(prefix: Option<String>) -> OpenApi {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = "#/components/schemas/".into());
    let schemas = settings.with_transform(RecursiveTransform(bound_integer)).into_generator();
    aide::generate::in_context(|context| context.schema = schemas);

    // A path is appended to a server's address as it is, so the root is left to be the default.
    let servers = prefix.filter(|prefix| !prefix.is_empty()).map(|url| Server { url, ..Server::default() });
    let without_key = SecurityRequirement::default();
    let mut api = OpenApi { servers: Vec::from_iter(servers), security: vec![without_key], ..OpenApi::default() };
    let key = SecurityScheme::Http {
        scheme: "bearer".into(),
        bearer_format: None,
        description: Some("A host's or the operator's key".into()),
        extensions: Default::default(),
    };
    let _ = routes(|describe| describe).finish_api_with(&mut api, |api| {
        let api = api.title("Ballroom").version(env!("CARGO_PKG_VERSION")).description(ABOUT);
        let api = api.security_scheme("key", key).security_requirement_multi(["key"]);
        api.default_response_with::<Json<ErrorBody>, _>(|response| response.description("Refused"))
    });
    api
}

/// Validators do not know the format `uint32`.
fn bound_integer(schema: &mut Schema) {
    if schema.get("format").is_some_and(|format| format == "uint32") && schema.get("maximum").is_none() {
        schema.insert("maximum".into(), u32::MAX.into());
    }
}
