//! Conversations over pipes, and pipes that close.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::{Outcome, Shell};

/// A caller that keeps the input open while it waits for each answer.
struct Conversation {
    child: Child,
    answers: Receiver<String>,
}

impl Conversation {
    fn start(shell: &Shell, args: &str) -> Self {
        let mut child = shell.spawn(args);
        let (sender, answers) = mpsc::channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, answers }
    }

    fn say(&mut self, text: &str) -> &Self {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn answer(&self) -> String {
        self.answers.recv_timeout(Duration::from_secs(30)).expect("an answer")
    }
}

#[test]
fn each_row_is_answered_before_the_next_is_sent() {
    let shell = Shell::new();
    let mut talk = Conversation::start(&shell, "batch --threads 2");
    assert_eq!(talk.say("base,exp,mod\n4,13,497\n").answer(), "445");
    assert_eq!(talk.say("2,10,1000\r").answer(), "24");
    assert_eq!(talk.say("\n# note\n3,2,7\n5,").answer(), "2");
    assert_eq!(talk.say("2,7\n").answer(), "4");
    talk.say(&"4,13,497\n".repeat(20_000));
    assert!((0..20_000).all(|_| talk.answer() == "445"));
    Outcome::of(talk.child, String::new()).prints("");
}

#[test]
fn a_bad_first_row_is_answered_too() {
    let shell = Shell::new();
    let mut talk = Conversation::start(&shell, "batch --keep-going");
    assert!(talk.say("oops\n").answer().starts_with("error: line 1"));
    assert_eq!(talk.say("4,13,497\n").answer(), "445");
    Outcome::of(talk.child, String::new()).fails_with("1 of 2 rows failed");
}

#[test]
fn a_bad_row_ends_the_run_while_the_input_is_open() {
    let shell = Shell::new();
    let mut talk = Conversation::start(&shell, "batch");
    assert_eq!(talk.say("4,13,497\n4,13\n").answer(), "445");
    assert_eq!(talk.answers.recv_timeout(Duration::from_secs(30)), Err(mpsc::RecvTimeoutError::Disconnected));
    Outcome::of(talk.child, String::new()).fails_with("line 2");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let shell = Shell::new();
    let mut child = shell.spawn("batch");
    drop(child.stdout.take());
    let (mut stdin, rows) = (child.stdin.take().unwrap(), "4,13,497\n".repeat(1000));
    assert!((0..10_000).any(|_| stdin.write_all(rows.as_bytes()).is_err()), "it read on");
    Outcome::of(child, String::new()).prints("");
}
