//! The encodings of RFC 8017. A block is as long as the modulus.

mod mgf1;
pub mod oaep;
pub mod pkcs1_encryption;
pub mod pkcs1_signature;
pub mod pss;
