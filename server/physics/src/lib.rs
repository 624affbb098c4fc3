//! A fast, deterministic 2D rigid-body engine.
