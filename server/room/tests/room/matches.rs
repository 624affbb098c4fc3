//! A match in a room: what its members hear of it, and how it lasts.

use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::scene::Phase;
use ballroom_room::{ConnectionId, JoinRequest};
use serde_json::json;

use crate::driver::{Driver, guest, host};

fn football() -> (Driver, [ConnectionId; 2]) {
    let mut driver = Driver::new(json!(ballroom_world::builtin_scene("football")));
    let players = [1, 2].map(|number| driver.member(guest(number)));
    for player in players {
        driver.send(player, None, json!({ "type": "name", "name": "Someone" }));
    }
    driver.command(host(), json!({ "type": "match", "do": "start" })).unwrap();
    (driver, players)
}

fn scores(driver: &Driver) -> Vec<u32> {
    driver.room.world().game().teams.iter().map(|team| team.score).collect()
}

#[test]
fn a_referee_on_a_socket_gets_no_avatar_and_a_confirmed_point_survives_a_crash() {
    let (mut driver, _) = football();
    let (bodies, referee) = (driver.room.world().body_count(), driver.member(host()));
    assert!(matches!(driver.heard[&referee].last(), Some(ServerMessage::Game(game)) if game.phase == Phase::Playing));
    driver.send(referee, None, json!({ "type": "firework" }));
    driver.send(referee, Some(1), json!({ "type": "act", "do": [{ "score": "blue" }] }));
    driver.write_all(true);
    driver.run(10);
    assert_eq!(driver.room.world().body_count(), bodies);
    let after = driver.after_crash(5);
    assert_eq!((scores(&after), after.room.world().game().phase), (vec![0, 1], Phase::Scored));
}

#[test]
fn a_rewind_takes_back_a_point_and_the_clock_and_keeps_the_teams() {
    let (mut driver, [ann, _]) = football();
    driver.run(120);
    let before = driver.room.world().game();
    driver.send(ann, None, json!({ "type": "keys", "down": ["up"] }));
    driver.run(1);
    driver.command(host(), json!({ "type": "act", "do": [{ "score": "red" }] })).unwrap();
    driver.run(299);
    assert_eq!(scores(&driver), [1, 0]);
    driver.command(host(), json!({ "type": "rewind", "seconds": 5 })).unwrap();
    assert_eq!(driver.room.world().game(), before);
}

#[test]
fn everyone_is_told_of_each_change_and_of_a_scene_with_no_teams() {
    let (mut driver, _) = football();
    let games = |driver: &mut Driver, ticks| {
        let notices = (0..ticks).flat_map(|_| driver.tick().notices);
        Vec::from_iter(
            notices.filter_map(|notice| if let ServerMessage::Game(game) = notice { Some(game) } else { None }),
        )
    };
    assert!((2..=5).contains(&games(&mut driver, 120).len()));
    driver.join(0, JoinRequest { caller: guest(3), name: Some("Cy".into()), ..JoinRequest::default() }).unwrap();
    assert_eq!(games(&mut driver, 4).last().unwrap().teams[0].players[1].name, "Cy");
    driver.command(host(), json!({ "type": "load", "scene": "pendulum" })).unwrap();
    assert!(matches!(&games(&mut driver, 120)[..], [game] if game.teams.is_empty()));
}
