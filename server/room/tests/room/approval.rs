//! With approval on, nothing that a guest writes reaches another guest until the host lets it.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::event::Event;
use ballroom_protocol::message::{RoomStatus, ServerMessage};
use ballroom_room::ConnectionId;
use serde_json::{Value, json};

use crate::driver::{Driver, drifting, guest, host};
use crate::persons::{named, props, request};

fn by_approval() -> Driver {
    let mut driver = Driver::new(drifting());
    driver.command(host(), json!({ "type": "settings", "approval": true })).unwrap();
    driver
}

fn message(text: &str) -> Value {
    json!({ "type": "firework", "text": text, "delay": 30 })
}

fn status(driver: &mut Driver, connection: ConnectionId) -> RoomStatus {
    driver.tick();
    let room = |message: &_| if let ServerMessage::Room(room) = message { Some(room.clone()) } else { None };
    driver.heard[&connection].iter().rev().find_map(room).unwrap()
}

#[test]
fn only_an_approved_message_is_seen_and_only_its_sender_hears_the_verdict() {
    let mut driver = by_approval();
    let (ada, bob, boss) = (driver.join(0, named("Ada")).unwrap().0, driver.member(guest(2)), driver.member(host()));
    request(&mut driver, ada, message("rude")).unwrap();
    request(&mut driver, ada, message("kind")).unwrap();
    let RoomStatus { waiting, submission, .. } = status(&mut driver, boss);
    let first = submission.unwrap();
    assert_eq!((waiting, &*first.name, first.launch.text.as_deref()), (2, "Ada", Some("rude")));
    let seen_by_bob = |driver: &Driver| format!("{:?} {:?}", props(driver), driver.heard[&bob]);
    assert!(["rude", "kind", "Ada"].iter().all(|word| !seen_by_bob(&driver).contains(word)));

    let decide = |kind, number| json!({ "type": kind, "submission": number });
    assert_eq!(request(&mut driver, ada, decide("approve", first.submission)), Err(ErrorCode::Forbidden));
    request(&mut driver, boss, decide("refuse", first.submission)).unwrap();
    assert_eq!(request(&mut driver, boss, decide("approve", first.submission)), Err(ErrorCode::NotFound));
    let second = status(&mut driver, boss).submission.unwrap();
    request(&mut driver, boss, decide("approve", second.submission)).unwrap();
    // Any change of settings has the world look again for forbidden words.
    request(&mut driver, boss, json!({ "type": "settings", "guests": "play" })).unwrap();
    assert_eq!(status(&mut driver, boss).waiting, 0);
    let seen = seen_by_bob(&driver);
    assert!(seen.contains("kind") && !seen.contains("rude") && !seen.contains("Reviewed"), "{seen}");
    let events = driver.heard[&ada].iter().filter(|message| matches!(message, ServerMessage::Event(_)));
    let [refused, approved] = [false, true].map(|approved| Event::Reviewed { approved });
    assert!(events.eq(&[Event::Submitted, Event::Submitted, refused, approved].map(ServerMessage::Event)));
}

#[test]
fn the_queue_is_bounded_outlasts_a_crash_and_forgets_a_removed_guest() {
    let mut driver = by_approval();
    let (ada, welcome) = driver.join(0, named("Ada")).unwrap();
    let outcomes = [(); 3].map(|()| request(&mut driver, ada, message("Hi")).map(drop));
    assert_eq!(outcomes, [Ok(()), Ok(()), Err(ErrorCode::Quota)]);
    let picture = json!({ "type": "firework", "picture": ["fff"] });
    assert_eq!((2..100).take_while(|from| driver.command(guest(*from), picture.clone()).is_ok()).count(), 30);
    assert_eq!(driver.command(guest(200), json!({ "type": "firework", "picture": ["x"] })), Err(ErrorCode::Invalid));
    driver.command(host(), json!({ "type": "kick", "player": welcome.player })).unwrap();

    let mut driver = driver.after_crash(1);
    let boss = driver.member(host());
    let RoomStatus { approval, waiting, .. } = status(&mut driver, boss);
    assert_eq!((approval, waiting), (true, 30));
}

#[test]
fn approval_holds_only_rockets_with_words_and_gives_way_to_either_messages_setting() {
    let mut driver = by_approval();
    driver.command(guest(1), json!({ "type": "firework" })).unwrap();
    driver.command(host(), message("from the host")).unwrap();
    assert_eq!(format!("{:?}", props(&driver)).matches("FireworkProp").count(), 2);
    let labelled = json!({ "type": "spawn", "body": { "label": "Hi", "shape": { "circle": 1 }, "position": [9, 3] } });
    assert_eq!(driver.command(guest(1), labelled), Err(ErrorCode::Forbidden));
    for (messages, outcome) in [(false, Err(ErrorCode::Forbidden)), (true, Ok(None))] {
        driver.command(host(), json!({ "type": "settings", "approval": true })).unwrap();
        driver.command(host(), json!({ "type": "settings", "messages": messages })).unwrap();
        assert_eq!(driver.command(guest(1), message("at once")), outcome);
    }
    assert!(format!("{:?}", props(&driver)).contains("at once"));
}
