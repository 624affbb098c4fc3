//! What effects put in their point sets comes out of the codec with its meaning.

use ballroom_protocol::{
    frame::Frame,
    message::ServerMessage,
    prop::{JetImpact, PropData},
    snapshot::{Decoder, Encoder},
};
use glam::Vec2;
use serde_json::json;

use crate::support::*;

fn decoded(frame: &Frame) -> Vec<PropData> {
    let Ok(ServerMessage::Snapshot(snapshot)) = ServerMessage::decode(&Encoder::new().delta(frame)) else { panic!() };
    let frame = Decoder::new().decode(&snapshot).unwrap().clone();
    frame.points.keys().map(|&id| frame.data(id).unwrap()).collect()
}

#[test]
fn snow_a_cut_rope_and_a_jet_are_read_back() {
    let mut play = Play::toml(
        "world = { size = [16, 9], gravity = [0, 0] }
        weather.ground_snow = [0.25]
        bodies = [{ shape.box = [2, 2], position = [13, 4], fixed = true }]
        cloths = [{ position = [1, 8], size = [3, 0.1], knots = [4, 1] }]
        emitters = [{ position = [8, 4], push = 1, sprays = [
          { rate = 9, life = [2, 2], radius = [0.1, 0.1], colors = ['red'], speed = [8, 8], angle = 0 },
        ] }]",
    );
    play.send(ANN, json!({"type": "cut", "from": [2.5, 7], "to": [2.5, 9]}));
    play.run(1.0);
    let data = decoded(&play.world.frame());
    let [PropData::Snow { ground, roofs }, PropData::Cloth(knots), PropData::Emitter { path, impacts }] = &data[..]
    else {
        panic!("{data:?}")
    };
    assert_near(ground.iter().map(|column| column.depth).fold(0.0, f32::max), 0.25, 0.01);
    assert_near(roofs[13 * roofs.len() / 16].base, 5.0, 0.01);
    assert_eq!(Vec::from_iter(knots.iter().map(|knot| knot.broken_right)), [false, true, false, false]);
    assert_at(knots[3].position, [4.0, 8.0], 0.01);
    assert!(path.iter().all(|at| at.abs_diff_eq(Vec2::new(8.0, 4.0), 0.01)));
    assert_near(impacts[1].flight_time, 0.5, 0.02);
    assert_near(impacts[1].normal_angle.abs(), std::f32::consts::PI, 0.01);
    assert_near(impacts[impacts.len() - 1].flight_time, JetImpact::NEVER, 0.01);
}
