"""Paillier's additively homomorphic encryption, of single integers and of NumPy arrays.

>>> key = PrivateKey.generate(2048)
>>> prices = key.public_key.encrypt_array([1.5, 2.25, -4.0])
>>> float(key.decrypt_array(prices @ [2, 4, 1]))
8.0
>>> key.decrypt(key.public_key.encrypt(20) * 2 + 2)
42
"""

from typing import TYPE_CHECKING

from powmill.paillier._ciphertext import Ciphertext
from powmill.paillier._keys import PrivateKey, PublicKey

__all__ = ["Ciphertext", "EncryptedArray", "PrivateKey", "PublicKey"]

if TYPE_CHECKING:
    from powmill.paillier._array import EncryptedArray
else:

    def __getattr__(name: str) -> object:
        # Only arrays need NumPy.
        if name == "EncryptedArray":
            from powmill.paillier._array import EncryptedArray

            return EncryptedArray
        raise AttributeError(f"module 'powmill.paillier' has no attribute {name!r}")
