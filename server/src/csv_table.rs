//! Body states as CSV, for `simulate --csv` and for a room's history.

use std::io::{self, Write};

use ballroom_protocol::state::BodyState;
use ballroom_room::TICK_RATE;

const COLUMNS: [&str; 9] = ["tick", "time", "name", "x", "y", "angle", "vx", "vy", "spin"];

pub struct CsvTable<W: Write>(csv::Writer<W>);

impl<W: Write> CsvTable<W> {
    /// `more` names the columns that follow those of a state.
    pub fn new(output: W, more: &[&str]) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(output);
        writer.write_record(COLUMNS.iter().chain(more))?;
        Ok(Self(writer))
    }

    /// A body without a name goes by its id.
    pub fn add(&mut self, tick: u64, body: &BodyState, more: &[f32]) -> io::Result<()> {
        let name = match &body.name {
            // A spreadsheet would run such a cell as a formula.
            Some(name) if name.starts_with(['=', '+', '-', '@', '\t', '\r']) => format!("'{name}"),
            Some(name) => name.clone(),
            None => format!("#{}", body.id),
        };
        let ([x, y], [vx, vy]) = (body.position, body.velocity);
        let row = (tick, tick as f64 / TICK_RATE as f64, name, x, y, body.angle, vx, vy, body.spin, more);
        // The library's own conversion hides the kind of error, and a closed pipe needs to be told from the rest.
        self.0.serialize(row).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => error.into(),
        })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}
