//! Gives the shared library the name that programs will look for.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let system = std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    if system == "linux" || system.ends_with("bsd") {
        // The 1 counts incompatible ABIs, so it stays. `nodelete` keeps `dlclose` from unmapping the code
        // that idle worker threads sleep in.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libpowmill.so.1,-z,nodelete");
    }
}
