//! Gusts, rain and snow.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::prop::Prop;
use serde_json::json;

use crate::support::*;

/// The depth of snow on the ground and on the roof at a place.
fn snow_at(play: &Play, x: f32) -> (f32, f32) {
    let weather = play.world.to_scene().weather.unwrap();
    let column = (x / 32.0 * weather.ground_snow.len() as f32) as usize;
    (weather.ground_snow[column], weather.roof_snow[column])
}

#[test]
fn anyone_can_turn_the_rain_up_and_it_pushes_nothing() {
    let (mut dry, mut wet) = (Play::builtin("rain"), Play::builtin("rain"));
    dry.send(ANN, json!({"type": "weather", "rain": 0}));
    wet.send(ANN, json!({"type": "weather", "rain": 1}));
    assert_eq!(wet.traffic(2), dry.traffic(2));
    assert_eq!(wet.world.body_states(), dry.world.body_states());
    assert!(wet.restored().props().iter().any(|prop| matches!(prop, Prop::Weather(sky) if sky.rain == Some(1.0))));

    assert_eq!(wet.refused(ANN, json!({"type": "weather", "rain": 2})).code, ErrorCode::Invalid);
    assert_eq!(wet.refused(ANN, json!({"type": "weather", "snow": 1})).code, ErrorCode::NotFound);
}

#[test]
fn gusts_blow_a_feather_as_the_prop_tells_the_viewer() {
    let mut play = Play::toml(
        "bodies = [{ name = 'feather', shape.circle = 0.1, position = [1, 9], drag = 50 }]\n\
         world = { size = [99, 18], gravity = [0, 0], wind = [2, 0] }\nweather.gusts = 0.8",
    );
    let Some(Prop::Weather(sky)) = play.props().into_iter().find(|prop| matches!(prop, Prop::Weather(_))) else {
        panic!("there is no weather");
    };
    let speeds = (1..=12).map(|second| {
        play.run(1.0);
        let swell: f32 = sky.gusts.iter().map(|[share, rate]| share * (rate * second as f32).sin()).sum();
        assert_near(play.velocity("feather").x, 2.0 * (1.0 + swell), 0.06);
        play.velocity("feather").x
    });
    let speeds: Vec<f32> = speeds.collect();
    assert!(speeds.iter().any(|&speed| speed > 2.7) && speeds.iter().any(|&speed| speed < 1.3), "{speeds:?}");
}

#[test]
fn snow_lies_on_the_ground_and_on_obstacles_and_less_under_them() {
    let mut play = Play::toml(
        "bodies = [{ shape.box = [6, 0.4], position = [8, 5], fixed = true }]\nworld.size = [32, 18]\nweather.snow = 1",
    );
    assert_eq!(snow_at(&play, 8.0), (0.0, 0.0));
    play.run(20.0);
    let ((sheltered, roof), (open, sky)) = (snow_at(&play, 8.0), snow_at(&play, 20.0));
    assert!(roof > 0.3 && open > 0.4 && sheltered < open / 2.0 && sky == 0.0, "{roof} {open} {sheltered} {sky}");
    assert_eq!(snow_at(&play.restored(), 8.0), (sheltered, roof));

    play.send(HOST, json!({"type": "remove", "id": 0}));
    play.run(0.2);
    assert_eq!(snow_at(&play, 8.0).1, 0.0);
}

#[test]
fn a_rolling_ball_ploughs_a_track_which_fills_in() {
    let mut play = Play::builtin("snow");
    let before = snow_at(&play, 12.5).0;
    play.send(ANN, json!({"type": "push", "id": 10, "impulse": [-12, 0]}));
    play.run(2.0);
    let track = snow_at(&play, 12.5).0;
    assert!(track < before / 2.0, "{track} after {before}");
    play.send(HOST, json!({"type": "clear"}));
    play.run(15.0);
    assert!(snow_at(&play, 12.5).0 > track + 0.15);
}
