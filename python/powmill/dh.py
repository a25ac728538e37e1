"""Finite-field Diffie-Hellman.

>>> ours, theirs = PrivateKey.generate_batch(powmill.Group.named("ffdhe2048"), 2)
>>> ours.derive(theirs.public_key) == theirs.derive(ours.public_key)
True
"""

from collections.abc import Iterable

from powmill import _schemes
from powmill._arguments import each, instance
from powmill._group import PrivateInGroup, PublicInGroup
from powmill._types import Progress, Threads

__all__ = ["PrivateKey", "PublicKey"]


class PublicKey(PublicInGroup):
    """A Diffie-Hellman public key, from a group and the value y."""

    _KIND = "DH public key"


def _native_peer(peer: PublicKey) -> _schemes.Key:
    return instance(peer, PublicKey, "peer")._native


class PrivateKey(PrivateInGroup[PublicKey]):
    """A Diffie-Hellman private key, from a group and the exponent x."""

    _KIND = "DH private key"
    _PUBLIC = PublicKey

    def derive(self, peer: PublicKey, *, strip: bool = False) -> bytes:
        """Return the shared secret, as long as p. Pass it through a key derivation function before use.

        A peer in another group, or outside the subgroup, raises InvalidKeyError. `strip` drops leading
        zero bytes, as TLS 1.2 does. That leaks the secret's first bits, so use such a key only once.

        >>> group = powmill.Group(23, 4, q=11)
        >>> PrivateKey(group, 3).derive(PublicKey(group, 2)).hex()
        '08'
        """
        return _schemes.dh_derive(self._native, [_native_peer(peer)], strip, None)[0]

    def derive_batch(
        self,
        peers: Iterable[PublicKey],
        *,
        strip: bool = False,
        threads: Threads = None,
        progress: Progress = None,
    ) -> list[bytes]:
        """Return the secret shared with each peer."""
        return _schemes.dh_derive(self._native, each(peers, _native_peer), strip, (threads, progress))
