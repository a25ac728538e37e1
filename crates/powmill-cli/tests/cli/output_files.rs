//! `-o`.

use std::io::Write;
use std::time::Duration;

use crate::support::{Outcome, Shell};

#[test]
fn success_replaces_the_file_and_leaves_nothing_else() {
    let shell = Shell::new();
    shell.write("out", "old");
    shell.write("out.partial", "older");
    shell.pipe("4,13,497\n", "batch -o out").prints("");
    assert_eq!((shell.read("out"), shell.files()), ("445\n".to_owned(), vec!["out".to_owned()]));
    shell.pipe("", "batch -o out").prints("");
    assert_eq!(shell.read("out"), "");
}

#[test]
fn failure_keeps_the_old_file_and_the_finished_rows() {
    let shell = Shell::new();
    shell.write("out", "old");
    let rows = "4,13,497\n2,-1,4\n2,10,1000\n";
    shell.pipe(rows, "batch -o out").refuses("the finished rows are in out.partial");
    assert_eq!([shell.read("out"), shell.read("out.partial")], ["old", "445\n"]);

    shell.pipe(rows, "batch -o out --keep-going").refuses("out.partial");
    let partial = shell.read("out.partial");
    assert!(partial.starts_with("445\nerror: line 2") && partial.ends_with("\n24\n"), "{partial}");

    shell.pipe(rows, "batch -o out --mod 0").refuses("--mod");
    shell.run("batch absent -o out").refuses("absent");
    shell.run("batch out.partial -o out").refuses("overwrite this input");
    assert_eq!([shell.read("out"), shell.read("out.partial")], ["old", &partial]);
}

#[test]
fn no_input_or_private_key_is_replaced() {
    let shell = Shell::new();
    shell.write("n", "7");
    shell.run("table build --base 4 --mod 497 --exp-bits 8 -o table").prints("");
    shell.run("key generate --bits 512 --insecure -o key").ok();
    let contents = || ["n", "table", "key"].map(|name| shell.bytes(name));
    let before = contents();
    for (call, cause) in [
        ("batch n --exp 2 --mod 1000 -o ./n", "overwrite this input"),
        ("batch --exp @n --mod 1000 -o n", "overwrite this input"),
        ("batch --exp 2 --mod 49 --factors @n^2 -o n", "overwrite this input"),
        ("batch --table table -o table", "overwrite this input"),
        ("table build --base @n --mod 497 --exp-bits 8 -o n", "overwrite this input"),
        ("batch --exp 2 --mod 1000 -o key", "holds a private key"),
        ("table build --base 4 --mod 497 --exp-bits 8 -o key", "holds a private key"),
    ] {
        shell.pipe("3\n", call).refuses(cause);
    }
    if cfg!(target_os = "linux") {
        let mut redirected = shell.command("batch --exp 2 --mod 1000 -o n");
        let child = redirected.stdin(std::fs::File::open(shell.path("n")).unwrap()).spawn().unwrap();
        Outcome::of(child, "batch -o n < n".to_owned()).refuses("overwrite this input");
    }
    assert_eq!(contents(), before);
}

#[test]
fn a_bad_destination_is_refused() {
    let shell = Shell::new();
    shell.pipe("4,13,497\n", "batch -o absent/out").refuses("absent/out: its folder does not exist");
    shell.pipe("4,13,497\n", "batch -o .").refuses(".: ");
}

#[test]
#[cfg(unix)]
fn a_running_batch_keeps_its_rows_from_a_second_run_and_from_a_kill() {
    let shell = Shell::new();
    let mut first = shell.spawn("batch -o out");
    first.stdin.as_mut().unwrap().write_all(b"4,13,497\n").unwrap();
    let is_written = || std::fs::read(shell.path("out.partial")).is_ok_and(|text| text == b"445\n");
    assert!((0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        is_written()
    }));
    shell.pipe("2,10,1000\n", "batch -o out").refuses("another process");
    first.kill().unwrap();
    assert_eq!(Outcome::of(first, String::new()).code, None);
    assert!(is_written() && shell.files() == ["out.partial"]);
}

#[test]
#[cfg(unix)]
fn links_permissions_and_streams_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let shell = Shell::new();
    shell.write("real", "old");
    std::fs::set_permissions(shell.path("real"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real", shell.path("link")).unwrap();
    shell.pipe("4,13,497\n", "batch -o link").prints("");
    assert!(shell.path("link").is_symlink() && shell.read("real") == "445\n");
    assert_eq!(shell.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    shell.pipe("4,13,497\n", "batch -o /dev/stdout").prints("445\n");
    shell.pipe("4,13,497\n", "batch -o -").prints("445\n");
}
