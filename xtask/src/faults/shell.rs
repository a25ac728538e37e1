//! A scratch folder in which shell lines run, with `powmill` on the path.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fmt, fs};

use crate::release_folder;

pub struct Shell {
    pub folder: PathBuf,
}

pub struct Run {
    /// 128 plus the signal's number, if one ended it.
    pub status: i32,
    pub stderr: String,
    /// CPU time, which other work on the machine disturbs less than it does the clock's.
    pub seconds: f64,
    pub peak_megabytes: f64,
}

impl Shell {
    /// A new folder, after running `setup` in it.
    pub fn new(setup: &str) -> Result<Self, String> {
        let shell = Self { folder: env::temp_dir().join(format!("powmill-faults-{}", std::process::id())) };
        fs::create_dir(&shell.folder).map_err(|error| format!("{}: {error}", shell.folder.display()))?;
        shell.succeed(setup)?;
        Ok(shell)
    }

    pub fn succeed(&self, line: &str) -> Result<Run, String> {
        let run = self.run(line, Stdio::null())?;
        if run.status == 0 { Ok(run) } else { Err(format!("`{line}`: {run}")) }
    }

    pub fn run(&self, line: &str, stdout: impl Into<Stdio>) -> Result<Run, String> {
        let output = Command::new("time")
            .args(["--quiet", "--format", "\n%U %S %M", "timeout", "120", "bash", "-ec", line])
            .env("PATH", format!("{}:{}", release_folder().display(), env::var("PATH").unwrap_or_default()))
            .envs([("LC_ALL", "C"), ("POWMILL_THREADS", "2")])
            .current_dir(&self.folder)
            .stdout(stdout)
            .output()
            .map_err(|error| format!("GNU time could not start: {error}"))?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let (stderr, usage) = stderr.trim_end().rsplit_once('\n').unwrap_or_default();
        let usage: Vec<f64> = usage.split(' ').filter_map(|figure| figure.parse().ok()).collect();
        let (&[user, system, kilobytes], Some(status)) = (&usage[..], output.status.code()) else {
            return Err(format!("`{line}` was not measured: {output:?}"));
        };
        let stderr = stderr.trim().to_owned();
        Ok(Run { status, stderr, seconds: user + system, peak_megabytes: kilobytes * 1024.0 / 1e6 })
    }

    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

impl Run {
    /// Whether it ended with the status of an error, and a message that holds `cause`.
    pub fn refused(&self, cause: &str) -> bool {
        self.status == 2 && self.stderr.contains(cause)
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "status {}, message {:?}", self.status, self.stderr)
    }
}
