//! `cargo xtask web`

mod split;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

use crate::licences::{self, Product};
use crate::{cargo, list, metadata, output_of, root};

const TARGET: &str = "wasm32-unknown-unknown";
const PAGE: Product = Product { packages: &["symphony-web"], targets: &[TARGET], extension: "txt" };
/// Playing on the ideal CPU needs neither.
const LATE_CRATES: [&str; 2] = ["symphony_circuit", "symphony_judge"];
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub fn build(output: Option<PathBuf>) -> Result<()> {
    check_tools()?;
    let target = metadata(&["--no-deps"])?["target_directory"].as_str().map(PathBuf::from);
    let target = target.context("cargo names no target folder")?;
    let output = std::path::absolute(output.unwrap_or(target.join("site")))?;
    let code = output.join("code");
    fs::create_dir_all(&code).with_context(|| format!("cannot create {}", code.display()))?;

    let selection = ["--package=symphony-web", "--profile=web", "--target", TARGET];
    output_of(cargo().args(["build", "--locked"]).args(selection))?;
    // The TypeScript imports the bindings from beside its own sources.
    let (web, bindings) = (root().join("web"), root().join("web/page/wasm"));
    Bindgen::new()
        .input_path(target.join(TARGET).join("web/symphony_web.wasm"))
        .out_name("symphony")
        .web(true)?
        .typescript(true)
        .generate(&bindings)?;
    let exports: Vec<String> =
        serde_json::from_slice(&fs::read(web.join("page/late-exports.json"))?)?;
    let late = split::Late { exports: &exports, crates: &LATE_CRATES };
    let parts = split::split(&fs::read(bindings.join("symphony_bg.wasm"))?, &late)?;
    for (name, bytes) in [("symphony_bg.wasm", parts.first), ("late.patch", parts.patch)] {
        let path = code.join(name);
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }

    if !web.join("node_modules/esbuild").is_dir() {
        npm(&web, &["ci", "--omit=dev"])?;
    }
    let code = code.to_str().context("the folder's name is not Unicode")?;
    npm(&web, &["run", "--silent", "bundle", "--", &format!("--outdir={code}")])?;
    for file in list(&web.join("static"))? {
        copy(&file, &output.join(file.file_name().unwrap_or_default()))?;
    }
    licences::write(&PAGE, std::slice::from_ref(&output))?;
    eprintln!(
        "Wrote the page to {}. It needs a web server: see docs/releasing.md.",
        output.display()
    );
    Ok(())
}

fn check_tools() -> Result<()> {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    let libraries = output_of(rustc.args(["--print=target-libdir", "--target", TARGET]))?;
    ensure!(
        Path::new(libraries.trim()).is_dir(),
        "Rust's target for WebAssembly is missing. Install it with\n\n    \
         rustup target add {TARGET}\n\n\
         or, without rustup, use conda-forge's packages `rust` and `rust-std-{TARGET}`."
    );
    ensure!(
        Command::new(NPM).arg("--version").output().is_ok(),
        "the page's TypeScript needs npm. Install Node.js 20 or later, from https://nodejs.org"
    );
    Ok(())
}

fn npm(folder: &Path, arguments: &[&str]) -> Result<()> {
    let status = Command::new(NPM).current_dir(folder).args(arguments).status()?;
    ensure!(status.success(), "`npm {}` failed", arguments.join(" "));
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    let failure = || format!("cannot copy {} to {}", from.display(), to.display());
    std::fs::copy(from, to).map(drop).with_context(failure)
}
