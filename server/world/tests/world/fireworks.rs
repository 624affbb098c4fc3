//! Rockets.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::{
    command::Shell,
    event::Event,
    prop::{FireworkProp, Prop},
};
use serde_json::json;

use crate::support::*;

pub fn rockets(play: &mut Play) -> Vec<FireworkProp> {
    let rocket = |prop| if let Prop::Firework(rocket) = prop { Some(rocket) } else { None };
    play.props().into_iter().filter_map(rocket).collect()
}

#[test]
fn a_tap_on_the_sky_bursts_there_and_nudges_only_what_is_near() {
    let mut play = Play::toml(
        "world = { size = [32, 18], gravity = [0, 0] }
        bodies = [
          { name = 'near', shape.circle = 0.3, position = [17.5, 12] },
          { name = 'far', shape.circle = 0.3, position = [28, 12] },
        ]",
    );
    play.world.join(ANN.player, "Ann");
    play.send(ANN, json!({"type": "tap", "at": [16, 12]}));
    let rocket = rockets(&mut play).remove(0);
    assert_eq!((rocket.at, rocket.by.as_deref()), ([16.0, 12.0], Some("Ann")));

    play.ticks(rocket.burst_tick as u32 - 1);
    assert_eq!(play.velocity("near").x, 0.0);
    play.ticks(1);
    assert!(play.velocity("near").x > 2.0);
    assert_eq!(play.velocity("far").x, 0.0);
    assert!(play.events().contains(&Event::Burst { at: rocket.at, shell: rocket.shell }));
    play.run(5.0);
    assert!(rockets(&mut play).is_empty());
}

#[test]
fn a_launch_keeps_its_message_colour_and_delay() {
    let mut play = Play::toml("world.size = [32, 18]");
    play.send(ANN, json!({"type": "firework", "at": [9, 9], "text": "שלום 🎉", "color": "Gold", "delay": 2}));
    let rocket = rockets(&mut play).remove(0);
    assert_eq!((rocket.shell, rocket.text.as_deref(), rocket.launch_tick), (Shell::Text, Some("שלום 🎉"), 120));
    assert_eq!(rocket.color.to_string(), "#ffd700");
}

#[test]
fn a_guest_who_is_out_of_rockets_is_told_how_long_to_wait_and_others_are_not_held_up() {
    let mut play = Play::toml("world.size = [32, 18]");
    let launch = json!({"type": "firework"});
    let refusal = (0..100).find_map(|_| play.try_send(ANN, launch.clone()).err()).unwrap();
    assert_eq!((refusal.code, rockets(&mut play).len()), (ErrorCode::Quota, 12));
    play.send(BOB, launch.clone());
    play.run(refusal.retry_after.unwrap());
    play.send(ANN, launch);
}

#[test]
fn a_sky_of_20_000_sparks_costs_a_viewer_under_10_kb_a_second() {
    // The viewer's shells average 410 spark-seconds each, so 50 a second keep 20,000 sparks alight.
    let (mut play, mut encoder) = (Play::builtin("fireworks"), ballroom_protocol::snapshot::Encoder::new());
    let mut bytes = 0;
    for tick in 0..60 * 10 {
        if tick % 6 != 0 {
            play.send(HOST, json!({"type": "firework"}));
        }
        play.ticks(1);
        if tick % (60 / play.world.snapshot_rate().unwrap() as usize) == 0 {
            let snapshot = encoder.delta(&play.world.frame());
            bytes += if tick >= 60 * 8 { snapshot.len() } else { 0 };
        }
    }
    assert!(bytes / 2 < 9_500, "{} bytes a second", bytes / 2);
}
