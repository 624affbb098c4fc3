//! Tests of the wire format, and of the files that are generated from it.

mod constants;
mod fixture;
mod generated;
mod hostile;
mod random_world;
mod recording;
mod schema;
mod snapshot;
mod typescript;
