//! Plays rooms through the public interface, as the server does.

#![allow(clippy::disallowed_methods, reason = "expected values need not be the same to the bit")]

mod boundaries;
mod breaking;
mod budget;
mod building;
mod cloth;
mod dots;
mod emitters;
mod exports;
mod extremes;
mod figures;
mod files;
mod fireworks;
mod games;
mod golden;
mod hands;
mod machines;
mod manual;
mod matches;
mod measures;
mod parts;
mod rules;
mod saving;
mod scenes;
mod shows;
mod soak;
mod soft_extremes;
mod speeds;
mod support;
mod water;
mod water_in_rooms;
mod weather;
mod wire;
mod workbench;
