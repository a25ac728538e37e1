//! The `pkcs8` traits.

use pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, LineEnding, spki};
use powmill_crypto::{dh, dsa, rsa};
use powmill_testkit::shared;

fn round_trip<Private, Public>(private: &str, public: &str)
where
    Private: DecodePrivateKey + EncodePrivateKey,
    Public: DecodePublicKey + EncodePublicKey,
{
    let read =
        |name| shared(&format!("vectors/keys/{name}")).map(|path| std::fs::read_to_string(path).unwrap());
    let (Some(private), Some(public)) = (read(private), read(public)) else { return };
    assert_eq!(*Private::from_pkcs8_pem(&private).unwrap().to_pkcs8_pem(LineEnding::LF).unwrap(), private);
    assert_eq!(
        Public::from_public_key_pem(&public).unwrap().to_public_key_pem(LineEnding::LF).unwrap(),
        public
    );
}

#[test]
fn each_scheme_keeps_its_bytes() {
    round_trip::<rsa::PrivateKey, rsa::PublicKey>("rsa_pkcs8_2048.pem", "rsa_spki_2048.pem");
    round_trip::<dsa::PrivateKey, dsa::PublicKey>("dsa_pkcs8_1024.pem", "dsa_spki_1024.pem");
    round_trip::<dh::PrivateKey, dh::PublicKey>("dh_pkcs8_1024.pem", "dh_spki_1024.pem");
}

#[test]
fn another_scheme_or_form_is_an_error() {
    use crate::support::{der, integers, rsa_key, rsa_numbers};
    let error = dsa::PrivateKey::from_pkcs8_der(&der(&rsa_key())).unwrap_err();
    assert!(matches!(error, pkcs8::Error::PublicKey(spki::Error::OidUnknown { .. })), "{error}");
    let error = dh::PublicKey::from_public_key_der(&der(&rsa_key().public_key().unwrap())).unwrap_err();
    assert!(matches!(error, spki::Error::OidUnknown { .. }), "{error}");
    assert!(rsa::PrivateKey::from_pkcs8_der(&integers(&rsa_numbers())).is_err());
}
