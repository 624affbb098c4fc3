//! Watch, messages-off and removal take hold at once, for guests who are present, absent or in mid-gesture.

use ballroom_protocol::hosting::Presence;
use ballroom_protocol::prop::Prop;
use ballroom_protocol::scene::Shape;
use ballroom_protocol::{ErrorCode, PlayerId};
use ballroom_room::{Caller, ClientAction, Input, JoinRequest};
use serde_json::{Value, json};

use crate::driver::{Driver, KEY, drifting, guest, host, spawn};
use crate::persons::{another_tab, named, players, props, request, with_avatars};

fn set(driver: &mut Driver, key: &str, value: impl Into<Value>) {
    driver.command(host(), json!({ "type": "settings", key: value.into() })).unwrap();
}

fn kick(driver: &mut Driver, player: PlayerId) -> Result<(), ErrorCode> {
    driver.command(host(), json!({ "type": "kick", "player": player })).map(drop)
}

fn rockets(driver: &Driver) -> usize {
    props(driver).iter().filter(|prop| matches!(prop, Prop::Firework(_))).count()
}

fn labelled(label: &str) -> Value {
    json!({ "type": "spawn", "body": { "label": label, "shape": { "circle": 0.2 }, "position": [20, 3] } })
}

fn bitmap() -> Value {
    json!({ "bitmap": { "rows": ["#.#", "###"], "cell": 0.5 } })
}

/// How many times a viewer is sent the word, and how many bitmaps they are sent.
fn seen(driver: &Driver, word: &str) -> (usize, usize) {
    let looks = driver.room.world().clone().frame().looks;
    let bitmaps = looks.iter().filter(|look| matches!(look.shape, Shape::Bitmap { .. })).count();
    (format!("{:?}", props(driver)).matches(word).count(), bitmaps)
}

#[test]
fn watch_lets_go_of_a_guests_body_key_and_rocket_and_not_of_the_hosts() {
    let mut driver = with_avatars();
    let (player, _) = driver.join(0, named("Ada")).unwrap();
    let boss = driver.member(host());
    for connection in [player, boss] {
        driver.send(connection, None, json!({ "type": "grab", "at": [2, 9] }));
        driver.send(connection, None, json!({ "type": "firework", "delay": 60 }));
    }
    driver.send(player, None, json!({ "type": "keys", "down": ["right"] }));
    driver.run(30);
    let hands = |driver: &Driver| props(driver).iter().filter(|prop| matches!(prop, Prop::Hand(_))).count();
    let speed =
        |driver: &Driver| driver.room.world().body_state(players(driver)[0].avatar.unwrap()).unwrap().velocity[0];
    assert!((hands(&driver), rockets(&driver)) == (2, 2) && speed(&driver) > 2.0);

    set(&mut driver, "guests", "watch");
    assert_eq!((hands(&driver), rockets(&driver)), (1, 1));
    driver.run(120);
    assert!(speed(&driver) < 0.01);
}

#[test]
fn with_messages_off_no_word_of_a_guest_is_seen_whatever_happens_next() {
    let mut driver = Driver::new(drifting());
    let (pest, _) = driver.join(0, named("rude")).unwrap();
    let boss = driver.join(0, named("fine")).unwrap().0;
    driver.run(1);
    let label = request(&mut driver, pest, labelled("rude")).unwrap();
    request(&mut driver, pest, json!({ "type": "spawn", "body": { "shape": bitmap(), "position": [30, 3] } })).unwrap();
    request(&mut driver, pest, json!({ "type": "firework", "text": "rude", "delay": 60 })).unwrap();
    request(&mut driver, pest, json!({ "type": "firework", "delay": 60 })).unwrap();
    driver.command(host(), labelled("fine")).unwrap();
    driver.run(60);
    driver.command(host(), json!({ "type": "keep" })).unwrap();
    assert_eq!(seen(&driver, "rude"), (5, 1));

    set(&mut driver, "messages", false);
    request(&mut driver, boss, json!({ "type": "host", "key": KEY })).unwrap();
    assert_eq!((seen(&driver, "rude"), seen(&driver, "fine").0, rockets(&driver)), ((0, 0), 2, 1));
    assert!(driver.room.visitors().iter().all(|visitor| visitor.name != "rude"));
    let grow = json!({ "type": "edit", "id": label, "shape": bitmap() });
    assert_eq!(request(&mut driver, pest, grow), Err(ErrorCode::Forbidden));
    for command in [
        json!({ "type": "name", "name": "rude too" }),
        json!({ "type": "edit", "id": label, "mass": 2 }),
        json!({ "type": "remove", "id": label }),
        json!({ "type": "undo" }),
    ] {
        request(&mut driver, pest, command.clone()).unwrap();
        assert_eq!(seen(&driver, "rude"), (0, 0), "{command}");
    }
    driver.join(0, named("rude newcomer")).unwrap();
    driver.run(30);
    for command in [json!({ "type": "rewind", "seconds": 1 }), json!({ "type": "restore", "version": 1 })] {
        driver.command(host(), command.clone()).unwrap();
        assert_eq!(seen(&driver, "rude"), (0, 0), "{command}");
    }
    assert_eq!(seen(&driver.after_crash(1), "rude"), (0, 0));

    // The two names, the label and the bitmap were only hidden.
    set(&mut driver, "messages", true);
    assert_eq!(seen(&driver, "rude"), (3, 1));
}

#[test]
fn a_removed_guests_words_return_neither_in_a_copy_nor_in_a_rewinds_events() {
    let mut driver = Driver::new(drifting());
    let (pest, welcome) = driver.join(0, named("rude")).unwrap();
    request(&mut driver, pest, labelled("rude")).unwrap();
    driver.command(host(), labelled("fine")).unwrap();
    driver.run(60);
    kick(&mut driver, welcome.player).unwrap();
    driver.run(30);
    driver.command(host(), json!({ "type": "rewind", "seconds": 1 })).unwrap();
    assert!(!format!("{:?}", driver.tick().notices).contains("rude"));

    let copy = lz4_flex::block::decompress_size_prepended(&driver.room.copy().encode()).unwrap();
    let copy = String::from_utf8_lossy(&copy);
    assert!(copy.contains("fine") && !copy.contains("rude"));
}

#[test]
fn hidden_words_return_neither_in_a_duplicate_nor_in_a_new_start() {
    let mut driver = Driver::new(drifting());
    let (pest, welcome) = driver.join(0, named("Pat")).unwrap();
    let picture = json!({ "type": "spawn", "body": { "shape": bitmap(), "position": [30, 3] } });
    let [label, picture, plain] =
        [labelled("rude"), picture, spawn(9.0)].map(|it| request(&mut driver, pest, it).unwrap());
    kick(&mut driver, welcome.player).unwrap();
    for caller in [guest(7), host()] {
        let mut duplicate =
            |id| driver.command(caller.clone(), json!({ "type": "duplicate", "bodies": [id], "by": [0, 2] }));
        assert_eq!([label, picture].map(&mut duplicate), [Err(ErrorCode::Forbidden); 2]);
        duplicate(plain).unwrap();
    }
    for command in ["set_start", "reset"] {
        driver.command(host(), json!({ "type": command })).unwrap();
        assert_eq!((seen(&driver, "rude"), driver.room.state().bodies.len()), ((0, 0), 6));
    }
}

#[test]
fn messages_off_reaches_a_guests_word_of_dots_and_a_figures_name_even_in_a_pause() {
    let mut driver = Driver::new(drifting());
    driver.command(host(), json!({ "type": "load", "scene": "name" })).unwrap();
    let rows = |driver: &Driver| driver.room.world().to_scene().dots[0].rows.clone();
    let original = rows(&driver);
    driver.command(host(), json!({ "type": "pause" })).unwrap();
    for word in ["#.#", "###"] {
        driver.command(guest(1), json!({ "type": "spell", "rows": [word] })).unwrap();
    }
    let mut driver = driver.after_crash(1);
    set(&mut driver, "messages", false);
    assert_eq!(rows(&driver), original);

    let mut driver = Driver::new(drifting());
    driver.command(host(), json!({ "type": "load", "scene": "skeleton" })).unwrap();
    driver.join(0, named("rude")).unwrap();
    driver.run(2);
    driver.command(host(), json!({ "type": "pause" })).unwrap();
    assert_eq!(seen(&driver, "rude").0, 2);
    set(&mut driver, "messages", false);
    assert_eq!(seen(&driver, "rude").0, 0);
}

#[test]
fn a_removal_covers_every_tab_and_http_but_not_the_school_and_can_be_taken_back() {
    let mut driver = with_avatars();
    let (first, pest) = driver.join(0, named("Pest")).unwrap();
    let (second, _) = driver.join(0, another_tab(&pest)).unwrap();
    let (_, classmate) = driver.join(0, named("Classmate")).unwrap();
    request(&mut driver, second, json!({ "type": "firework", "delay": 60 })).unwrap();
    driver.run(1);
    kick(&mut driver, pest.player).unwrap();
    assert_eq!([first, second].map(|tab| driver.closed[&tab].code), [ErrorCode::Kicked; 2]);
    assert_eq!((players(&driver).len(), rockets(&driver)), (1, 0));

    let mut driver = driver.after_crash(1);
    let with_token = |token: &str| Caller { key: Some(token.into()), ..guest(1) };
    let callers = [with_token(&pest.resume), guest(1), with_token(&classmate.resume), guest(2)];
    let attempts = |driver: &mut Driver| callers.clone().map(|caller| driver.command(caller, spawn(9.0)).err());
    assert_eq!(driver.join(0, another_tab(&pest)).err(), Some(ErrorCode::Kicked));
    assert_eq!(attempts(&mut driver), [Some(ErrorCode::Kicked), Some(ErrorCode::Kicked), None, None]);
    driver.join(0, named("Latecomer")).unwrap();
    driver.command(guest(1), json!({ "type": "ping" })).unwrap();

    let removed = driver.room.visitors().pop().unwrap();
    assert_eq!((&*removed.name, removed.presence), ("Pest", Presence::Removed));
    driver.command(host(), json!({ "type": "readmit", "player": removed.player })).unwrap();
    driver.join(0, another_tab(&pest)).unwrap();
    assert_eq!(attempts(&mut driver), [None; 4]);
}

#[test]
fn the_nameless_the_absent_and_scripts_can_be_removed_and_a_host_cannot() {
    let mut driver = Driver::new(drifting());
    let (boss, own) = driver.join(0, JoinRequest { caller: host(), ..JoinRequest::default() }).unwrap();
    let (_, own_tab) = driver.join(0, another_tab(&own)).unwrap();
    let watcher = driver.member(guest(2));
    let (hidden, absent) = driver.join(0, named("Absent")).unwrap();
    driver.handle(Input::Client(hidden, ClientAction::Leave));
    driver.command(guest(3), json!({ "type": "firework", "delay": 60 })).unwrap();

    let listed = driver.room.visitors();
    assert_eq!(listed.iter().filter(|visitor| visitor.host).count(), 2);
    let outcomes = listed.iter().map(|visitor| {
        (visitor.presence, request(&mut driver, boss, json!({ "type": "kick", "player": visitor.player })).is_ok())
    });
    let (here, away) = (Presence::Here, Presence::Away);
    assert_eq!(outcomes.collect::<Vec<_>>(), [(here, false), (here, false), (here, true), (away, true), (away, true)]);
    assert_eq!(kick(&mut driver, own_tab.player), Err(ErrorCode::Forbidden));
    assert_eq!((driver.closed[&watcher].code, rockets(&driver)), (ErrorCode::Kicked, 0));
    assert_eq!(driver.join(0, another_tab(&absent)).err(), Some(ErrorCode::Kicked));
}

#[test]
fn a_shows_rockets_have_no_caption_and_hold_back_the_automatic_ones() {
    let mut scene = drifting();
    scene["fireworks"] = json!({ "auto": 0.5 });
    let mut driver = Driver::new(scene);
    let show = driver.member(guest(1));
    request(&mut driver, show, json!({ "type": "firework", "text": "Hi", "delay": 10 })).unwrap();
    driver.run(15 * 60);
    assert_eq!((rockets(&driver), seen(&driver, "Guest").0), (1, 0));
    driver.run(3 * 60);
    assert!(rockets(&driver) > 1);
}
