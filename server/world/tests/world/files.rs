//! Scene files as people write them, right and wrong.

use ballroom_protocol::scene::{Boundary, JointKind};
use ballroom_world::{MAX_TOML_BYTES, Origin, Setup, World, WorldLimits, parse_scene, read_scene};

const TOML: &str = r#"[world]
size = [32, 18]
boundary = "wrap"

[[bodies]]
name = "ball"
shape = { circle = 0.5 }
position = [4, 10]

[[joints]]
kind = "hinge"
a = "ball"
anchor = [4, 11]
"#;

const JSON: &str = r#"{
  "world": {"size": [32, 18], "boundary": "wrap"},
  "bodies": [
    {"name": "ball", "shape": {"circle": 0.5}, "position": [4, 10]}
  ],
  "joints": [{"kind": "hinge", "a": "ball", "anchor": [4, 11]}]
}"#;

fn error(file: &str, text: &str) -> String {
    parse_scene(text.as_bytes(), file).unwrap_err().to_string()
}

#[test]
fn both_formats_give_the_same_scene_with_the_documented_defaults() {
    let scene = parse_scene(TOML.as_bytes(), "a.toml").unwrap();
    assert_eq!(scene, parse_scene(JSON.as_bytes(), "a.json").unwrap());
    assert_eq!((scene.world.gravity, scene.world.sleep), ([0.0, -9.81], true));
    assert_eq!((scene.bodies[0].friction, scene.bodies[0].restitution), (0.5, 0.0));
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    for (text, name) in [(TOML, "A.TOML"), (JSON, "A.JSON"), (JSON, "no extension")] {
        let clean = parse_scene(text.as_bytes(), name).unwrap();
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let shouted = text.replace("wrap", "WRAP").replace("hinge", "Hinge");
        for bytes in [windows.as_bytes(), &utf16, shouted.as_bytes()] {
            assert_eq!(parse_scene(bytes, name).unwrap(), clean);
        }
        assert_eq!((clean.world.boundary, clean.joints[0].kind), (Boundary::Wrap, JointKind::Hinge));
    }
}

#[test]
fn a_fault_is_named_with_its_file_line_and_path() {
    let cases = [
        ("position", "positon", 8, 4, "bodies[0].positon: unknown field `positon`"),
        ("0.5", "-1", 7, 4, "bodies[0].shape.circle: must be from 0.001 to 100000, but is -1"),
        ("0.5", "1e30", 7, 4, "but is 1e30"),
        ("0.5", "\"big\"", 7, 4, "bodies[0].shape.circle: invalid type: string \"big\", expected a number"),
        ("circle", "blob", 7, 4, "unknown variant `blob`"),
        ("[4, 10]", "[4, 10, 2]", 8, 4, "bodies[0].position: invalid length 3"),
        ("wrap", "warp", 3, 2, "unknown word \"warp\", expected one of: bounce, wrap, remove, respawn"),
        ("anchor", "axis", 13, 6, "joints[0].axis: a hinge has no axis"),
        ("[4, 10]", "[4]", 8, 4, "bodies[0].position: invalid length 1"),
        ("[4, 10]", "[4, [10]]", 8, 4, "bodies[0].position[1]: invalid type: sequence, expected a number"),
        ("[4, 10]", "[true, 10]", 8, 4, "bodies[0].position[0]: invalid type: boolean"),
        ("[4, 11]", "7", 13, 6, "joints[0].anchor: invalid type: integer `7`, expected a pair"),
        ("\"hinge\"", "[1]", 11, 6, "joints[0].kind: invalid type: sequence, expected a string"),
        ("[32, 18]", "[32 18]", 2, 2, "expected"),
    ];
    for (right, wrong, toml_line, json_line, cause) in cases {
        for (file, text, line) in [("a.toml", TOML, toml_line), ("a.json", JSON, json_line)] {
            let message = error(file, &text.replace(right, wrong));
            assert!(message.starts_with(&format!("{file}:{line}:")) && message.contains(cause), "{message}");
        }
    }
}

#[test]
fn what_makes_no_sense_is_refused_by_name() {
    let cases = [
        ("circle = 0.5", "circle = nan", "but is NaN"),
        ("[4, 10]", "[inf, 10]", "but is inf"),
        ("circle = 0.5", "polygon = [[0, 0], [1, 1], [2, 2]]", "bodies[0].shape.polygon: "),
        ("circle = 0.5", "polygon = [[0, 0], [2, 1], [2, 0], [0, 2]]", "cross"),
        ("circle = 0.5", "bitmap = { cell = 1, rows = ['..'] }", "no solid cell"),
        ("a = \"ball\"", "a = \"bal\"", "joints[0].a: no body is named \"bal\""),
        ("name = \"ball\"", "name = \"ball\"\nmass = 1\ndensity = 1", "either mass or density"),
        ("[[joints]]", "[[bodies]]\nname = 'ball'\nshape.circle = 1\nposition = [1, 1]\n[[joints]]", "already named"),
        ("size =", "size\u{a0}=", "in `size\\u{a0}= [32, 18]`"),
        ("{ circle = 0.5 }", "'circle'", "it needs a value, as in { circle = 0.5 }"),
        ("circle = 0.5", "circle = 0.5, box = [1, 1]", "bodies[0].shape: it takes just one key"),
        ("[[bodies]]", "[bodies]", "[[double brackets]]"),
        ("{ circle = 0.5 }", "5", "bodies[0].shape: expected a table with one key"),
        ("position = [4, 10]", "", "bodies[0]: missing field `position`"),
        ("a = \"ball\"", "a = -1", "joints[0].a: invalid type: integer `-1`, expected a body's name"),
        ("name = \"ball\"", "color = 'transparent'", "bodies[0].color: \"transparent\" is invisible"),
        ("name = \"ball\"", "color = 'fade'", "bodies[0].color: \"fade\" is not a colour"),
        ("[4, 10]", "4", "expected a pair, such as [1, 2]"),
        ("name = \"ball\"", "layer = 1.5", "expected a whole number"),
        (TOML, "", "the file is empty"),
        ("size = [32, 18]", "", "missing field `size`"),
    ];
    for (right, wrong, cause) in cases {
        let message = error("a.toml", &TOML.replace(right, wrong));
        assert!(message.starts_with("a.toml:") && message.contains(cause), "{message}");
    }
    assert!(error("a.json", &JSON.replace("]}]\n}", "]}],\n}")).contains("trailing comma"));
    let latin1 = parse_scene(b"title = 'caf\xe9'", "a.toml").unwrap_err().to_string();
    assert!(latin1.starts_with("a.toml:1:13: this is not UTF-8"), "{latin1}");
}

#[test]
fn a_scene_that_cannot_be_built_says_why() {
    let build = |text: &str, limits| {
        let scene = parse_scene(text.as_bytes(), "a.toml").unwrap();
        World::new(&scene, Setup { limits, ..Setup::default() }).err().unwrap().to_string()
    };
    let crowded = "world.size = [4, 4]\nfills = [{ count = 99, size = [4, 4], body = { shape.circle = 0.5, position = [2, 2] } }]";
    assert!(build(crowded, WorldLimits::default()).starts_with("fills[0].count: only "));
    assert_eq!(
        build(crowded, WorldLimits { bodies: 50, ..WorldLimits::default() }),
        "bodies: there are 99, and the limit is 50"
    );
    let outside = "world.size = [4, 4]\nbodies = [{ shape.circle = 0.5, position = [200, 2] }]";
    assert!(build(outside, WorldLimits::default()).contains("bodies[0].position: [200.0, 2.0] is outside the walls"));
}

#[test]
fn every_way_of_writing_a_toml_value_gives_that_value() {
    let text = "title = '''a\\\"\tb\né'''\nworld.size = [0x20, +1_8.0]\nworld.gravity = [0b11, -1E0_1]\nworld.wind = [0o10, 2e-1]";
    let scene = parse_scene(text.as_bytes(), "a.toml").unwrap();
    assert_eq!(scene.title, "a\\\"\tb\né");
    assert_eq!([scene.world.size, scene.world.gravity, scene.world.wind], [[32.0, 18.0], [3.0, -10.0], [8.0, 0.2]]);
}

#[test]
fn only_a_visitors_toml_has_a_size_limit() {
    let large = format!("{TOML}{}", "[[bodies]]\nshape.circle = 1\nposition = [9, 9]\n".repeat(MAX_TOML_BYTES / 40));
    let read = |origin| read_scene(large.as_bytes(), "a.toml", origin, &WorldLimits::default());
    assert!(read(Origin::Visitor).unwrap_err().cause.ends_with("KB of TOML, and the limit is 256 KB; send it as JSON"));
    for origin in [Origin::Operator, Origin::Store] {
        assert_eq!(read(origin).unwrap().bodies.len(), 1 + MAX_TOML_BYTES / 40);
    }
}

#[test]
fn a_stored_file_keeps_the_colours_that_it_was_accepted_with() {
    let text = "world.size = [9, 9]
        bodies = [{ shape.circle = 1, position = [2, 2], color = 'transparent' }]
        dots = [{ rows = ['#'], position = [4, 4], size = [1, 1], colors = ['fade', 'red', 'ff8800'] }]";
    let scene = read_scene(text.as_bytes(), "a.toml", Origin::Store, &WorldLimits::default()).unwrap();
    let colors = scene.bodies[0].color.iter().chain(&scene.dots[0].colors).map(ToString::to_string);
    assert_eq!(colors.collect::<Vec<_>>(), ["#000000", "#ffaadd", "#ff0000", "#ff8800"]);
}
