//! Reads a TOML scene one body or joint at a time. The parser needs about thirty times the memory of the text that
//! it is given, and on a large scene most of its time would go to getting that memory.

use ballroom_protocol::scene::Scene;
use serde::de::DeserializeOwned;
use toml::Table;

/// The lines that start a piece. Only these two lists can be long.
const HEADERS: [&str; 2] = ["[[bodies]]", "[[joints]]"];

/// The scene, if each piece makes sense alone. If not, only the whole text can tell whether it has a fault, and where.
///
/// A header inside a multi-line string does no harm: the piece before it then ends in an open string, and fails.
pub(super) fn read_scene(text: &str) -> Option<Scene> {
    let mut cuts = cuts(text).peekable();
    let mut rest: Table = text[..*cuts.peek()?].parse().ok()?;
    let (mut bodies, mut joints) = (Vec::new(), Vec::new());
    while let Some(start) = cuts.next() {
        let mut piece: Table = text[start..*cuts.peek().unwrap_or(&text.len())].parse().ok()?;
        move_list("bodies", &mut piece, &rest, &mut bodies)?;
        move_list("joints", &mut piece, &rest, &mut joints)?;
        for (key, value) in piece {
            // TOML has rules for which tables may be continued, and those are the parser's business.
            if rest.insert(key, value).is_some() {
                return None;
            }
        }
    }
    let mut scene: Scene = rest.try_into().ok()?;
    scene.bodies.append(&mut bodies);
    scene.joints.append(&mut joints);
    Some(scene)
}

fn cuts(text: &str) -> impl Iterator<Item = usize> {
    let starts_line = |at: usize| matches!(text[..at].trim_end_matches([' ', '\t']).bytes().last(), None | Some(b'\n'));
    let is_header = |at: usize| HEADERS.iter().any(|header| text[at..].starts_with(header));
    text.match_indices('[').map(|(at, _)| at).filter(move |&at| is_header(at) && starts_line(at))
}

/// Fails if the list was begun before the first cut, as `bodies = [...]` perhaps, which nothing may add to.
fn move_list<T: DeserializeOwned>(key: &str, piece: &mut Table, rest: &Table, list: &mut Vec<T>) -> Option<()> {
    let Some(entries) = piece.remove(key) else { return Some(()) };
    list.extend(entries.try_into::<Vec<T>>().ok()?);
    (!rest.contains_key(key)).then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_give_the_scene_that_the_whole_text_gives_or_none() {
        let parts = [
            "[world]\nsize = [9, 9]\n",
            "[world.nozzle]\nposition = [1, 1]\n",
            "[[bodies]]\nposition = [1, 2]\nshape.circle = 1\n",
            "  [[bodies]] # Its shape may follow.\r\nposition = [3, 4]\r\n",
            "[bodies.shape]\nbox = [1, 2]\n",
            "[[ 'bodies' ]]\nposition = [5, 6]\nshape.circle = 2\n",
            "[[bodies]]\nposition = [1, 2, 3]\nshape.circle = 1\n",
            "[[joints]]\nkind = 'rope'\na = 0\nb = 1\n",
            "[[counters]]\nname = 'score'\n",
            "bodies = []\n",
            "hint = '''\n[[bodies]]\nposition = [7, 8]\nshape.circle = 3\n[[counters]]\nname = 'x' #'''\n",
            "# [[joints]]\n",
        ];
        let (mut random, mut read_in_pieces) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..5000 {
            let mut chosen: Vec<_> = (0..random.usize(1..5)).map(|_| parts[random.usize(1..parts.len())]).collect();
            chosen.insert(random.usize(..=chosen.len()), parts[0]);
            let text = chosen.concat();
            if let Some(scene) = read_scene(&text) {
                assert_eq!(text.parse::<Table>().and_then(Table::try_into), Ok(scene), "{text}");
                read_in_pieces += 1;
            }
        }
        assert!(read_in_pieces > 100, "{read_in_pieces}");
        let usual = read_scene(&[2, 3, 4, 7, 2, 8, 0].map(|part| parts[part]).concat()).unwrap();
        assert_eq!((usual.bodies.len(), usual.joints.len(), usual.counters.len()), (3, 1, 1));
    }
}
