//! The published key files.

use powmill_crypto::keys::Key;
use powmill_crypto::{ErrorKind, Natural, Options};
use powmill_testkit::{BigUint, Inputs, Value, shared, vectors};

use crate::support::{assert_refused, der, value};

fn files() -> Vec<(Value, Vec<u8>)> {
    let Some(cases) = vectors("keys.jsonl") else { return Vec::new() };
    assert_eq!(cases.len(), 24);
    let read = |case: &Value| std::fs::read(shared(&format!("vectors/keys/{}", text(case, "id"))).unwrap());
    cases.iter().map(|case| (case.clone(), read(case).unwrap())).collect()
}

fn text<'a>(case: &'a Value, field: &str) -> &'a str {
    case[field].as_str().unwrap()
}

fn open(case: &Value, file: &[u8]) -> Key {
    let password = case["password"].as_str().map(str::as_bytes);
    Key::read(file, password).unwrap_or_else(|error| panic!("{}: {error}", case["id"]))
}

fn numbers(key: &Key) -> Vec<(&'static str, BigUint)> {
    let mut numbers = Vec::new();
    let mut add = |name, number: &Natural| numbers.push((name, value(number)));
    match key {
        Key::RsaPrivate(key) => {
            add("d", key.d());
            add("p", &key.primes()[0]);
            add("q", &key.primes()[1]);
        }
        Key::DsaPrivate(key) => add("x", key.x()),
        Key::DhPrivate(key) => add("x", key.x()),
        _ => {}
    }
    match key.public_key() {
        Ok(Key::RsaPublic(key)) => {
            add("n", key.n());
            add("e", key.e());
        }
        Ok(Key::DsaPublic(key)) => add("y", key.y()),
        Ok(Key::DhPublic(key)) => add("y", key.y()),
        _ => {}
    }
    if let Some(group) = key.group() {
        add("p", group.p());
        add("g", group.g());
        group.q().inspect(|q| add("q", q));
    }
    numbers
}

#[test]
fn each_file_gives_its_kind_and_numbers() {
    for (case, file) in files() {
        let (key, id) = (open(&case, &file), text(&case, "id"));
        let part = match text(&case, "format") {
            "spki" | "pkcs1_public" => "public key",
            format if format.ends_with("params") => "parameters",
            _ => "private key",
        };
        assert_eq!(key.to_string(), format!("{} {part}", text(&case, "alg").to_uppercase()), "{id}");
        assert_eq!(key.bits(), case["bits"], "{id}");
        let found = numbers(&key);
        for name in ["n", "e", "d", "p", "q", "g", "y", "x"] {
            if let Some(hex) = case[name].as_str() {
                assert!(
                    found.contains(&(name, BigUint::parse_bytes(hex.as_bytes(), 16).unwrap())),
                    "{id} {name}"
                );
            }
        }
        key.check(&Options::new()).unwrap_or_else(|error| panic!("{id}: {error}"));
    }
}

#[test]
fn what_is_written_reads_back_and_standard_forms_keep_their_bytes() {
    for (case, file) in files() {
        let (key, id) = (open(&case, &file), text(&case, "id"));
        let pem = key.to_pem(None).unwrap();
        for written in [pem.as_bytes(), &der(&key)] {
            let again = Key::read(written, None).unwrap();
            assert_eq!((again.to_string(), numbers(&again)), (key.to_string(), numbers(&key)), "{id}");
        }
        if ["pkcs8", "spki", "dsa_params", "pkcs3_params"].contains(&text(&case, "format")) {
            match text(&case, "encoding") {
                "der" => assert_eq!(der(&key), file, "{id}"),
                _ => assert!(str::from_utf8(&file).unwrap().contains(pem.trim_end()), "{id}"),
            }
        }
    }
}

#[test]
fn a_missing_or_wrong_password_is_named() {
    for (_, file) in files().into_iter().filter(|(case, _)| case["password"].is_string()) {
        assert_refused(&file, None, ErrorKind::WrongPassword, "needs a password");
        // Enough that a check of the padding alone would let one through.
        let tries = if file.windows(8).any(|word| word == b"DEK-Info") { 600 } else { 2 };
        for guess in 0..tries {
            assert_refused(&file, Some(&"x".repeat(guess)), ErrorKind::WrongPassword, "password is wrong");
        }
    }
}

#[test]
fn a_file_cut_short_is_refused() {
    for (case, file) in files() {
        let end = file.windows(8).rposition(|word| word == b"-----END").unwrap_or(file.len());
        for len in (0..end).step_by(7) {
            assert_eq!(
                Key::read(&file[..len], None).unwrap_err().kind(),
                ErrorKind::InvalidKey,
                "{}",
                case["id"]
            );
        }
    }
}

#[test]
fn a_changed_bit_never_passes_for_another_rsa_private_key() {
    let mut inputs = Inputs::new(5);
    for (case, file) in files() {
        let key = open(&case, &file);
        let original = der(&key);
        for _ in 0..100 {
            let mut changed = original.clone();
            changed[inputs.below(original.len())] ^= 1 << inputs.below(8);
            if let (Ok(found), Key::RsaPrivate(_)) = (Key::read(&changed, None), &key) {
                assert_eq!(numbers(&found), numbers(&key), "{}", case["id"]);
            }
        }
    }
}
