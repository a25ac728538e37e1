"""ElGamal: encryption of bytes, encryption of counts that can be added, and signatures.

>>> key = PrivateKey.generate(powmill.Group.named("electionguard_2"))
>>> votes = key.public_key.encrypt_exponential_batch([1, 0, 1, 1])
>>> key.decrypt_total(key.public_key.sum(votes), max=len(votes))
3
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import SupportsIndex

from powmill import _schemes
from powmill._arguments import byte_string, byte_strings, each, instance, integer
from powmill._group import PrivateInGroup, PublicInGroup
from powmill._pickle import Pickled
from powmill._signatures import Signer, Verifier
from powmill._types import Bytes, Integers, Progress, Threads

__all__ = ["Ciphertext", "PrivateKey", "PublicKey"]


@dataclass(frozen=True, init=False, repr=False)
class Ciphertext(Pickled):
    """The pair c1 = g**k and c2 = m * y**k. It does not know its key, and is checked when it is used."""

    c1: int
    c2: int

    def __init__(self, c1: SupportsIndex, c2: SupportsIndex) -> None:
        vars(self).update(c1=integer(c1, "number c1"), c2=integer(c2, "number c2"))

    def _state(self) -> tuple[object, ...]:
        return self.c1, self.c2

    def __repr__(self) -> str:
        return f"Ciphertext({self.c1:#x}, {self.c2:#x})"


def _pair(ciphertext: Ciphertext) -> tuple[int, int]:
    return instance(ciphertext, Ciphertext, "ciphertext").c1, ciphertext.c2


class PublicKey(PublicInGroup, Verifier):
    """An ElGamal public key, from a group and the value y."""

    _KIND = "ElGamal public key"

    def max_message_len(self) -> int:
        """Return the most bytes that `encrypt` takes."""
        return _schemes.elgamal_max_message_len(self._native)

    def encrypt(self, message: Bytes) -> bytes:
        """Encrypt a short message in a safe prime's group. Only powmill reads this form.

        >>> key = PrivateKey.generate(powmill.Group.named("ffdhe2048"))
        >>> key.decrypt(key.public_key.encrypt(b"a message"))
        b'a message'
        """
        return _schemes.elgamal_encrypt(self._native, [byte_string(message, "message")], None)[0]

    def encrypt_batch(
        self, messages: Iterable[Bytes], *, threads: Threads = None, progress: Progress = None
    ) -> list[bytes]:
        """Encrypt each message."""
        return _schemes.elgamal_encrypt(self._native, byte_strings(messages, "message"), (threads, progress))

    def encrypt_exponential(self, count: SupportsIndex) -> Ciphertext:
        """Encrypt g**count, for `sum` and `PrivateKey.decrypt_total`. The group needs a known q."""
        return Ciphertext(*_schemes.elgamal_encrypt_counts(self._native, [count], None)[0])

    def encrypt_exponential_batch(
        self, counts: Integers, *, threads: Threads = None, progress: Progress = None
    ) -> list[Ciphertext]:
        """Encrypt each count."""
        pairs = _schemes.elgamal_encrypt_counts(self._native, counts, (threads, progress))
        return [Ciphertext(*pair) for pair in pairs]

    def sum(self, ciphertexts: Iterable[Ciphertext]) -> Ciphertext:
        """Return a ciphertext of the sum of the counts. It checks only that each number is below p."""
        return Ciphertext(*_schemes.elgamal_sum(self._native, each(ciphertexts, _pair)))

    def reencrypt(self, ciphertext: Ciphertext) -> Ciphertext:
        """Return a new ciphertext of the same count, which cannot be linked to the old one."""
        return Ciphertext(*_schemes.elgamal_reencrypt(self._native, [_pair(ciphertext)], None)[0])

    def reencrypt_batch(
        self, ciphertexts: Iterable[Ciphertext], *, threads: Threads = None, progress: Progress = None
    ) -> list[Ciphertext]:
        """Re-encrypt each ciphertext."""
        pairs = _schemes.elgamal_reencrypt(self._native, each(ciphertexts, _pair), (threads, progress))
        return [Ciphertext(*pair) for pair in pairs]

    def encrypt_hazmat(self, m: SupportsIndex, nonce: SupportsIndex | None = None) -> Ciphertext:
        """Encrypt a number below p as the textbook does, which leaks part of it unless it is in the group.

        A nonce of your own is for proofs. Whoever can guess it can decrypt.
        """
        return Ciphertext(*_schemes.elgamal_encrypt_raw(self._native, m, nonce))


class PrivateKey(PrivateInGroup[PublicKey], Signer):
    """An ElGamal private key, from a group and the exponent x."""

    _KIND = "ElGamal private key"
    _PUBLIC = PublicKey

    def decrypt(self, ciphertext: Bytes) -> bytes:
        """Return the message. A damaged ciphertext, or another key's, raises InvalidCiphertextError."""
        return _schemes.elgamal_decrypt(self._native, [byte_string(ciphertext, "ciphertext")], None)[0]

    def decrypt_batch(
        self, ciphertexts: Iterable[Bytes], *, threads: Threads = None, progress: Progress = None
    ) -> list[bytes]:
        """Decrypt each ciphertext."""
        rows = byte_strings(ciphertexts, "ciphertext")
        return _schemes.elgamal_decrypt(self._native, rows, (threads, progress))

    def decrypt_total(self, ciphertext: Ciphertext, max: SupportsIndex) -> int:
        """Search for the count, up to a `max` of at most 2**40. The time reveals its square root."""
        return _schemes.elgamal_decrypt_totals(self._native, [_pair(ciphertext)], max, None)[0]

    def decrypt_total_batch(
        self,
        ciphertexts: Iterable[Ciphertext],
        max: SupportsIndex,
        *,
        threads: Threads = None,
        progress: Progress = None,
    ) -> list[int]:
        """Search for each count."""
        return _schemes.elgamal_decrypt_totals(
            self._native, each(ciphertexts, _pair), max, (threads, progress)
        )

    def decrypt_hazmat(self, ciphertext: Ciphertext) -> int:
        """Return c2 / c1**x with no check of the subgroup. For a hostile ciphertext that can leak the key."""
        return _schemes.elgamal_decrypt_raw(self._native, [_pair(ciphertext)], None)[0]
