//! The JSON Schema with which editors complete and check scene files.

use ballroom_protocol::scene::Scene;
use schemars::generate::SchemaSettings;

use crate::generated::assert_current;

#[test]
fn the_generated_scene_schema_is_current() {
    // Draft 7 is the newest that the usual JSON and TOML editors all understand.
    let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Scene>();
    assert_current("docs/scene.schema.json", format!("{:#}\n", schema.as_value()).as_bytes());
}
