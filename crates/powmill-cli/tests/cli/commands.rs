//! `info`, `speed`, `completions` and help.

use powmill::Backend;

use crate::support::{Shell, run};

#[test]
fn info_shows_what_the_environment_chose() {
    for backend in Backend::ALL.iter().filter(|backend| backend.is_supported()) {
        let info = Shell::new().with("POWMILL_BACKEND", backend).with("POWMILL_THREADS", 5).run("info").ok();
        let value = |name| info.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim();
        assert_eq!(value("back end in use:"), backend.to_string());
        assert!(value("back ends supported:").contains(&backend.to_string()));
        assert_eq!(value("threads:"), "5");
        assert_eq!(value("longest modulus:"), "1048576 bits");
    }
}

#[test]
fn speed_times_each_size() {
    let table = Shell::new().with("POWMILL_THREADS", 2).run("speed").ok();
    let numbers =
        |line: &str| line.split_whitespace().map(|cell| cell.parse().ok()).collect::<Option<Vec<f64>>>();
    let rows: Vec<_> = table.lines().filter_map(numbers).filter(|row| row.len() == 5).collect();
    assert_eq!(rows.iter().map(|row| row[0]).collect::<Vec<_>>(), [256., 512., 1024., 2048., 3072., 4096.]);
    assert!((1..5).all(|column| 0. < rows[0][column] && rows[0][column] < rows[5][column]), "{table}");
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run(&format!("completions {shell}")).ok().contains("keep-going"), "{shell}");
    }
    run("completions cmd.exe").refuses("bash");
}

#[test]
fn help_succeeds_and_misuse_does_not() {
    run("--version").prints(concat!("powmill ", env!("CARGO_PKG_VERSION"), "\n"));
    for args in ["--help", "pow --help", "pow -h", "batch --help"] {
        assert!(run(args).ok().contains("@FILE"), "{args}");
    }
    run("").refuses("Usage");
    run("pow 1 2").refuses("<MOD>");
    run("batch --keep-goin").refuses("--keep-going");
}

#[test]
fn the_library_returns_its_status() {
    assert_eq!(powmill_cli::run(["powmill", "batch", "--base", "1", "--exp", "1", "--mod", "1"]), 2);
}
