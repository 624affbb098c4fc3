//! LiquidFun, as a program of its own: it is built on an older Box2D than the one that is linked here.

use std::{path::Path, process::Command};

use anyhow::{Context, ensure};
use serde_json::Value;
use tempfile::TempDir;

use super::Outcome;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/engines/liquidfun.cpp");

pub struct LiquidFun(TempDir);

impl LiquidFun {
    /// Compiles the C++ that the `liquidfun` crate ships, for this very processor.
    pub fn build() -> anyhow::Result<Self> {
        let listing = ["metadata", "--format-version=1", "--manifest-path", env!("CARGO_MANIFEST_PATH")];
        let metadata: Value = serde_json::from_slice(&output(Command::new(env!("CARGO")).args(listing))?)?;
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let manifest =
            packages.find(|package| package["name"] == "liquidfun").and_then(|it| it["manifest_path"].as_str());
        let package = Path::new(manifest.context("the liquidfun crate is missing")?).with_file_name("");
        let directory = TempDir::new()?;
        let mut compile = Command::new("c++");
        compile.args(["-std=c++11", "-O3", "-march=native", "-DNDEBUG", "-w", SOURCE]);
        compile.arg(package.join("liquidfun-c/c_box2d.cpp")).arg("-I").arg(package.join("liquidfun-cpp"));
        output(compile.arg("-o").arg(directory.path().join("liquidfun")))?;
        Ok(Self(directory))
    }

    /// `liquidfun.cpp` lists the arguments.
    pub fn run(&self, arguments: [f32; 8]) -> anyhow::Result<Outcome> {
        let mut program = Command::new(self.0.path().join("liquidfun"));
        Ok(serde_json::from_slice(&output(program.args(arguments.map(|number| number.to_string())))?)?)
    }
}

fn output(command: &mut Command) -> anyhow::Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("running {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}
