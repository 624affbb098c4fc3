//! Rooms on virtual time, with no sockets, threads or store.

mod commands;
mod driver;
mod history;
mod members;
mod persistence;
