//! The inputs and outputs of the commands: bounded reads, streamed hashes, and writes that lose nothing.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use powmill::ErrorKind;
use powmill_core::replace;
use powmill_crypto::keys::{Key, MAX_FILE_BYTES};
use powmill_crypto::{Digest, Hash};

use crate::failure::{Context, Result, fail};
use crate::input::Source;
use crate::output::{self, Output};
use crate::text::Text;

const HASHED_AT_ONCE: u64 = 128 << 10;

/// Far more than any signature or ciphertext.
pub const MAX_BLOCK_BYTES: usize = 64 << 10;

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call an input.
pub fn name(path: &Path) -> String {
    if is_standard(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// Fails if two inputs are standard input, since the first would leave the second empty.
pub fn check_inputs(inputs: &[&Path]) -> Result<()> {
    if inputs.iter().filter(|path| is_standard(path) || **path == Path::new("/dev/stdin")).count() > 1 {
        return fail("only one input can come from standard input");
    }
    Ok(())
}

/// The contents of a file, cut one byte past `limit`.
pub fn read(path: &Path, limit: usize) -> Result<Text> {
    let (mut source, mut text) = (Source::open(Some(path))?, Text::default());
    while text.len() <= limit {
        let room = (limit + 1 - text.len()).min(text.len().max(4096));
        if text.append_with(room, |room| source.read(room))? == 0 {
            break;
        }
    }
    Ok(text)
}

/// Why what was read up to [`MAX_BLOCK_BYTES`] is plainly no signature or ciphertext.
pub fn misfit(block: &[u8]) -> Option<&'static str> {
    let is_text =
        |byte: &u8| byte.is_ascii_alphanumeric() || byte.is_ascii_whitespace() || b"+/=-_".contains(byte);
    if block.len() > MAX_BLOCK_BYTES {
        Some("is far longer than any key's")
    } else if block.len() >= 64 && block.iter().all(is_text) {
        Some("is text, such as base64 or hexadecimal; decode it to binary first")
    } else {
        None
    }
}

pub fn digest(path: &Path, hash: Hash) -> Result<Digest> {
    let (mut source, mut hasher) = (Source::open(Some(path))?, hash.hasher());
    let mut buffer = vec![0; source.size.unwrap_or(u64::MAX).clamp(4096, HASHED_AT_ONCE) as usize];
    loop {
        match source.read(&mut buffer)? {
            0 => return Ok(hasher.finish()),
            count => hasher.update(&buffer[..count]),
        }
    }
}

/// The real paths of a command's inputs, which no result may replace.
pub struct Inputs(Vec<PathBuf>);

impl Inputs {
    pub fn new(inputs: &[&Path]) -> Result<Self> {
        check_inputs(inputs)?;
        let files = inputs.iter().filter(|path| !is_standard(path));
        let mut real: Vec<_> = files.filter_map(|path| fs::canonicalize(path).ok()).collect();
        real.sort();
        Ok(Self(real))
    }

    pub fn contains(&self, path: &Path) -> bool {
        path.is_file() && fs::canonicalize(path).is_ok_and(|real| self.0.binary_search(&real).is_ok())
    }

    /// Fails if writing to `path` would destroy an input or a private key.
    pub fn check_spared(&self, path: &Path) -> Result<()> {
        if replace::is_stream(path) {
            Ok(())
        } else if self.contains(path) {
            fail(format!("{}: the result would overwrite this input; choose another name", path.display()))
        } else if holds_private_key(path) {
            fail(format!("{}: this holds a private key; choose another name, or remove it", path.display()))
        } else {
            Ok(())
        }
    }
}

/// Also true for kinds of private key that powmill cannot use.
fn holds_private_key(path: &Path) -> bool {
    const LABEL: &[u8] = b"PRIVATE KEY-----";
    let Some(Ok(file)) = path.is_file().then(|| read(path, MAX_FILE_BYTES)) else { return false };
    memchr::memmem::find(&file, LABEL).is_some()
        || Key::read(&file, None)
            .map_or_else(|error| error.kind() == ErrorKind::WrongPassword, |key| key.is_private())
}

/// Where one result goes: a file, or standard output for none.
pub struct Target<'a>(Option<&'a Path>);

impl<'a> Target<'a> {
    /// Fails now, before any work is spent or password asked for, if the result cannot go there.
    pub fn new(path: Option<&'a Path>, inputs: &[&Path]) -> Result<Self> {
        let inputs = Inputs::new(inputs)?;
        let path = path.filter(|path| !is_standard(path));
        if let Some(path) = path {
            inputs.check_spared(path)?;
            check_writable(path)?;
        }
        Ok(Self(path))
    }

    /// As [`Self::new`], for bytes that would garble a terminal.
    pub fn binary(path: Option<&'a Path>, inputs: &[&Path]) -> Result<Self> {
        if path.is_none() && io::stdout().is_terminal() {
            return fail("the result is binary: give -o FILE, or redirect standard output");
        }
        Self::new(path, inputs)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.put(bytes, false)
    }

    /// Only its owner can read the file.
    pub fn write_secret(&self, bytes: &[u8]) -> Result<()> {
        self.put(bytes, true)
    }

    fn put(&self, bytes: &[u8], private: bool) -> Result<()> {
        match self.0 {
            Some(path) if !replace::is_stream(path) => write(path, bytes, private),
            stream => Output::open(stream, None)?.write(bytes),
        }
    }
}

pub fn check_writable(path: &Path) -> Result<()> {
    if path.is_dir() {
        fail(format!("{}: this is a folder; name a file", path.display()))
    } else if path.exists() {
        Ok(())
    } else {
        output::check_folder(path).about(path.display())
    }
}

pub fn write(path: &Path, bytes: &[u8], private: bool) -> Result<()> {
    replace::replace(path, private, |mut file| io::Write::write_all(&mut file, bytes)).about(path.display())
}
