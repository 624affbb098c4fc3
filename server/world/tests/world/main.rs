//! Plays rooms through the public interface, as the server does.

mod building;
mod cloth;
mod dots;
mod emitters;
mod exports;
mod extremes;
mod figures;
mod files;
mod fireworks;
mod hands;
mod manual;
mod measures;
mod parts;
mod saving;
mod scenes;
mod soak;
mod soft_extremes;
mod support;
mod weather;
