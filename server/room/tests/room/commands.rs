//! Each column of a command's policy is enforced.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::ServerMessage;
use ballroom_room::ReplyTo;
use serde_json::json;

use crate::driver::{Driver, KEY, drifting, guest, host, spawn};

#[test]
fn guests_may_do_what_the_host_lets_them() {
    let mut driver = Driver::new(drifting());
    let commands = [json!({ "type": "ping" }), json!({ "type": "firework" }), spawn(9.0), json!({ "type": "clear" })];
    for (level, allowed) in [("watch", 1), ("play", 2), ("build", 3)] {
        driver.command(host(), json!({ "type": "settings", "guests": level })).unwrap();
        for (index, command) in commands.iter().enumerate() {
            let expected = (index >= allowed).then_some(ErrorCode::Forbidden);
            assert_eq!(driver.command(guest(1), command.clone()).err(), expected, "{level}: {command}");
        }
    }
}

#[test]
fn a_command_is_refused_for_its_transport_its_text_or_its_values() {
    let mut driver = Driver::new(drifting());
    driver.command(host(), json!({ "type": "settings", "messages": false })).unwrap();
    for (caller, command, code) in [
        (host(), json!({ "type": "point", "at": [1, 1] }), ErrorCode::SocketOnly),
        (host(), json!({ "type": "name", "name": "Ada" }), ErrorCode::SocketOnly),
        (host(), json!({ "type": "host", "key": KEY }), ErrorCode::SocketOnly),
        (host(), json!({ "type": "measure" }), ErrorCode::SocketOnly),
        (guest(1), json!({ "type": "firework", "text": "Hi" }), ErrorCode::Forbidden),
        (host(), json!({ "type": "speed", "factor": 2 }), ErrorCode::Invalid),
        (host(), json!({ "type": "firework", "delay": -1 }), ErrorCode::Invalid),
    ] {
        assert_eq!(driver.command(caller, command.clone()), Err(code), "{command}");
    }
    driver.command(host(), json!({ "type": "firework", "text": "Hi" })).unwrap();
}

#[test]
fn a_socket_is_answered_as_each_policy_says() {
    let mut driver = Driver::new(drifting());
    let (socket, welcome) = driver.join(0, Default::default()).unwrap();
    for (seq, command, gets_ok) in [
        (None, json!({ "type": "ping" }), true),
        (None, json!({ "type": "host", "key": KEY }), true),
        (None, json!({ "type": "firework" }), false),
        (None, spawn(9.0), true),
        (Some(1), json!({ "type": "firework" }), true),
        (Some(2), json!({ "type": "point", "at": [1, 1] }), false),
        (Some(3), json!({ "type": "measure" }), false),
    ] {
        driver.send(socket, seq, command.clone());
        driver.write_all(true);
        assert_eq!(
            driver.reply(ReplyTo::Socket(socket, seq)).map(|reply| reply.is_ok()),
            gets_ok.then_some(true),
            "{command}"
        );
        driver.replies.clear();
    }
    assert!(matches!(driver.heard[&socket].last(), Some(ServerMessage::Measures(_))));
    assert_eq!(driver.tick().frame.unwrap().applied, [(welcome.player, 2)]);
}

#[test]
fn slow_motion_and_a_pause_change_the_steps_but_not_the_heartbeat() {
    let mut driver = Driver::new(drifting());
    for (command, steps) in [
        (json!({ "type": "resume" }), 600),
        (json!({ "type": "speed", "factor": 0.25 }), 150),
        (json!({ "type": "pause" }), 0),
    ] {
        driver.command(host(), command).unwrap();
        let outputs: Vec<_> = (0..600).map(|_| driver.tick()).collect();
        let notices = outputs.iter().flat_map(|output| &output.notices);
        assert_eq!(notices.filter(|notice| matches!(notice, ServerMessage::Heartbeat(_))).count(), 10);
        assert_eq!(outputs.iter().filter(|output| output.has_stepped).count(), steps);
    }
    assert!((driver.x() - 14.5).abs() < 0.01, "{}", driver.x());
}
