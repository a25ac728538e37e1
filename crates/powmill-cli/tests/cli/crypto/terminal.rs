//! What a terminal sees.

use std::fs::File;
use std::io::Read;
use std::os::fd::OwnedFd;
use std::process::Command;

use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

use super::with_rsa;
use crate::support::{Outcome, Shell};

/// Runs the command with one stream on a terminal, and returns what that showed too.
fn on_terminal(mut command: Command, attach: fn(&mut Command, OwnedFd) -> &mut Command) -> (Outcome, String) {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = openpt(flags).unwrap();
    unlockpt(&screen).unwrap();
    let child = attach(&mut command, ioctl_tiocgptpeer(&screen, flags).unwrap()).spawn().unwrap();
    drop(command);
    // Linux ends a terminal's output with an error.
    let mut shown = Vec::new();
    let _ = File::from(screen).read_to_end(&mut shown);
    (Outcome::of(child, String::new()), String::from_utf8(shown).unwrap())
}

#[test]
fn a_search_counts_its_candidates() {
    let shell = Shell::new().with("TERM", "xterm");
    for args in ["prime generate --safe --bits 512", "key generate -o -"] {
        let (outcome, shown) = on_terminal(shell.command(args), Command::stderr);
        assert!(outcome.ok().len() > 150);
        let counts = shown.split(" candidates tested").filter_map(|before| before.rsplit(' ').next());
        assert!(
            counts.filter_map(|count| count.replace(',', "").parse().ok()).any(|count: u64| count > 0),
            "{shown:?}"
        );
        assert!(shown.ends_with("\x1b[2K"), "{shown:?}");
    }
}

#[test]
fn binary_results_stay_off_the_screen() {
    let shell = with_rsa();
    for args in ["sign --key key message", "encrypt --key key message"] {
        let (outcome, shown) = on_terminal(shell.command(args), Command::stdout);
        outcome.refuses("give -o FILE");
        assert_eq!(shown, "");
    }
}
