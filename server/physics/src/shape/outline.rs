//! Checks a polygon's outline and cuts it into convex pieces.

use std::collections::HashMap;

use glam::Vec2;

use super::{MAX_CORNERS, MIN_LENGTH, ShapeError};

/// Anticlockwise convex polygons of at most [`MAX_CORNERS`] corners that together make up the outline.
pub fn convex_pieces(outline: &[Vec2]) -> Result<Vec<Vec<Vec2>>, ShapeError> {
    if outline.len() < 3 {
        return Err(ShapeError::TooFewPoints(3));
    }
    let mut ring: Vec<usize> = (0..outline.len()).collect();
    drop_needless_corners(outline, &mut ring);
    if ring.len() < 3 {
        return Err(ShapeError::ZeroArea);
    }
    check_simple(outline, &ring)?;
    let area: f64 = edges(&ring).map(|(from, to)| turn(outline[ring[0]], outline[from], outline[to]) / 2.0).sum();
    if area.abs() < f64::from(MIN_LENGTH * MIN_LENGTH) {
        return Err(ShapeError::ZeroArea);
    }
    if area < 0.0 {
        ring.reverse();
    }
    let pieces = if is_hull(outline, &ring) { vec![ring] } else { merge(outline, triangulate(outline, ring)?) };
    Ok(pieces.iter().map(|piece| piece.iter().map(|&index| outline[index]).collect()).collect())
}

/// Twice the area of a triangle, positive if it is anticlockwise.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b.as_dvec2() - a.as_dvec2()).perp_dot(c.as_dvec2() - a.as_dvec2())
}

fn edges(ring: &[usize]) -> impl Iterator<Item = (usize, usize)> + '_ {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// The corner at `place` in the ring, between its neighbours.
fn corner(ring: &[usize], place: usize) -> [usize; 3] {
    [ring.len() - 1, 0, 1].map(|step| ring[(place + step) % ring.len()])
}

/// Drops repeated points, and those in line with their neighbours.
fn drop_needless_corners(points: &[Vec2], ring: &mut Vec<usize>) {
    let (mut place, mut kept_in_a_row) = (0, 0);
    while ring.len() >= 3 && kept_in_a_row < ring.len() {
        place %= ring.len();
        let [a, b, c] = corner(ring, place).map(|index| points[index]);
        if turn(a, b, c).abs() <= f64::from(MIN_LENGTH * a.distance(b).max(b.distance(c))) / 10.0 {
            ring.remove(place);
            kept_in_a_row = 0;
        } else {
            (place, kept_in_a_row) = (place + 1, kept_in_a_row + 1);
        }
    }
}

fn check_simple(points: &[Vec2], ring: &[usize]) -> Result<(), ShapeError> {
    for (place, (i, i_next)) in edges(ring).enumerate() {
        for (j, j_next) in edges(ring).skip(place + 2).filter(|&(_, j_next)| j_next != i) {
            let [a, b, c, d] = [i, i_next, j, j_next].map(|index| points[index]);
            let near = crate::Bounds::new(a, b).intersects(crate::Bounds::new(c, d));
            if near && turn(a, b, c) * turn(a, b, d) <= 0.0 && turn(c, d, a) * turn(c, d, b) <= 0.0 {
                return Err(ShapeError::SelfCrossing(i, j));
            }
        }
    }
    Ok(())
}

fn is_hull(points: &[Vec2], ring: &[usize]) -> bool {
    let turns_left = |place| {
        let [a, b, c] = corner(ring, place).map(|index| points[index]);
        turn(a, b, c) >= 0.0
    };
    ring.len() <= MAX_CORNERS && (0..ring.len()).all(turns_left)
}

/// Clips ears. Skipping a corner after each one goes round the outline evenly, which avoids a fan of slivers.
fn triangulate(points: &[Vec2], mut ring: Vec<usize>) -> Result<Vec<Vec<usize>>, ShapeError> {
    let (mut triangles, mut place, mut misses) = (Vec::new(), 0, 0);
    while ring.len() >= 3 {
        place %= ring.len();
        let ear = corner(&ring, place);
        let [a, b, c] = ear.map(|index| points[index]);
        let covers = |p: Vec2| turn(a, b, p) >= 0.0 && turn(b, c, p) >= 0.0 && turn(c, a, p) >= 0.0;
        if turn(a, b, c) > 0.0 && !ring.iter().any(|index| !ear.contains(index) && covers(points[*index])) {
            triangles.push(ear.to_vec());
            ring.remove(place);
            misses = 0;
        } else if misses > ring.len() {
            return Err(ShapeError::ZeroArea);
        }
        (place, misses) = (place + 1, misses + 1);
    }
    Ok(triangles)
}

/// Joins each triangle to earlier pieces across their shared edges, wherever the result is still a hull.
fn merge(points: &[Vec2], triangles: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let mut pieces: Vec<Vec<usize>> = Vec::new();
    let mut owners: HashMap<(usize, usize), usize> = HashMap::new();
    for mut piece in triangles {
        for (from, to) in edges(&piece.clone()) {
            let Some(&neighbour) = owners.get(&(to, from)) else { continue };
            let joined: Vec<usize> = around(&piece, to).chain(around(&pieces[neighbour], from)).collect();
            if is_hull(points, &joined) {
                pieces[neighbour].clear();
                piece = joined;
            }
        }
        owners.extend(edges(&piece).map(|edge| (edge, pieces.len())));
        pieces.push(piece);
    }
    // A sliver that rounding left between corners in a line has no direction to speak of.
    for piece in &mut pieces {
        drop_needless_corners(points, piece);
    }
    pieces.retain(|piece| piece.len() >= 3);
    pieces
}

/// All but the last corner of a ring, starting at `first`.
fn around(ring: &[usize], first: usize) -> impl Iterator<Item = usize> + '_ {
    ring.iter().copied().cycle().skip_while(move |&index| index != first).take(ring.len() - 1)
}
