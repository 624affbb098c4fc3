//! Routes that describe themselves, and `/api/openapi.json`, which is made from them.

use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::handler::Handler;
use axum::http::Method;
use axum::http::header::CONTENT_TYPE;
use axum::routing::{MethodRouter, get, on};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::{App, ErrorBody};

const ABOUT: &str = "Shared 2D physics rooms. Units are metres, seconds, kilograms and radians, and y is up.\n\n\
    The schemas give each value's form. One that makes no sense, such as a world of size zero, gets a 400 that names it. \
    So do the commands that need the WebSocket at `/r/{room}/ws`: `grab`, `drag`, `release`, `point`, `keys`, \
    `measure` and `host`.";

type Describe = fn(&mut SchemaGenerator) -> Schema;

pub struct Operation {
    route: MethodRouter<Arc<App>>,
    method: Method,
    path: &'static str,
    summary: &'static str,
    query: Option<Describe>,
    body: Option<Describe>,
    answer: (u16, &'static str, Describe),
}

impl Operation {
    pub fn new<T: 'static>(
        method: Method,
        path: &'static str,
        handler: impl Handler<T, Arc<App>>,
        summary: &'static str,
    ) -> Self {
        let route = on(method.clone().try_into().expect("a standard method"), handler);
        Self { route, method, path, summary, query: None, body: None, answer: (200, "text/plain", String::json_schema) }
    }

    /// The fields of `T` are the query's parameters.
    pub fn asks<T: JsonSchema>(self) -> Self {
        Self { query: Some(T::json_schema), ..self }
    }

    pub fn takes<T: JsonSchema>(self) -> Self {
        Self { body: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn answers<T: JsonSchema>(self, status: u16) -> Self {
        Self { answer: (status, "application/json", SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn answers_text(self, media_type: &'static str) -> Self {
        let schema: Describe = if media_type.starts_with("text/") { String::json_schema } else { |_| true.into() };
        Self { answer: (200, media_type, schema), ..self }
    }

    fn describe(&self, schemas: &mut SchemaGenerator) -> Value {
        let content = |media_type: &str, schema: Schema| json!({ media_type: { "schema": schema } });
        let mut parameters = Vec::new();
        if self.path.contains("{room}") {
            let schema = json!({ "type": "string", "examples": ["main"] });
            parameters.push(json!({ "name": "room", "in": "path", "required": true, "schema": schema }));
        }
        let query = self.query.map(|describe| describe(schemas));
        let fields = query.iter().filter_map(|query| query.get("properties")?.as_object()).flatten();
        parameters.extend(fields.map(|(name, schema)| json!({ "name": name, "in": "query", "schema": schema })));

        let (status, media_type, answer) = self.answer;
        let refusal = content("application/json", schemas.subschema_for::<ErrorBody>());
        let mut operation = json!({
            "summary": self.summary,
            "parameters": parameters,
            "responses": {
                status.to_string(): { "description": "Done", "content": content(media_type, answer(schemas)) },
                "default": { "description": "Refused", "content": refusal },
            },
        });
        if let Some(body) = self.body {
            operation["requestBody"] =
                json!({ "required": true, "content": content("application/json", body(schemas)) });
        }
        operation
    }
}

/// Routes the operations, and serves their description.
pub fn documented(operations: Vec<Operation>) -> Router<Arc<App>> {
    let router = operations.iter().fold(Router::new(), |router, each| router.route(each.path, each.route.clone()));
    let operations = Arc::new(operations);
    let serve = move || {
        static DOCUMENT: OnceLock<String> = OnceLock::new();
        let text = DOCUMENT.get_or_init(|| document(&operations).to_string());
        std::future::ready(([(CONTENT_TYPE, "application/json")], text.as_str()))
    };
    router.route("/api/openapi.json", get(serve))
}

fn document(operations: &[Operation]) -> Value {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut schemas = settings.with_transform(RecursiveTransform(bound_integer)).into_generator();
    let mut paths = json!({});
    for operation in operations {
        paths[operation.path][operation.method.as_str().to_lowercase()] = operation.describe(&mut schemas);
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Ballroom", "version": env!("CARGO_PKG_VERSION"), "description": ABOUT },
        "servers": [{ "url": ".." }],
        "security": [{}, { "key": [] }],
        "paths": paths,
        "components": {
            "schemas": schemas.take_definitions(true),
            "securitySchemes": { "key": { "type": "http", "scheme": "bearer", "description": "A host's or the operator's key" } },
        },
    })
}

/// Validators do not know the format `uint32`.
fn bound_integer(schema: &mut Schema) {
    if schema.get("format").is_some_and(|format| format == "uint32") && schema.get("maximum").is_none() {
        schema.insert("maximum".into(), u32::MAX.into());
    }
}
