//! The progress bar. Every other test shows that a pipe gets none.

use std::fs::File;
use std::io::Read;

use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

use crate::support::{Outcome, Shell};

#[test]
fn a_terminal_gets_a_bar_that_is_gone_before_the_error() {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = openpt(flags).unwrap();
    unlockpt(&screen).unwrap();
    let shell = Shell::new().with("TERM", "xterm");
    shell.write("rows", format!("{}oops\n", "4,13,497\n".repeat(5000)));
    let child =
        shell.command("batch rows").stderr(ioctl_tiocgptpeer(&screen, flags).unwrap()).spawn().unwrap();
    let shown = std::thread::spawn(move || {
        // Linux ends a terminal's output with an error.
        let mut shown = Vec::new();
        let _ = File::from(screen).read_to_end(&mut shown);
        String::from_utf8(shown).unwrap()
    });
    assert!(Outcome::of(child, String::new()).stdout == "445\n".repeat(5000));
    let shown = shown.join().unwrap();
    let (bar, rest) = shown.rsplit_once("\x1b[2K").expect("a cleared line");
    assert!(bar.contains("100% 5,000 rows") && rest.starts_with("error: rows: line 5001"), "{shown:?}");
}
