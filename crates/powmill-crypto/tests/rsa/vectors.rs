use powmill_crypto::Options;
use powmill_crypto::rsa::{EncryptionScheme, Oaep, PrivateKey, Pss, SignatureScheme};

use crate::support::{bytes, cases, hash, number, private_key, public_key};

#[test]
fn pkcs1v15_signing() {
    for case in &cases("rsa_pkcs1v15_sign.jsonl", 315) {
        let digest = hash(case, "hash").digest(&bytes(case, "msg"));
        let signature = private_key(case).sign(&digest, &SignatureScheme::Pkcs1v15).unwrap();
        assert_eq!(signature, bytes(case, "sig"), "{}", case["id"]);
    }
}

#[test]
fn pkcs1v15_verifying() {
    for case in &cases("rsa_pkcs1v15_verify.jsonl", 125) {
        let (key, digest) = (public_key(case), hash(case, "hash").digest(&bytes(case, "msg")));
        let verdicts = [SignatureScheme::Pkcs1v15, SignatureScheme::Any, SignatureScheme::default()]
            .map(|scheme| key.verify(&digest, &bytes(case, "sig"), &scheme).is_ok());
        assert_eq!(verdicts, [true, true, false], "{}", case["id"]);
    }
}

/// The crate's own tests sign with the published salts.
#[test]
fn pss_verifying() {
    for case in cases("rsa_pss_verify.jsonl", 185).iter().chain(&cases("rsa_pss_sign.jsonl", 225)) {
        let (key, digest) = (public_key(case), hash(case, "hash").digest(&bytes(case, "msg")));
        let salt_len =
            case["salt_len"].as_u64().map_or_else(|| bytes(case, "salt").len(), |len| len as usize);
        let pss = Pss::new().mgf_hash(hash(case, "mgf_hash"));
        let verifies = |scheme| key.verify(&digest, &bytes(case, "sig"), &scheme).is_ok();
        let verdicts =
            [pss, pss.salt_len(salt_len), pss.salt_len(salt_len + 1)].map(SignatureScheme::Pss).map(verifies);
        assert_eq!(verdicts, [true, true, false], "{}", case["id"]);
        assert!(verifies(SignatureScheme::Any) && !verifies(SignatureScheme::Pkcs1v15), "{}", case["id"]);
    }
}

#[test]
fn oaep_decryption() {
    for case in &cases("rsa_oaep_decrypt.jsonl", 205) {
        let oaep = Oaep::new(hash(case, "hash")).mgf_hash(hash(case, "mgf_hash")).label(bytes(case, "label"));
        let (key, scheme, message) = (private_key(case), EncryptionScheme::Oaep(oaep), bytes(case, "msg"));
        for ciphertext in [bytes(case, "ct"), key.public_key().encrypt(&message, &scheme).unwrap()] {
            assert_eq!(*key.decrypt(&ciphertext, &scheme).unwrap(), message, "{}", case["id"]);
        }
    }
}

#[test]
fn pkcs1v15_decryption() {
    for case in &cases("rsa_pkcs1v15_decrypt.jsonl", 150) {
        let (key, message, ciphertext) = (private_key(case), bytes(case, "msg"), bytes(case, "ct"));
        assert_eq!(
            *key.decrypt(&ciphertext, &EncryptionScheme::Pkcs1v15).unwrap(),
            message,
            "{}",
            case["id"]
        );
        let block = [vec![0, 2], bytes(case, "padding"), vec![0], message].concat();
        assert_eq!(key.public_key().encrypt_hazmat(&block).unwrap(), ciphertext, "{}", case["id"]);
    }
}

#[test]
fn key_pairs() {
    for case in &cases("rsa_keypair.jsonl", 30) {
        let key =
            PrivateKey::from_primes(&number(case, "e"), &[number(case, "p"), number(case, "q")]).unwrap();
        assert_eq!((key.public_key(), key.d()), (&public_key(case), &number(case, "d")), "{}", case["id"]);
        if key.bits() <= 2048 {
            key.check(&Options::new()).unwrap();
        }
    }
}
