//! A browser is one person, however many players it is, and an avatar waits for its player.

use ballroom_protocol::message::Welcome;
use ballroom_protocol::prop::{PlayerProp, Prop};
use ballroom_protocol::{BodyId, ErrorCode};
use ballroom_room::{Caller, ClientAction, ConnectionId, Input, JoinRequest, ReplyTo};
use serde_json::{Value, json};

use crate::driver::{Driver, drifting, guest, host, spawn};

pub fn named(name: &str) -> JoinRequest {
    JoinRequest { name: Some(name.into()), caller: guest(1), ..JoinRequest::default() }
}

pub fn another_tab(of: &Welcome) -> JoinRequest {
    JoinRequest { person: Some(of.resume.clone()), ..named("Tab") }
}

pub fn request(driver: &mut Driver, connection: ConnectionId, command: Value) -> Result<Option<BodyId>, ErrorCode> {
    driver.send(connection, Some(1), command);
    driver.write_all(true);
    driver.reply(ReplyTo::Socket(connection, Some(1))).unwrap()
}

/// Every prop that a viewer sees now.
pub fn props(driver: &Driver) -> Vec<Prop> {
    driver.room.world().clone().frame().props.values().map(|prop| Prop::clone(prop)).collect()
}

pub fn players(driver: &Driver) -> Vec<PlayerProp> {
    props(driver)
        .into_iter()
        .filter_map(|prop| if let Prop::Player(player) = prop { Some(player) } else { None })
        .collect()
}

pub fn with_avatars() -> Driver {
    let mut scene = drifting();
    scene["avatar"] = json!({ "shape": { "circle": 0.5 }, "position": [50, 9], "steer": { "ball": 20 }, "drag": 5 });
    Driver::new(scene)
}

#[test]
fn two_tabs_are_two_players_who_own_the_same_things_and_share_an_admission() {
    let mut driver = Driver::new(drifting());
    let (first, welcome) = driver.join(0, named("Ada")).unwrap();
    let (second, other) = driver.join(0, another_tab(&welcome)).unwrap();
    assert!(other.player != welcome.player && driver.closed.is_empty());
    let ids = [9.0, 10.0, 11.0].map(|x| request(&mut driver, first, spawn(x)).unwrap());
    request(&mut driver, second, json!({ "type": "undo" })).unwrap();
    driver.command(host(), json!({ "type": "settings", "locked": true })).unwrap();

    let mut driver = driver.after_crash(3 * 86_400);
    assert_eq!(driver.join(0, named("Stranger")).err(), Some(ErrorCode::Locked));
    let (later, _) = driver.join(0, another_tab(&other)).unwrap();
    request(&mut driver, later, json!({ "type": "remove", "id": ids[0] })).unwrap();
    driver.command(Caller { key: Some(other.resume), ..guest(7) }, json!({ "type": "remove", "id": ids[1] })).unwrap();
    assert_eq!(driver.room.state().bodies.len(), 1);
}

#[test]
fn an_avatar_waits_half_a_minute_of_play_for_a_reload_or_a_reopened_link() {
    let mut driver = with_avatars();
    let (mut connection, welcome) = driver.join(0, named("Ada")).unwrap();
    driver.send(connection, None, json!({ "type": "keys", "down": ["right"] }));
    driver.run(60);
    let avatar = players(&driver)[0].avatar.unwrap();
    let reload = JoinRequest { resume: Some(welcome.resume.clone()), ..named("Ada") };
    for coming_back in [reload, another_tab(&welcome)] {
        driver.handle(Input::Client(connection, ClientAction::Leave));
        driver.run(29 * 60);
        assert!(players(&driver)[0].away);
        let (_, big_screen) = driver.join(0, JoinRequest { name: None, ..another_tab(&welcome) }).unwrap();
        assert_ne!(big_screen.player, welcome.player);
        let again;
        (connection, again) = driver.join(0, coming_back).unwrap();
        driver.run(120);
        let [PlayerProp { id, avatar: now, away, .. }] = players(&driver)[..] else { panic!("not one player") };
        assert_eq!((again.player, id, now, away), (welcome.player, welcome.player, Some(avatar), false));
        let x = driver.room.world().body_state(avatar).unwrap().position[0];
        assert!((52.0..56.0).contains(&x), "it stays where it was steered to, and its key is up: {x}");
    }
    driver.handle(Input::Client(connection, ClientAction::Leave));
    driver.run(30 * 60);
    assert_eq!((players(&driver), driver.room.state().bodies.len()), (vec![], 1));
}

#[test]
fn a_player_with_no_avatar_leaves_at_once() {
    let mut driver = Driver::new(drifting());
    let (connection, _) = driver.join(0, named("Ada")).unwrap();
    driver.handle(Input::Client(connection, ClientAction::Leave));
    assert_eq!(players(&driver), []);
}
