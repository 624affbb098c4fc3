//! Rooms across restarts, crashes and failing disks.

use std::fs;
use std::time::Duration;

use ballroom::{Config, Limits, Server};
use ballroom_protocol::client::Connect;
use ballroom_tests::{Process, on_a_steady_machine, parsed, scenes};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Running, ballroom, config, watch};

fn keeping(data: &TempDir, scene: Value) -> Config {
    Config { data: Some(data.path().into()), ..config(scene) }
}

fn store(data: &TempDir) -> rusqlite::Connection {
    rusqlite::Connection::open(data.path().join("rooms.sqlite")).unwrap()
}

async fn start_error(config: Config) -> String {
    format!("{:#}", Server::start(config).await.err().expect("the server refuses to start"))
}

#[tokio::test]
async fn a_restart_keeps_rooms_keys_settings_owners_and_balls_in_mid_flight() {
    let data = TempDir::new().unwrap();
    let before = Running::with(keeping(&data, scenes::one_ball())).await;
    let key = before.guest.create("lab", scenes::gas(30)).await;
    let mut player = Connect::new(before.server.room_url("lab")).client().await.unwrap();
    let id = player.request(parsed!(scenes::spawn(1.0, 1.0))).await.unwrap().id;
    for command in [json!({ "type": "settings", "locked": true }), json!({ "type": "pause" })] {
        before.guest.with_key(&key).command("lab", command).await.json();
    }
    let (state, mains_key, token) = (
        before.guest.with_key(&key).state("lab").await,
        before.server.host_key().to_owned(),
        player.welcome().resume.clone(),
    );
    drop(player);
    before.server.shut_down().await.unwrap();

    let after = Running::with(keeping(&data, scenes::one_ball())).await;
    assert_eq!((after.guest.with_key(&token).state("lab").await, after.server.host_key()), (state, &*mains_key));
    after.guest.command("lab", scenes::spawn(1.0, 1.0)).await.refusal(403, "locked");
    let mut player = Connect::new(after.server.room_url("lab")).resume(token).client().await.unwrap();
    player.request(parsed!({ "type": "remove", "id": id })).await.unwrap();
    after.guest.with_key(&key).command("lab", json!({ "type": "resume" })).await.json();
    watch(&mut player, 5).await;

    let stored = ["rooms.sqlite", "rooms.sqlite-wal"].map(|file| fs::read(data.path().join(file)).unwrap()).concat();
    assert!([key, mains_key].iter().all(|key| !String::from_utf8_lossy(&stored).contains(key)));
}

#[tokio::test]
async fn twenty_kills_at_random_moments_lose_no_confirmed_edit_and_turn_nothing_back() {
    let (data, mut random) = (TempDir::new().unwrap(), fastrand::Rng::with_seed(6));
    let (mut present, mut removed, mut last_id, mut last_tick, mut gravity) = (vec![], vec![], 0, 0, 0.0);
    let mut key = None;
    for _ in 0..=20 {
        let server = Process::serve(ballroom(), &["--data", data.path().to_str().unwrap()]);
        if key.is_none() {
            key = Some(server.api.create("lab", scenes::one_ball()).await);
        }
        let host = server.api.with_key(key.as_ref().unwrap());
        let state = host.state("lab").await;
        let has = |id: &u64| state.bodies.iter().any(|body| u64::from(body.id.0) == *id);
        assert!(present.iter().all(has) && !removed.iter().any(has) && state.tick >= last_tick);
        let scene = host.get("/api/rooms/lab/scene").await.json();
        assert!(scene["world"]["gravity"][0].as_f64().unwrap() >= gravity - 1e-6);
        last_tick = state.tick;

        let lifetime = Duration::from_millis(random.u64(20..200));
        let killer = tokio::spawn(async move {
            tokio::time::sleep(lifetime).await;
            drop(server);
        });
        let send = async |command| Some(host.try_send("POST", "/api/rooms/lab/commands", command).await.ok()?.json());
        let edit_until_killed = async {
            while let Some(spawned) = send(scenes::spawn(1.0 + 30.0 * random.f32(), 1.0 + 16.0 * random.f32())).await {
                let id = spawned["id"].as_u64().unwrap();
                assert!(id > std::mem::replace(&mut last_id, id), "an id came round again");
                if random.bool() {
                    present.push(id);
                    send(json!({ "type": "tune", "gravity": [gravity + 1e-4, 0] })).await?;
                    gravity += 1e-4;
                } else {
                    send(json!({ "type": "remove", "id": id })).await?;
                    removed.push(id);
                }
            }
            Some(())
        };
        edit_until_killed.await;
        killer.await.unwrap();
    }
    assert!(!present.is_empty() && !removed.is_empty());
}

#[tokio::test]
async fn a_kill_loses_at_most_two_seconds_of_motion() {
    let mut scene = scenes::one_ball();
    scene["bodies"][0]["velocity"] = json!([1, 0]);
    on_a_steady_machine("a save reaches the disk in time", async || {
        let data = TempDir::new().unwrap();
        let serve = || Process::serve(ballroom(), &["--data", data.path().to_str().unwrap()]);
        let server = serve();
        server.api.create("lab", scene.clone()).await;
        let mut viewer = Connect::new(server.api.room_url("lab")).client().await.unwrap();
        watch(&mut viewer, 140).await;
        drop(server);

        let state = serve().api.state("lab").await;
        assert!(state.tick >= viewer.frame().tick);
        (state.bodies[0].position[0] > viewer.frame().positions[0].x - 2.0).then_some(())
    })
    .await;
}

#[tokio::test]
async fn an_unchanged_scene_resumes_main_and_a_changed_one_archives_it() {
    let data = TempDir::new().unwrap();
    let first = Running::with(keeping(&data, scenes::one_ball())).await;
    first.order(scenes::spawn(9.0, 9.0)).await;
    first.server.shut_down().await.unwrap();
    let none_given = Config { scene: None, ..keeping(&data, scenes::one_ball()) };
    for (config, bodies) in
        [(keeping(&data, scenes::one_ball()), 2), (none_given, 2), (keeping(&data, scenes::gas(9)), 9)]
    {
        let running = Running::with(config).await;
        assert_eq!(running.guest.state("main").await.bodies.len(), bodies);
        running.server.shut_down().await.unwrap();
    }
    assert!(start_error(keeping(&data, json!({ "world": {} }))).await.contains("size"));

    let archive: String =
        store(&data).query_one("SELECT id FROM rooms WHERE id <> 'main'", [], |row| row.get(0)).unwrap();
    let running = Running::with(keeping(&data, scenes::gas(9))).await;
    assert_eq!(running.guest.state(&archive).await.bodies.len(), 2);
}

#[tokio::test]
async fn a_built_in_scene_goes_on_from_where_it_was_left_and_takes_little_space() {
    let data = TempDir::new().unwrap();
    let running = Running::with(keeping(&data, scenes::one_ball())).await;
    let host = running.guest.with_key(&running.guest.create("browsed", json!("playground")).await);
    for _ in 0..10 {
        host.command("browsed", json!({ "type": "step" })).await.json();
    }
    let bodies = running.guest.state("browsed").await.bodies;
    running.server.shut_down().await.unwrap();

    let size = "SELECT sum(length(bytes)) FROM parts WHERE room = 'browsed'";
    let bytes: u32 = store(&data).query_one(size, [], |row| row.get(0)).unwrap();
    assert!((bytes as usize) < 80 * bodies.len(), "{bytes} for {}", bodies.len());
    let running = Running::with(keeping(&data, scenes::one_ball())).await;
    assert_eq!(running.guest.state("browsed").await.bodies, bodies);
}

#[tokio::test]
async fn a_store_that_is_in_use_newer_foreign_or_damaged_is_reported_and_left_alone() {
    let data = TempDir::new().unwrap();
    let (config, file) = (keeping(&data, scenes::gas(500)), data.path().join("rooms.sqlite"));
    let running = Running::with(config.clone()).await;
    assert!(start_error(config.clone()).await.contains("another server"));
    running.server.shut_down().await.unwrap();
    let sound = fs::read(&file).unwrap();

    let with_sql = |sql| {
        fs::write(&file, &sound).unwrap();
        store(&data).execute_batch(sql).unwrap();
        fs::read(&file).unwrap()
    };
    for (bytes, cause) in [
        (with_sql("PRAGMA user_version = 2"), "newer"),
        (with_sql("PRAGMA application_id = 7"), "not a Ballroom store"),
        (sound[..sound.len() / 2].to_vec(), "damaged"),
        (b"a shopping list, and no database at all".repeat(9), "damaged"),
    ] {
        fs::write(&file, &bytes).unwrap();
        let error = start_error(config.clone()).await;
        assert!(error.contains(cause), "{error}");
        assert!(fs::read(&file).unwrap() == bytes, "{cause}: the file was changed");
    }
}

#[tokio::test]
async fn on_a_full_disk_play_goes_on_and_edits_are_not_saved_until_there_is_room() {
    let data = TempDir::new().unwrap();
    let limits = Limits { max_store_mb: 1, ..Limits::default() };
    let running = Running::with(Config { limits, ..keeping(&data, scenes::one_ball()) }).await;
    let mut viewer = running.client().await;
    let ballast = running.guest.with_key(&running.guest.create("ballast", scenes::gas(3000)).await);
    ballast.command("ballast", json!({ "type": "pause" })).await.json();

    let upload = running.host.send("PUT", "/api/rooms/main/scene", scenes::gas(3000)).await;
    assert!(upload.refusal(507, "not_saved").contains("full"));
    running.host.command("main", scenes::spawn(9.0, 9.0)).await.refusal(507, "not_saved");
    assert_eq!(running.guest.get("/healthz").await.json()["status"], "not_saving");
    viewer.until_frame(|frame| frame.ids.len() == 3001).await.unwrap();
    watch(&mut viewer, 5).await;

    ballast.send("DELETE", "/api/rooms/ballast", "").await.json();
    running.order(scenes::spawn(9.0, 9.0)).await;
    assert_eq!(running.guest.get("/healthz").await.json()["status"], "ok");
}

#[tokio::test]
async fn one_address_cannot_fill_the_store() {
    let limits = Limits { max_store_mb_per_address: 1, ..Limits::default() };
    let trusted_proxies = vec!["127.0.0.1/32".parse().unwrap()];
    let running = Running::with(Config { limits, trusted_proxies, ..Config::default() }).await;
    let [hoarder, other] = ["192.0.2.1", "192.0.2.2"].map(|address| running.guest.with("x-forwarded-for", address));
    hoarder.create("first", scenes::gas(3000)).await;
    let second = hoarder.send("POST", "/api/rooms", json!({ "id": "second", "scene": scenes::gas(3000) })).await;
    assert!(second.refusal(507, "not_saved").contains("this address"));
    other.create("second", scenes::gas(3000)).await;
}

#[tokio::test]
async fn an_address_that_has_filled_its_storage_is_refused_growth_and_loses_nothing() {
    let data = TempDir::new().unwrap();
    let limits = Limits { max_store_mb_per_address: 1, ..Limits::default() };
    let trusted_proxies = vec!["127.0.0.1/32".parse().unwrap()];
    let config = Config { limits, trusted_proxies, ..keeping(&data, scenes::one_ball()) };
    let running = Running::with(config.clone()).await;
    let hoarder = running.guest.with("x-forwarded-for", "192.0.2.1");
    // Until it is edited, it is stored without its bodies.
    let host = hoarder.with_key(&hoarder.create("gas", json!("gas")).await);
    let mut ballast = Vec::new();
    for scene in [scenes::gas(500), scenes::one_ball()] {
        while let reply = hoarder.send("POST", "/api/rooms", json!({ "scene": scene })).await
            && reply.status == 201
        {
            let created = reply.json();
            let (id, host) =
                (created["id"].as_str().unwrap(), running.guest.with_key(created["host_key"].as_str().unwrap()));
            host.command(id, json!({ "type": "pause" })).await.json();
            ballast.push((format!("/api/rooms/{id}"), host));
        }
    }

    host.command("gas", json!({ "type": "tune", "gravity": [0, -3] })).await.json();
    assert!(host.command("gas", scenes::spawn(1.0, 1.0)).await.refusal(429, "quota").contains("storage"));
    host.send("PUT", "/api/rooms/gas/scene", scenes::gas(2000)).await.refusal(429, "quota");
    assert_eq!(running.guest.get("/healthz").await.json()["status"], "ok");
    for (path, host) in &ballast[..3] {
        host.send("DELETE", path, "").await.json();
    }
    host.command("gas", scenes::spawn(1.0, 1.0)).await.json();
    running.server.shut_down().await.unwrap();

    let scene = Running::with(config).await.guest.get("/api/rooms/gas/scene").await.json();
    assert_eq!(scene["world"]["gravity"], json!([0.0, -3.0]));
}

/// A save with its world in the open, as formats 1 and 2 have it.
fn unpacked(save: &[u8]) -> Value {
    #[derive(serde::Deserialize)]
    struct Save {
        packed_world: bytes::Bytes,
        #[serde(flatten)]
        rest: Value,
    }
    let Save { packed_world, mut rest } = rmp_serde::from_slice(save).unwrap();
    rest["world"] = rmp_serde::from_slice(&lz4_flex::block::decompress_size_prepended(&packed_world).unwrap()).unwrap();
    rest
}

#[tokio::test]
async fn however_main_is_damaged_the_server_starts_and_keeps_what_was_there() {
    use crc32fast::hash as crc;
    /// From a save to its damaged checksum and bytes.
    type Damage<'a> = &'a dyn Fn(Vec<u8>) -> (u32, Vec<u8>);
    let rewritten = |change: fn(&mut Value)| {
        move |save: Vec<u8>| {
            let mut save = unpacked(&save);
            change(&mut save);
            let bytes = rmp_serde::to_vec_named(&save).unwrap();
            (crc(&bytes), bytes)
        }
    };
    let damages: [(Damage, u16); 5] = [
        (&|save| (crc(&save), vec![0; 99]), 200),
        (&|save| (crc(&save[..99]), save[..99].to_vec()), 200),
        (&rewritten(|save| save["world"]["ids"] = json!([])), 200),
        (&rewritten(|save| save["world"]["scene"]["bodies"][0]["region"] = json!("nowhere")), 200),
        // What a newer release wrote is not damage, so it stays where that release will look for it.
        (&rewritten(|save| save["format"] = json!(99)), 500),
    ];
    for (damage, status) in damages {
        let data = TempDir::new().unwrap();
        let config = keeping(&data, scenes::one_ball());
        let running = Running::with(config.clone()).await;
        running.guest.create("lab", scenes::one_ball()).await;
        running.server.shut_down().await.unwrap();
        let mains = "room = 'main' AND kind = 'save'";
        let (checksum, bytes) = damage(
            store(&data).query_one(&format!("SELECT bytes FROM parts WHERE {mains}"), [], |row| row.get(0)).unwrap(),
        );
        store(&data)
            .execute(&format!("UPDATE parts SET checksum = ?, bytes = ? WHERE {mains}"), (checksum, &bytes))
            .unwrap();

        let running = Running::with(config).await;
        assert_eq!(running.guest.get("/api/rooms/main/state").await.status, status);
        running.guest.state("lab").await;
        running.server.shut_down().await.unwrap();
        let kept: String =
            store(&data).query_one("SELECT room FROM parts WHERE bytes = ?", [bytes], |row| row.get(0)).unwrap();
        assert_eq!(kept.starts_with("main-"), status == 200, "{kept}");
    }
}

#[tokio::test]
async fn a_big_store_that_a_crash_left_damaged_is_untouched_and_refused_each_time() {
    let data = TempDir::new().unwrap();
    let config = keeping(&data, scenes::one_ball());
    Running::with(config.clone()).await.server.shut_down().await.unwrap();
    let ballast = "CREATE TABLE ballast (bytes); INSERT INTO ballast VALUES (zeroblob(70000000))";
    store(&data).execute_batch(ballast).unwrap();
    let server = Process::serve(ballroom(), &["--data", data.path().to_str().unwrap()]);
    server.api.command("main", scenes::spawn(9.0, 9.0)).await.json();
    drop(server);

    let files = ["rooms.sqlite", "rooms.sqlite-wal"].map(|file| data.path().join(file));
    let mut before = files.each_ref().map(|file| fs::read(file).unwrap());
    before[0][1 << 20..2 << 20].fill(0xff);
    fs::write(&files[0], &before[0]).unwrap();
    for _ in 0..2 {
        assert!(start_error(config.clone()).await.contains("damaged"));
        assert!(files.each_ref().map(|file| fs::read(file).unwrap()) == before, "a file was changed");
    }
}
