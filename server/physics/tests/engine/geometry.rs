//! Shapes, overlaps and rays against parry.

use ballroom_physics::{BodySpec, Pose, Shape, ShapeError, overlap};
use fastrand::Rng;
use glam::{Vec2, vec2};
use parry2d::{
    math::{Pose as ParryPose, Vector},
    query::{self, Ray},
    shape::SharedShape,
    utils::point_in_poly2d,
};

use crate::support::*;

fn vector(point: Vec2) -> Vector {
    Vector::new(point.x, point.y)
}

fn vectors(points: &[Vec2]) -> Vec<Vector> {
    points.iter().copied().map(vector).collect()
}

/// The same point, segment, circle, box or convex polygon in both libraries.
fn twins(rng: &mut Rng, kind: usize) -> (Shape, SharedShape) {
    let (size, end, corners) = (point_in(rng, 0.2, 2.0), point_in(rng, -1.0, 1.0), rng.usize(3..=8));
    let hull = outline(rng, corners, size.x, true);
    match kind {
        0 => (Shape::point(), SharedShape::ball(0.0)),
        1 => (Shape::segment(-size, end, 0.0).unwrap(), SharedShape::segment(vector(-size), vector(end))),
        2 => (Shape::circle(size.x).unwrap(), SharedShape::ball(size.x)),
        3 => (Shape::rectangle(size.x, size.y).unwrap(), SharedShape::cuboid(size.x / 2.0, size.y / 2.0)),
        _ => (Shape::polygon(&hull).unwrap(), SharedShape::convex_hull(&vectors(&hull)).unwrap()),
    }
}

fn poses(rng: &mut Rng) -> (Pose, ParryPose) {
    let pose = Pose::new(point_in(rng, 9.0, 11.0), between(rng, -4.0, 4.0));
    (pose, ParryPose::new(vector(pose.position), pose.angle))
}

#[test]
fn every_pair_of_kinds_overlaps_as_parry_says() {
    let rng = &mut Rng::with_seed(1);
    for (kind_a, kind_b) in (0..25).map(|pair| (pair / 5, pair % 5)) {
        let mut overlaps = 0;
        for _ in 0..400 {
            let ((a, parry_a), (b, parry_b)) = (twins(rng, kind_a), twins(rng, kind_b));
            let ((pose_a, parry_pose_a), (pose_b, parry_pose_b)) = (poses(rng), poses(rng));
            let distance_at = |pose_b: &ParryPose| {
                query::contact(&parry_pose_a, &*parry_a, pose_b, &*parry_b, 100.0).unwrap().unwrap().dist
            };
            let (distance, touch) = (distance_at(&parry_pose_b), overlap(&a, pose_a, &b, pose_b));
            assert!(
                touch.is_some() == (distance < 0.0) || distance.abs() < 1e-4,
                "kinds {kind_a} and {kind_b}: {distance}"
            );
            if let Some(touch) = touch {
                overlaps += 1;
                assert_near(touch.depth, -distance, 2e-3);
                let parted =
                    ParryPose::new(vector(pose_b.position + touch.normal * (touch.depth + 0.01)), pose_b.angle);
                assert_near(distance_at(&parted), 0.01, 2e-3);
            }
        }
        assert!(overlaps > 20 || kind_a + kind_b < 2, "kinds {kind_a} and {kind_b} met {overlaps} times");
    }
}

#[test]
fn rays_and_distances_agree_with_parry() {
    let (rng, mut hits) = (&mut Rng::with_seed(2), 0);
    for case in 0..2000 {
        let ((shape, parry), (pose, parry_pose)) = (twins(rng, 1 + case % 4), poses(rng));
        let (from, to) = (vec2(10.0, 10.0) + Vec2::from_angle(rng.f32() * 6.3) * 6.0, point_in(rng, 8.0, 12.0));
        assert_near(
            shape.nearest(pose.to_local(to)).distance,
            parry.distance_to_point(&parry_pose, vector(to), false),
            1e-3,
        );

        let mut engine = weightless(20.0, 20.0);
        engine.add_body(BodySpec::new(shape, pose.position).turned(pose.angle).fixed());
        let expected = parry.cast_ray(&parry_pose, &Ray::new(vector(from), vector(to - from)), 1.0, true);
        let found = engine.cast_ray(from, to, |_| true);
        assert_near(found.map_or(1.0, |hit| hit.fraction), expected.unwrap_or(1.0), 2e-3);
        hits += usize::from(found.is_some());
    }
    assert!(hits > 400);
}

#[test]
fn concave_and_many_sided_polygons_keep_their_inside_and_their_mass() {
    let rng = &mut Rng::with_seed(3);
    for case in 0..300 {
        let corners = rng.usize(4..60);
        let mut points = outline(rng, corners, 2.0, case % 3 == 0);
        let fan = (0..corners).map(|k| {
            parry2d::mass_properties::MassProperties::from_triangle(
                1.0,
                Vector::ZERO,
                vector(points[k]),
                vector(points[(k + 1) % corners]),
            )
        });
        let expected: parry2d::mass_properties::MassProperties = fan.sum();
        if rng.bool() {
            points.reverse();
        }
        let shape = Shape::polygon(&points).unwrap();
        assert_near(shape.area(), expected.mass(), 1e-3);
        assert!((vector(shape.centroid()) - expected.local_com).length() < 1e-3);
        for probe in (0..50).map(|_| point_in(rng, -2.0, 2.0)) {
            let distance = shape.nearest(probe).distance;
            assert!((distance < 0.0) == point_in_poly2d(vector(probe), &vectors(&points)) || distance.abs() < 1e-4);
        }
    }
}

#[test]
fn mass_and_inertia_agree_with_parry() {
    let rng = &mut Rng::with_seed(4);
    for case in 0..300 {
        let [(a, parry_a), (b, parry_b)] = [0, 1].map(|k| twins(rng, 2 + (case + k) % 3));
        let [(pose_a, parry_pose_a), (pose_b, parry_pose_b)] = [0, 1].map(|_| poses(rng));
        let shape = Shape::compound([(a, pose_a), (b, pose_b)]).unwrap();
        let expected =
            SharedShape::compound(vec![(parry_pose_a, parry_a), (parry_pose_b, parry_b)]).mass_properties(1.0);
        assert_near(shape.area() / expected.mass(), 1.0, 1e-3);
        assert_near(shape.area() * shape.gyration() / expected.principal_inertia(), 1.0, 1e-3);
    }
}

#[test]
fn outlines_as_people_draw_them_are_accepted() {
    let area = |points: &[[f32; 2]]| {
        Shape::polygon(&points.iter().copied().map(Vec2::from).collect::<Vec<_>>()).unwrap().area()
    };
    let closed_with_a_point_mid_edge = [[0., 0.], [1., 0.], [2., 0.], [2., 2.], [2., 2.], [0., 2.], [0., 0.]];
    assert_near(area(&closed_with_a_point_mid_edge), 4.0, 1e-5);
    let comb = [
        [0., 0.],
        [5., 0.],
        [5., 2.],
        [4., 2.],
        [4., 1.],
        [3., 1.],
        [3., 2.],
        [2., 2.],
        [2., 1.],
        [1., 1.],
        [1., 2.],
        [0., 2.],
    ];
    assert_near(area(&comb), 8.0, 1e-5);
}

#[test]
fn degenerate_shapes_are_refused_by_name() {
    let polygon =
        |points: &[[f32; 2]]| Shape::polygon(&points.iter().copied().map(Vec2::from).collect::<Vec<_>>()).unwrap_err();
    assert_eq!(polygon(&[[0., 0.], [1., 1.], [2., 2.]]), ShapeError::ZeroArea);
    assert_eq!(polygon(&[[0., 0.], [1., 1.], [1., 0.], [0., 1.]]), ShapeError::SelfCrossing(0, 2));
    assert_eq!(polygon(&[[0., 0.], [1., 1.]]), ShapeError::TooFewPoints(3));
    assert_eq!(polygon(&[[0., 0.], [1., f32::NAN], [1., 0.]]), ShapeError::NotFinite);
    assert_eq!(Shape::circle(0.0).unwrap_err(), ShapeError::ZeroArea);
    assert_eq!(Shape::rectangle(1.0, -1.0).unwrap_err(), ShapeError::NegativeSize);
    assert_eq!(Shape::segment(Vec2::ONE, Vec2::ONE, 0.1).unwrap_err(), ShapeError::ZeroLength);
    assert_eq!(Shape::compound([]).unwrap_err(), ShapeError::Empty);
}
