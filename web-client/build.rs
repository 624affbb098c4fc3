//! Bundles the pages with npm and esbuild. Everything it writes is under `OUT_DIR`.

use std::{
    env, fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    process::Command,
};

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const NODE_IS_MISSING: &str =
    "Building Ballroom needs Node.js 20 or later, with npm, to bundle the viewer: install it from https://nodejs.org";

fn main() {
    for input in ["src", "static", "bundle.js", "pack-assets.js", "package-lock.json", "tsconfig.json"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    if env::var_os("DOCS_RS").is_some() {
        // It has no network, and the documentation needs no assets.
        return fs::write(out.join("assets.rs"), "&[]").expect("OUT_DIR is writable");
    }
    let pack = |()| run(Command::new("node").arg("pack-assets.js").arg(&out));
    if let Err(error) = install_packages(&out).and_then(pack) {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Installs what the lock file names, unless an earlier build already has.
fn install_packages(out: &Path) -> Outcome {
    // Without Node, npm would start, and fail in its own words.
    run(Command::new("node").arg("--version"))?;
    let lock = fs::read("package-lock.json")?;
    let stamp = out.join("installed.json");
    if fs::read(&stamp).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    fs::write(out.join("package.json"), fs::read("package.json")?)?;
    fs::write(out.join("package-lock.json"), &lock)?;
    let flags = ["--omit=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
    run(Command::new(NPM).arg("ci").args(flags).current_dir(out))?;
    Ok(fs::write(stamp, lock)?)
}

fn run(command: &mut Command) -> Outcome {
    match command.output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into()),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(NODE_IS_MISSING.into()),
        Err(error) => Err(error.into()),
    }
}
