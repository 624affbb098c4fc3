//! Random edits, resets, restores, rewinds and `kill -9`s, against a simple model of what was confirmed.
//!
//! The room stays paused and moves only by `step`, so the model knows what each tick held. Set `MODEL_STEPS` for a longer
//! run, and `MODEL_SEED` for another.

use std::collections::BTreeMap;

use ballroom_tests::{Api, Cluster, NatsServer, Process, eventually};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::ballroom;

const ROOM: &str = "model";

/// The mass of each body, by its name.
type Bodies = BTreeMap<String, u32>;

/// A room as its confirmed commands have left it.
#[derive(Clone, Default)]
struct Model {
    bodies: Bodies,
    /// What a reset returns to.
    scene: Bodies,
    /// The reason, the bodies and the scene of each version, whose number is its place plus one.
    versions: Vec<(&'static str, Bodies, Bodies)>,
    /// The bodies before each step that a rewind can take back.
    past: Vec<Bodies>,
}

impl Model {
    fn replace(&mut self, reason: &'static str, bodies: Bodies, scene: Bodies) {
        let old = (std::mem::replace(&mut self.bodies, bodies), std::mem::replace(&mut self.scene, scene));
        self.versions.push((reason, old.0, old.1));
        if reason != "clear" {
            self.past.clear();
        }
    }
}

fn body(name: &str, mass: u32) -> Value {
    let position = [1 + name.bytes().map(u32::from).sum::<u32>() % 30, 9];
    json!({ "name": name, "mass": mass, "shape": { "circle": 0.1 }, "position": position })
}

fn scene(bodies: &Bodies) -> Value {
    let bodies: Vec<_> = bodies.iter().map(|(name, mass)| body(name, *mass)).collect();
    json!({ "world": { "size": [32, 18], "gravity": [0, 0] }, "bodies": bodies })
}

/// What the server has: its bodies, and its list of versions.
async fn observe(host: &Api) -> (Bodies, Vec<Value>) {
    let scene = eventually("the room is back", async || {
        Some(host.get(&format!("/api/rooms/{ROOM}/scene")).await).filter(|reply| reply.status == 200)
    });
    let bodies = scene.await.json()["bodies"].as_array().cloned().unwrap_or_default();
    let entry = |body: &Value| (body["name"].as_str().unwrap().into(), body["mass"].as_f64().unwrap() as u32);
    let versions = host.get(&format!("/api/rooms/{ROOM}/versions")).await.json();
    (bodies.iter().map(entry).collect(), versions.as_array().unwrap().clone())
}

fn agrees(model: &Model, (bodies, versions): &(Bodies, Vec<Value>)) -> bool {
    let is_known = |listed: &Value| {
        let known = model.versions.get(listed["version"].as_u64().unwrap() as usize - 1);
        known.is_some_and(|(reason, bodies, _)| listed["reason"] == *reason && listed["bodies"] == bodies.len())
    };
    *bodies == model.bodies
        && versions.len() == model.versions.len().min(20)
        && versions.first().is_none_or(|newest| newest["version"] == model.versions.len())
        && versions.iter().all(is_known)
}

/// Chooses a request, as a method, a path and a body, and makes its change to the model.
async fn choose(
    random: &mut fastrand::Rng,
    model: &mut Model,
    host: &Api,
    listed: &[Value],
) -> (&'static str, &'static str, Value) {
    // There are few names, so that each is removed and used again.
    let (name, mass) = (random.char('a'..='h').to_string(), random.u32(1..1000));
    let state = host.state(ROOM).await;
    let id = state.bodies.iter().find(|body| body.name.as_ref() == Some(&name)).map(|body| body.id);
    let command = match (random.u32(0..20), id) {
        (0, _) => {
            model.replace("reset", model.scene.clone(), model.scene.clone());
            json!({ "type": "reset" })
        }
        (1, _) => {
            model.replace("clear", Bodies::new(), model.scene.clone());
            json!({ "type": "clear" })
        }
        (2, _) => {
            let bodies = Bodies::from([(name, mass)]);
            model.replace("upload", bodies.clone(), bodies);
            return ("PUT", "scene", scene(&model.scene));
        }
        (3 | 4, _) if !listed.is_empty() => {
            let version = listed[random.usize(..listed.len())]["version"].as_u64().unwrap();
            let (_, bodies, scene) = model.versions[version as usize - 1].clone();
            model.replace("restore", bodies, scene);
            json!({ "type": "restore", "version": version })
        }
        (5..=7, _) if !model.past.is_empty() => {
            let ticks = random.usize(1..=model.past.len());
            model.bodies = model.past.split_off(model.past.len() - ticks).swap_remove(0);
            json!({ "type": "rewind", "seconds": ticks as f32 / 60.0 })
        }
        (5..=10, _) => {
            model.past.push(model.bodies.clone());
            json!({ "type": "step" })
        }
        (11..=14, Some(id)) => {
            model.bodies.remove(&name);
            json!({ "type": "remove", "id": id })
        }
        (_, Some(id)) => {
            model.bodies.insert(name, mass);
            json!({ "type": "edit", "id": id, "mass": mass })
        }
        (_, None) => {
            model.bodies.insert(name.clone(), mass);
            json!({ "type": "spawn", "body": body(&name, mass) })
        }
    };
    ("POST", "commands", command)
}

/// `start` starts servers on the same store as the last. One step in `kill_every` ends with a kill of all, half the time
/// while a request is under way, which must then have been carried out whole or not at all.
async fn run(steps: u32, kill_every: u32, start: impl Fn() -> Vec<Process>) {
    let setting = |name, default| std::env::var(name).map_or(default, |value: String| value.parse().unwrap());
    let (steps, seed) = (setting("MODEL_STEPS", steps), setting("MODEL_SEED", 1));
    let (mut random, mut model, mut servers) = (fastrand::Rng::with_seed(seed.into()), Model::default(), start());
    let key = servers[0].api.create(ROOM, scene(&model.scene)).await;
    servers[0].api.with_key(&key).command(ROOM, json!({ "type": "pause" })).await.json();
    let mut listed = Vec::new();

    for step in 1..=steps {
        let (host, before) = (servers[random.usize(..servers.len())].api.with_key(&key), model.clone());
        let (method, path, body) = choose(&mut random, &mut model, &host, &listed).await;
        let (path, kills) = (format!("/api/rooms/{ROOM}/{path}"), step % kill_every == 0);
        let mut request = std::pin::pin!(host.try_send(method, &path, &body));
        let mut is_confirmed = true;
        if kills && random.bool() {
            let moment = tokio::time::sleep(std::time::Duration::from_millis(random.u64(0..8)));
            is_confirmed = tokio::select! {
                reply = &mut request => reply.unwrap().json().is_object(),
                () = moment => false,
            };
        } else {
            request.await.unwrap().json();
        }
        if kills {
            drop(servers);
            servers = start();
        }

        let host = servers[0].api.with_key(&key);
        let observed = observe(&host).await;
        if !is_confirmed && !agrees(&model, &observed) {
            model = before;
        }
        assert!(agrees(&model, &observed), "seed {seed}, step {step}, {body}: {observed:?} is not {:?}", model.bodies);
        listed = observed.1;
        if kills {
            model.past.clear();
            let tick = host.state(ROOM).await.tick;
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
            assert_eq!(host.state(ROOM).await.tick, tick, "it is still paused");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lone_server_keeps_all_that_it_confirmed() {
    let data = TempDir::new().unwrap();
    run(120, 10, || {
        vec![Process::serve(ballroom(), &["--data", data.path().to_str().unwrap(), "--scene", "pendulum"])]
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cluster_keeps_all_that_it_confirmed() {
    let nats = NatsServer::with(NatsServer::JETSTREAM).await;
    run(60, 30, || [(); 2].map(|()| Cluster::node(ballroom(), &nats.url(), &["--scene", "pendulum"])).into()).await;
}
