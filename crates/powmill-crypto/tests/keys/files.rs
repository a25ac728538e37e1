//! Saving and loading.

use std::fs;

use powmill_crypto::ErrorKind;
use powmill_crypto::keys::Key;

use crate::support::{der, pem, rsa_key};

#[test]
fn a_key_is_private_and_replaces_a_file_only_when_told_to() {
    let folder = tempfile::tempdir().unwrap();
    let [fresh, taken] = ["fresh", "taken"].map(|name| folder.path().join(name));
    let key = rsa_key();
    fs::write(&taken, "old").unwrap();
    assert!(key.save(&taken, None).unwrap_err().to_string().contains("exists"));
    assert_eq!(key.save_replacing(&taken, Some(b"")).unwrap_err().kind(), ErrorKind::InvalidOption);
    assert_eq!(fs::read_to_string(&taken).unwrap(), "old");

    key.save(&fresh, None).unwrap();
    key.save_replacing(&taken, None).unwrap();
    for path in [&fresh, &taken] {
        assert_eq!(fs::read_to_string(path).unwrap(), pem(&key));
        assert_eq!(der(&Key::load(path, None).unwrap()), der(&key));
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).unwrap()) & 0o777, 0o600);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert_eq!(Key::load(folder.path().join("absent"), None).unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn each_encryption_has_its_own_salt_and_vector() {
    let [first, second] = [(); 2].map(|()| rsa_key().to_der(Some(b"secret")).unwrap());
    // The parameters take the first 101 bytes, and 32 of them are random.
    assert!(first[..101].iter().zip(&second[..101]).filter(|(a, b)| a != b).count() > 24);
    assert_eq!(der(&Key::read(&first, Some(b"secret")).unwrap()), der(&rsa_key()));
}
