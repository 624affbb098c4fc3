//! Rooms on virtual time, with no sockets, threads or store.

mod approval;
mod commands;
mod driver;
mod fair_shares;
mod history;
mod matches;
mod measures;
mod members;
mod moderation;
mod persistence;
mod persons;
mod versions;
mod workbench;
