//! Tests of the wire format, and of the files that are generated from it.

mod generated;
mod typescript;
