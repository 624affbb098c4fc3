//! What `serve` prints once it is listening.

use std::io::{IsTerminal, Write};

use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use crate::data_directory::KEY_FILE;
use crate::{Config, Server};

/// The first line holds the base address; in a pipe it holds nothing else. Only a terminal is shown the host's key.
pub fn print(server: &Server, config: &Config) -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    let (url, is_terminal) = (server.url(), out.is_terminal());
    writeln!(out, "{}{url}", if is_terminal { "Ballroom is open at " } else { "" })?;

    if let Some(public) = server.public_url() {
        if config.lan {
            writeln!(out, "\n{}", qr_code(&format!("{public}/"), is_terminal)?)?;
        }
        writeln!(out, "Guests join at {public}/")?;
        writeln!(out, "Phones launch fireworks from {}/remote", public.room("main"))?;
    }
    if !server.has_host_key {
        writeln!(out, "The host key is the one that the first node made; --host-key sets another")?;
    } else if config.host_key.is_none() {
        if is_terminal {
            writeln!(out, "Be the host (keep this link to yourself): {url}/#key={}", server.host_key())?;
        } else if let Some(directory) = &config.data {
            writeln!(out, "The host key is in {}", directory.join(KEY_FILE).display())?;
        }
    }
    match &config.data {
        _ if !config.nats.urls.is_empty() => writeln!(out, "Rooms are kept in NATS")?,
        Some(directory) => writeln!(out, "Rooms are kept in {}", directory.display())?,
        None => writeln!(out, "Rooms last only until the server stops")?,
    }
    Ok(())
}

/// Cameras want dark on light, so a terminal is told both colours, whatever its theme.
fn qr_code(text: &str, is_terminal: bool) -> anyhow::Result<String> {
    let picture = QrCode::with_error_correction_level(text, EcLevel::L)?.render::<Dense1x2>().build();
    let (black_on_white, reset) = if is_terminal { ("\x1b[38;5;16;48;5;231m", "\x1b[0m") } else { ("", "") };
    Ok(picture.lines().map(|line| format!("  {black_on_white}{line}{reset}\n")).collect())
}
