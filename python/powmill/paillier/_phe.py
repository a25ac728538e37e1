"""python-paillier's objects. It is under the GPL, and is imported only to make one of them."""

import importlib
import sys
from typing import Any, TypeAlias

from powmill._powmill import InvalidCiphertextError

# It has no type hints.
Object: TypeAlias = Any

# An EncryptedNumber stands for its plaintext times 16 ** exponent.
BITS_PER_EXPONENT = 4


def module() -> Object:
    return importlib.import_module("phe.paillier")


def expect(value: object, class_name: str) -> Object:
    # Whoever has one of its objects has imported it.
    if not isinstance(value, getattr(sys.modules.get("phe.paillier"), class_name, ())):
        raise TypeError(f"expected python-paillier's {class_name}, not {type(value).__name__}")
    return value


def read_number(number: object, n: int) -> tuple[int, int]:
    """The raw ciphertext and the exponent of an EncryptedNumber for the key `n`."""
    checked = expect(number, "EncryptedNumber")
    if checked.public_key.n != n:
        raise InvalidCiphertextError("the ciphertext is for another Paillier key")
    return checked.ciphertext(be_secure=False), checked.exponent
