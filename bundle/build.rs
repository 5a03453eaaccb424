//! Rebuilds the bundle when a file in it is added, changed or removed.

fn main() {
    println!("cargo::rerun-if-changed=asm");
    println!("cargo::rerun-if-changed=assets");
}
