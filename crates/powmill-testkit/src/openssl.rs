//! The real `openssl` command, as the other party in tests of interoperability.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A scratch folder in which `openssl` runs.
pub struct Openssl {
    folder: PathBuf,
    _scratch: Option<TempDir>,
}

impl Openssl {
    /// `None`, after reporting the skip, if OpenSSL 3 or later is not on the path.
    ///
    /// # Panics
    /// If it is missing and `CI` is set.
    pub fn find() -> Option<Self> {
        let version = Command::new("openssl").arg("version").output().map(|output| output.stdout);
        if version.is_ok_and(|text| text.starts_with(b"OpenSSL ") && !text.starts_with(b"OpenSSL 1.")) {
            let scratch = tempfile::tempdir().unwrap();
            return Some(Self { folder: scratch.path().into(), _scratch: Some(scratch) });
        }
        assert!(std::env::var_os("CI").is_none(), "CI needs the openssl command, version 3 or later");
        crate::report_skipped("a test against the openssl command, version 3 or later, which is missing");
        None
    }

    /// Runs in the caller's folder instead.
    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: folder.into(), _scratch: None }
    }

    /// Writes a file in the folder.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.folder.join(name), contents).unwrap();
    }

    /// Reads a file in the folder.
    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.folder.join(name)).unwrap()
    }

    /// The standard output of `openssl` with the words of `args`, which must succeed.
    #[track_caller]
    pub fn run(&self, args: &str) -> Vec<u8> {
        let mut command = Command::new("openssl");
        let output = command.args(args.split_whitespace()).current_dir(&self.folder).output().unwrap();
        assert!(output.status.success(), "openssl {args}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }
}
