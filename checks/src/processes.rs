//! A process for each back end, since `POWMILL_BACKEND` is read once and some calls take no options.

use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{env, thread};

use powmill::{Backend, Batch, Modulus, Options, Row};

use crate::Outcome;
use crate::source::Source;

/// A worker's status for a back end that it cannot run.
const SKIPPED: i32 = 77;

pub fn skip(backend: Backend) -> ! {
    println!("skipped: the {backend} back end cannot run here");
    std::process::exit(SKIPPED)
}

/// Fails unless a batch runs on the kernel of `backend`: a check of any other would prove nothing about it.
pub fn check_kernel_is_used(backend: Backend) -> Outcome {
    static IS_USED: AtomicBool = AtomicBool::new(false);
    let options =
        Options::new().explain(move |plan| _ = IS_USED.fetch_or(plan.backend() == backend, Relaxed));
    let mut source = Source::new();
    let numbers = source.secrets(16, 64);
    let run = Modulus::new(source.public_modulus(1024)).and_then(|modulus| {
        Batch::new(&options)?
            .run(&numbers.iter().map(|number| Row::new(number, number, &modulus)).collect::<Vec<_>>())
    });
    run.map_err(|error| error.to_string())?;
    if IS_USED.load(Relaxed) { Ok(()) } else { Err(format!("a batch does not use the {backend} kernel")) }
}

/// Runs this program with `arguments` on the back end `only`, or on each.
pub fn for_each_backend(arguments: &[String], only: Option<Backend>, under_valgrind: bool) -> Outcome {
    let chosen = Backend::ALL.iter().copied().filter(|&backend| only.is_none_or(|only| only == backend));
    // The last are the slowest under Valgrind, so they start first.
    let waiting = Mutex::new(chosen.collect::<Vec<_>>());
    let next = || waiting.lock().unwrap().pop();
    let work =
        || std::iter::from_fn(next).map(|backend| worker(arguments, backend, under_valgrind)).collect();
    // Timings want the machine to themselves.
    let at_once = if under_valgrind { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    let ran: Vec<Vec<Result<bool, String>>> = thread::scope(|scope| {
        let threads: Vec<_> = (0..at_once).map(|_| scope.spawn(work)).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let ran: Vec<bool> = ran.into_iter().flatten().collect::<Result<_, _>>()?;
    if ran.contains(&true) { Ok(()) } else { Err("no back end was checked".to_owned()) }
}

/// Whether the back end could run.
fn worker(arguments: &[String], backend: Backend, under_valgrind: bool) -> Result<bool, String> {
    let program = env::current_exe().map_err(|error| error.to_string())?;
    let mut command = Command::new(if under_valgrind { "valgrind".as_ref() } else { program.as_os_str() });
    if under_valgrind {
        // The precise rules follow single bits through sums and comparisons.
        command.args([
            "--quiet",
            "--error-limit=no",
            "--leak-check=no",
            "--expensive-definedness-checks=yes",
        ]);
        command.arg(&program);
    }
    let name = backend.to_string();
    command.args(arguments).args(["--worker", "--backend", &name]);
    command.envs([("POWMILL_BACKEND", name.as_str()), ("POWMILL_THREADS", "1")]);
    let output = command.stdout(Stdio::inherit()).output();
    let output =
        output.map_err(|error| format!("{} could not start: {error}", command.get_program().display()))?;
    match output.status.code() {
        Some(0) => Ok(true),
        Some(SKIPPED) => Ok(false),
        // Valgrind's reports, which on success are only those of the controls.
        _ => {
            Err(format!("{}the {backend} back end failed the check", String::from_utf8_lossy(&output.stderr)))
        }
    }
}
