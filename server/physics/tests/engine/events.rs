use ballroom_physics::{ContactEvent, Engine, Filter};
use glam::{Vec2, vec2};

use crate::support::*;

fn events(engine: &mut Engine, seconds: f32) -> Vec<ContactEvent> {
    let step = |_| {
        engine.step();
        engine.contact_events().to_vec()
    };
    (0..(seconds * 60.0) as usize).flat_map(step).collect()
}

#[test]
fn a_bounce_begins_and_ends_a_contact() {
    let mut engine = weightless(20.0, 10.0);
    let bumper = engine.add_body(ball(1.0, 10.0, 5.0).fixed().with(|spec| spec.report_contacts = true));
    let shot = engine.add_body(ball(0.2, 6.0, 5.0).moving(30.0, 0.0).material(1.0, 0.0));
    let [ContactEvent::Began(began), ContactEvent::Ended(_)] = events(&mut engine, 0.3)[..] else {
        panic!("expected one touch")
    };
    assert!([(bumper, Some(shot)), (shot, Some(bumper))].contains(&(began.a, began.b)));
    assert!(began.point.abs_diff_eq(vec2(9.0, 5.0), 0.001));
    assert_near(began.speed, 30.0, 0.001);
}

#[test]
fn a_landing_is_reported_once_through_sleep_and_ends_on_removal() {
    let mut engine = room(10.0, 10.0);
    let body = engine.add_body(block(1.0, 1.0, 5.0, 2.0).with(|spec| spec.report_contacts = true));
    engine.add_body(ball(0.2, 1.0, 5.0).material(1.0, 0.0));
    let [ContactEvent::Began(began)] = events(&mut engine, 4.0)[..] else { panic!("expected one landing") };
    assert_eq!((began.a, began.b, began.normal), (body, None, Vec2::NEG_Y));
    assert!(engine.is_asleep(body));
    engine.remove_body(body);
    assert_eq!(events(&mut engine, 0.1), [ContactEvent::Ended(began)]);
}

#[test]
fn a_thin_sensor_notices_bodies_at_any_speed_and_slows_none() {
    for speed in [2.0, 150.0] {
        let mut engine = weightless(400.0, 10.0);
        let gate = engine.add_body(block(0.05, 4.0, 11.3, 5.0).fixed().with(|spec| spec.sensor = true));
        let shot = engine.add_body(ball(0.1, 10.0, 5.0).moving(speed, 0.0));
        let [ContactEvent::Began(began), ContactEvent::Ended(_)] = events(&mut engine, 1.5)[..] else {
            panic!("missed at {speed}")
        };
        assert_eq!((began.a, began.b, began.sensor), (gate, Some(shot), true));
        assert_eq!(engine.state(shot).velocity.x, speed);
    }
}

#[test]
fn a_filter_lets_a_body_through_others_but_not_through_walls() {
    let mut engine = room(10.0, 10.0);
    engine.add_body(block(10.0, 0.2, 5.0, 3.0).fixed().with(|spec| spec.filter.category = 2));
    let ghost = engine.add_body(ball(0.5, 3.0, 9.0).with(|spec| spec.filter = Filter { category: 1, mask: !2 }));
    let solid = engine.add_body(ball(0.5, 7.0, 9.0));
    run(&mut engine, 3.0);
    assert_near(engine.pose(ghost).position.y, 0.5, 0.005);
    assert_near(engine.pose(solid).position.y, 3.6, 0.005);
}
