use ballroom_protocol::prop::Prop;
use glam::Vec2;
use serde_json::json;

use crate::support::{HOST, Play, assert_at, assert_near};

#[test]
fn totals_match_the_textbook() {
    let play = Play::toml(
        r#"
        world = { size = [20, 20], gravity = [0, -10] }
        bodies = [
            { name = "disc", shape = { circle = 1 }, position = [5, 4], mass = 2, velocity = [3, -4], spin = 2 },
            { shape = { polygon = [[0, 0], [3, 0], [0, 3]] }, position = [10, 10], mass = 1, gravity_scale = 0.5 },
            { shape = { circle = 1 }, position = [15, 15], fixed = true },
        ]"#,
    );
    let totals = play.world.totals();
    assert_near(totals.kinetic as f32, 25.0 + 2.0, 1e-4);
    assert_near(totals.potential as f32, 80.0 + 55.0, 1e-3);
    assert_eq!(totals.momentum, [6.0, -8.0]);
    assert_eq!(play.world.measure_body(play.id("disc")).unwrap().mass, 2.0);
}

#[test]
fn a_mass_on_a_spring_keeps_its_total_energy() {
    for stiffness in ["stiffness = 20", "frequency = 0.5"] {
        let mut play = Play::toml(&format!(
            r#"
            world = {{ size = [20, 20] }}
            bodies = [{{ name = "bob", shape = {{ circle = 0.2 }}, position = [10, 8], mass = 2 }}]
            joints = [{{ kind = "spring", b = "bob", anchor = [10, 10], damping = 0, {stiffness} }}]"#
        ));
        let start = play.world.totals().potential as f32;
        let mut most_kinetic = 0.0f64;
        for _ in 0..120 {
            play.ticks(1);
            let totals = play.world.totals();
            most_kinetic = most_kinetic.max(totals.kinetic);
            assert_near((totals.kinetic + totals.potential) as f32, start, 1.5);
        }
        assert!(most_kinetic > 9.0);
    }
}

#[test]
fn a_velocity_arrow_is_a_quarter_of_a_second_long() {
    let mut play = Play::toml(
        "world = { size = [20, 20] }\nbodies = [{ shape = { circle = 1 }, position = [5, 4], velocity = [8, -4] }]",
    );
    play.send(HOST, json!({"type": "tune", "overlays": {"velocities": true}}));
    let frame = play.world.frame();
    let (id, _) = frame.props.iter().find(|(_, prop)| ***prop == Prop::Velocities).unwrap();
    assert_eq!(frame.points[id][0], Vec2::new(5.0, 4.0));
    assert_at(frame.points[id][1], [7.0, 3.0], 1e-5);
}
