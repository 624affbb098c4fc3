//! The operator's folder of scenes.

use ballroom::{Config, Server};
use ballroom_tests::scenes;
use serde_json::json;

use crate::Running;

fn folder(files: &[(&str, &str)]) -> (tempfile::TempDir, Config) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let config = Config { gallery: Some(folder.path().into()), ..Config::default() };
    (folder, config)
}

#[tokio::test]
async fn a_folders_scenes_are_listed_first_and_open_by_name() {
    let lever = "\u{feff}title = 'Lever'\r\nhint = 'Lift it.'\r\nworld.size = [7, 3]\r\n";
    let ball = scenes::one_ball().to_string();
    let others = [("week 1.PNG", "pixels"), ("notes.txt", "no scene"), ("._Week 1.toml", "\0")];
    let (_folder, config) = folder(&[&[("Week 1.TOML", lever), ("gas.json", &ball)], &others[..]].concat());
    let running = Running::with(config).await;
    let guest = &running.guest;

    let listed = guest.get("/api/scenes").await.json();
    let named = |name| listed.as_array().unwrap().iter().filter(move |scene| scene["name"] == name).count();
    assert_eq!((&listed[0]["title"], &listed[1]["title"], named("gas")), (&json!("gas"), &json!("Lever"), 1));
    for (scene, media_type) in listed.as_array().unwrap().iter().zip(["image/svg+xml", "image/png", "image/webp"]) {
        let picture = guest.try_send("HEAD", &format!("/{}", scene["picture"].as_str().unwrap()), "").await.unwrap();
        assert_eq!(picture.headers["content-type"], media_type);
    }

    guest.create("lesson", json!("WEEK 1")).await;
    assert_eq!(guest.get("/api/rooms/lesson/scene").await.json()["world"]["size"], json!([7.0, 3.0]));
    running.order(json!({ "type": "load", "scene": "gas" })).await;
    assert_eq!(guest.state("main").await.bodies.len(), 1);
}

#[tokio::test]
async fn a_faulty_file_stops_the_start_and_is_named() {
    let (_folder, config) = folder(&[("bad.toml", "world.size = [0, 3]")]);
    let error = format!("{:#}", Server::start(config).await.err().unwrap());
    assert!(error.contains("--gallery") && error.contains("bad.toml:1:"), "{error}");
}
