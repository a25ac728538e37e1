//! Rewrites `include/powmill.h`, for `cargo xtask header`. Its test checks that the file is current.

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
const HEADER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/include/powmill.h");

fn generate() -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let config = cbindgen::Config::from_file(format!("{CRATE}/cbindgen.toml"))?;
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(format!("{CRATE}/src/lib.rs"))
        .generate()?
        .write(&mut header);
    Ok(header)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(std::fs::write(HEADER, generate()?)?)
}

#[test]
fn the_header_is_current() {
    let committed = std::fs::read_to_string(HEADER).unwrap().replace("\r\n", "\n");
    assert!(committed.as_bytes() == generate().unwrap(), "{HEADER} is out of date: run `cargo xtask header`");
}
