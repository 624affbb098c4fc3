//! The viewer's types, made from the Rust ones.

use std::collections::BTreeMap;

use ballroom_protocol::{command::Request, message::ServerMessage, scene::Scene};
use ts_rs::{Config, TS, TypeVisitor};

use crate::generated::assert_current;

/// Collects the declaration of a type and of all that it uses, by name.
struct Declarations {
    config: Config,
    found: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_declared = T::output_path().is_some();
        if is_declared && !self.found.contains_key(&T::ident(&self.config)) {
            let text = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.found.insert(T::ident(&self.config), text);
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_generated_types_are_current() {
    let mut declarations = Declarations { config: Config::new().with_large_int("number"), found: BTreeMap::new() };
    declarations.visit::<ServerMessage>();
    declarations.visit::<Request>();
    declarations.visit::<ballroom_protocol::command::Command>();
    declarations.visit::<Scene>();
    declarations.visit::<ballroom_protocol::show::Show>();
    declarations.visit::<ballroom_protocol::hosting::Visitor>();
    let header = "// Generated from the Rust types by protocol/tests/protocol/typescript.rs. Do not edit.\n";
    let text: String = [header.to_owned()].into_iter().chain(declarations.found.into_values()).collect();
    let trimmed: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    assert_current("web-client/src/generated/protocol.ts", trimmed.as_bytes());
}
