//! Cues on ticks, and picture shells.

use ballroom_protocol::{ErrorCode, PlayerId, command::Shell, event::Event};
use ballroom_world::{Actor, Moderation};
use serde_json::{Value, json};

use crate::fireworks::rockets;
use crate::support::*;

fn sky() -> Play {
    Play::toml("world.size = [32, 18]")
}

fn picture() -> Value {
    json!({"type": "firework", "picture": ["f00000", "0F000f"]})
}

#[test]
fn a_burst_lands_on_its_tick_at_any_height_however_late_it_was_sent() {
    for (height, sent) in [0.0, 3.7, 9.0, 18.0, 500.0].into_iter().flat_map(|y| [0, 100, 170, 199].map(|at| (y, at))) {
        let mut play = sky();
        play.ticks(sent);
        play.send(ANN, json!({"type": "firework", "at": [16, height], "burst_tick": 200}));
        play = play.restored();
        play.ticks(199 - sent);
        assert_eq!(play.events(), []);
        play.ticks(1);
        assert!(matches!(play.events()[..], [Event::Burst { .. }]), "{height} m, sent on tick {sent}");
    }
}

#[test]
fn a_tick_that_has_passed_means_now_and_a_distant_one_is_refused() {
    let mut play = sky();
    play.world.join(ANN.player, "Ann");
    play.ticks(100);
    for (key, tick) in [("launch_tick", 130), ("launch_tick", 5), ("burst_tick", 5)] {
        play.send(ANN, json!({"type": "firework", "at": [16, 18], key: tick}));
    }
    let flights: Vec<_> = rockets(&mut play).iter().map(|rocket| (rocket.launch_tick, rocket.burst_tick)).collect();
    assert_eq!(flights, [(130, 202), (100, 172), (29, 101)]);
    assert!(rockets(&mut play).iter().all(|rocket| rocket.by.is_none()));
    assert!(play.refused(HOST, json!({"type": "firework", "burst_tick": u64::MAX})).message.contains("600 s"));
    assert!(
        play.refused(HOST, json!({"type": "firework", "burst_tick": 200, "delay": 1})).message.contains("only one")
    );
}

#[test]
fn cancelling_takes_only_ones_own_rockets_from_the_ground_and_lets_the_automatic_ones_resume() {
    let mut play = Play::builtin("fireworks");
    for (actor, text, delay) in [(HOST, "up", 0), (HOST, "host", 300), (ANN, "ann", 20), (BOB, "bob", 20)] {
        play.send(actor, json!({"type": "firework", "text": text, "delay": delay}));
    }
    let texts = |play: &mut Play| rockets(play).into_iter().map(|rocket| rocket.text.unwrap()).collect::<Vec<_>>();
    play.send(ANN, json!({"type": "cancel_rockets"}));
    assert_eq!(texts(&mut play), ["up", "host", "bob"]);
    play.send(HOST, json!({"type": "cancel_rockets"}));
    assert_eq!(texts(&mut play), ["up", "bob"]);
    play.run(7.0);
    assert!(rockets(&mut play).iter().any(|rocket| rocket.text.is_none()));
}

#[test]
fn a_picture_is_kept_through_a_save_and_goes_with_its_guests_words() {
    let mut play = sky();
    play.send(ANN, picture());
    play.send(HOST, picture());
    let mut play = play.restored();
    let rocket = rockets(&mut play).remove(0);
    assert_eq!((rocket.shell, json!(rocket.picture)), (Shell::Picture, picture()["picture"].clone()));
    play.world.moderate(&Moderation { muted_builders: Some([].into()), ..Moderation::default() });
    assert_eq!(rockets(&mut play).len(), 1);
}

#[test]
fn a_bad_picture_is_refused_with_its_cause() {
    for (keys, cause) in [
        (json!({"picture": []}), "no stars"),
        (json!({"picture": ["000"]}), "no stars"),
        (json!({"picture": ["f00", "é0"]}), "row 2 must hold only"),
        (json!({"picture": ["f0"]}), "row 1 must have 3 digits"),
        (json!({"picture": ["fff".repeat(49)]}), "49 by 1 stars, and the limit is 48"),
        (json!({"picture": vec!["fff"; 49]}), "1 by 49"),
        (json!({"shell": "picture"}), "needs a picture"),
        (json!({"shell": "ring", "picture": ["fff"]}), "a ring shell shows none"),
        (json!({"text": "Hi", "picture": ["fff"]}), "not both"),
    ] {
        let mut command = keys;
        command["type"] = "firework".into();
        let message = sky().refused(HOST, command).message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn guests_pictures_leave_space_for_each_others_and_for_the_hosts() {
    let mut play = sky();
    let mut launched = |actor| (0..100).take_while(|_| play.try_send(actor, picture()).is_ok()).count();
    let guests: Vec<_> = (1..=7).map(|guest| launched(Actor::guest(PlayerId(guest)))).collect();
    assert_eq!((guests, launched(HOST)), (vec![4, 4, 4, 4, 4, 4, 0], 24));
    assert_eq!(play.refused(HOST, picture()).code, ErrorCode::Full);
    play.run(7.0);
    play.send(ANN, picture());
}
