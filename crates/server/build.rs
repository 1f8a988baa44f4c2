//! Bundles the UI, so that `cargo build` and `cargo install` need no step before them.

use std::path::Path;
use std::process::Command;

fn main() {
    let root = Path::new("../..");
    for input in [
        "ui/api/client.ts",
        "ui/api/credential.ts",
        "ui/api/message.ts",
        "ui/api/proof.ts",
        "ui/app",
        "ui/page",
        "ui/extension",
        "ui/build.ts",
        "package-lock.json",
    ] {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    let root = std::path::absolute(root).expect("the workspace has a path");
    let has_tools =
        root.canonicalize().is_ok_and(|root| root.ancestors().any(|folder| folder.join("node_modules/tsx").exists()));
    if !has_tools {
        npm(&root, &["ci", "--omit=dev", "--no-audit", "--no-fund"]);
    }
    npm(&root, &["run", "--silent", "build"]);
}

fn npm(root: &Path, arguments: &[&str]) {
    let status = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" }).args(arguments).current_dir(root).status();
    assert!(
        status.expect("building Privet's pages needs Node.js and npm").success(),
        "npm {} failed",
        arguments.join(" ")
    );
}
