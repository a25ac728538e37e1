//! RustCrypto's `signature` traits. Their calls name no hash or scheme, so these types fix both.

use signature::hazmat::{PrehashSigner, PrehashVerifier};
use signature::{Error, Keypair, SignatureEncoding, Signer, Verifier};

use super::{PrivateKey, PublicKey, SignatureScheme};
use crate::{Digest, Hash};

/// A private key with a hash and a scheme, for the traits of `signature` 3.
///
/// ```
/// use powmill_crypto::rsa::{PrivateKey, SignatureScheme, SigningKey};
/// use powmill_crypto::{Generation, Hash};
/// use signature::{Keypair, Signer, Verifier};
///
/// let key = PrivateKey::generate(2048, &Generation::new())?;
/// let signer = SigningKey::new(key, Hash::Sha384, SignatureScheme::Pkcs1v15);
/// let signature = signer.try_sign(b"a message")?;
/// signer.verifying_key().verify(b"a message", &signature)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SigningKey {
    key: PrivateKey,
    hash: Hash,
    scheme: SignatureScheme,
}

impl SigningKey {
    /// Signs with `key`. A failure's source is this crate's error.
    pub fn new(key: PrivateKey, hash: Hash, scheme: SignatureScheme) -> Self {
        Self { key, hash, scheme }
    }
}

/// A public key with a hash and a scheme, for the traits of `signature` 3.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyingKey {
    key: PublicKey,
    hash: Hash,
    scheme: SignatureScheme,
}

impl VerifyingKey {
    /// Verifies with `key`. A failure's source is this crate's error.
    pub fn new(key: PublicKey, hash: Hash, scheme: SignatureScheme) -> Self {
        Self { key, hash, scheme }
    }
}

/// The bytes of a signature, for the traits of `signature` 3.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature(Box<[u8]>);

impl From<&[u8]> for Signature {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }
}

impl From<Signature> for Box<[u8]> {
    fn from(signature: Signature) -> Self {
        signature.0
    }
}

impl AsRef<[u8]> for Signature {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl SignatureEncoding for Signature {
    type Repr = Box<[u8]>;
}

impl Signer<Signature> for SigningKey {
    fn try_sign(&self, message: &[u8]) -> Result<Signature, Error> {
        self.sign_prehash(self.hash.digest(message).as_bytes())
    }
}

impl PrehashSigner<Signature> for SigningKey {
    fn sign_prehash(&self, prehash: &[u8]) -> Result<Signature, Error> {
        Digest::from_bytes(self.hash, prehash)
            .and_then(|digest| self.key.sign(&digest, &self.scheme))
            .map(|bytes| Signature(bytes.into()))
            .map_err(Error::from_source)
    }
}

impl Keypair for SigningKey {
    type VerifyingKey = VerifyingKey;

    fn verifying_key(&self) -> VerifyingKey {
        VerifyingKey::new(self.key.public_key().clone(), self.hash, self.scheme)
    }
}

impl Verifier<Signature> for VerifyingKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
        self.verify_prehash(self.hash.digest(message).as_bytes(), signature)
    }
}

impl PrehashVerifier<Signature> for VerifyingKey {
    fn verify_prehash(&self, prehash: &[u8], signature: &Signature) -> Result<(), Error> {
        Digest::from_bytes(self.hash, prehash)
            .and_then(|digest| self.key.verify(&digest, &signature.0, &self.scheme))
            .map_err(Error::from_source)
    }
}
