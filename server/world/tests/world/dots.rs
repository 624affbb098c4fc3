//! Dots that find their way home.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::prop::Prop;
use glam::Vec2;
use serde_json::json;

use crate::support::*;

fn dots(play: &mut Play) -> Vec<Vec2> {
    play.points(|prop| matches!(prop, Prop::Dots(_))).remove(0)
}

fn strays(play: &mut Play, homes: &[Vec2], by: f32) -> usize {
    dots(play).iter().zip(homes).filter(|(dot, home)| dot.distance(**home) > by).count()
}

#[test]
fn they_scatter_from_every_players_pointer_and_return_home() {
    let mut play = Play::builtin("name");
    let homes = dots(&mut play);
    for (actor, x) in [(ANN, 6.0), (BOB, 24.0)] {
        play.send(actor, json!({"type": "point", "at": [x, 9]}));
    }
    play.run(1.0);
    for pointer in [Vec2::new(6.0, 9.0), Vec2::new(24.0, 9.0)] {
        let near = |dots: &[Vec2]| dots.iter().filter(|dot| dot.distance(pointer) < 1.2).count();
        assert!(near(&homes) > 10 && near(&dots(&mut play)) == 0);
    }
    [ANN, BOB].into_iter().for_each(|actor| play.world.leave(actor.player));
    play.run(6.0);
    assert_eq!(strays(&mut play, &homes, 0.01), 0);
    play.run(2.0);
    assert!(play.traffic(1) < 60 * 64, "dots at rest cost nothing");
}

#[test]
fn a_blast_bounces_them_off_the_edges() {
    let mut play = Play::builtin("name");
    play.send(ANN, json!({"type": "tap", "at": [4, 9]}));
    let leftmost = (0..60).map(|_| {
        play.ticks(1);
        dots(&mut play).iter().map(|dot| dot.x).fold(f32::MAX, f32::min)
    });
    assert_near(leftmost.fold(f32::MAX, f32::min), 0.11, 0.03);
}

#[test]
fn a_body_shoves_them_aside() {
    let mut play = Play::builtin("name");
    play.send(ANN, json!({"type": "spawn", "body": {"shape": {"circle": 1.5}, "position": [10, 9], "fixed": true}}));
    play.run(1.0);
    assert!(dots(&mut play).iter().all(|dot| dot.distance(Vec2::new(10.0, 9.0)) > 1.5));
}

#[test]
fn anyone_can_spell_a_new_picture_which_is_kept() {
    let mut play = Play::builtin("name");
    assert!(play.send(ANN, json!({"type": "spell", "rows": ["#.", ".é"]})).edit);
    assert_eq!(play.refused(BOB, json!({"type": "spell", "rows": ["#"]})).code, ErrorCode::Quota);
    play.send(HOST, json!({"type": "clear"}));
    play.run(6.0);
    let homes = [Vec2::new(13.5, 12.1), Vec2::new(18.5, 7.1)];
    assert_eq!((dots(&mut play).len(), strays(&mut play, &homes, 0.01)), (2, 0));
    assert_eq!(strays(&mut play.restored(), &homes, 0.01), 0);

    assert!(play.refused(ANN, json!({"type": "spell", "rows": ["  "]})).message.contains("no solid cell"));
    assert!(play.refused(ANN, json!({"type": "spell", "rows": vec!["#".repeat(300); 300]})).message.contains("limit"));
    assert_eq!(Play::builtin("gas").refused(ANN, json!({"type": "spell", "rows": ["#"]})).code, ErrorCode::NotFound);
}
