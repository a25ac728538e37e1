//! Finds the system's GMP and OpenSSL, or says how to install them.

const INSTALL: [&str; 3] = [
    "Debian, Ubuntu: sudo apt-get install libgmp-dev libssl-dev pkg-config",
    "Fedora:         sudo dnf install gmp-devel openssl-devel pkgconf",
    "macOS:          brew install gmp openssl pkgconf",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    for (name, package, version) in [("GMP", "gmp", "6.2"), ("OpenSSL", "libcrypto", "3.0")] {
        if pkg_config::Config::new().atleast_version(version).probe(package).is_ok() {
            continue;
        }
        // Linting links nothing, so it goes on without them.
        let level = if std::env::var("PROFILE").as_deref() == Ok("release") { "error" } else { "warning" };
        println!(
            "cargo::{level}=the benchmark needs {name} {version} or later, which pkg-config did not find"
        );
        for line in INSTALL {
            println!("cargo::{level}=  {line}");
        }
    }
}
