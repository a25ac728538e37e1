"""The rows for Paillier's encrypted arrays, beside a loop over python-paillier."""

from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import Any

import numpy as np
from powers import phe_key
from race import Round, Row

from powmill.paillier import EncryptedArray, PrivateKey

VALUES = 64


@cache
def our_key(bits: int) -> PrivateKey:
    return PrivateKey.from_phe(phe_key(bits))


def floats(source: Random) -> list[float]:
    return [source.uniform(-1, 1) for _ in range(VALUES)]


def opened(key: PrivateKey, result: EncryptedArray | list[Any]) -> list[float]:
    if not isinstance(result, EncryptedArray):
        result = EncryptedArray.from_phe(key.public_key, result)
    return [float(value) for value in key.decrypt_array(result).ravel()]


def encrypt(bits: int, source: Random) -> Round:
    key, theirs, values = our_key(bits), phe_key(bits).public_key, floats(source)
    ours = partial(key.public_key.encrypt_array, np.array(values))
    return Round(VALUES, ours, lambda: [theirs.encrypt(value) for value in values], partial(opened, key))


def decrypt(bits: int, source: Random) -> Round:
    key, theirs = our_key(bits), phe_key(bits)
    array = key.public_key.encrypt_array(floats(source))
    numbers = array.to_phe().tolist()
    return Round(VALUES, partial(key.decrypt_array, array), lambda: list(map(theirs.decrypt, numbers)), list)


CONTESTS: list[tuple[str, float, Callable[[int, Random], Round]]] = [
    ("encrypt", 3.5, encrypt),
    ("decrypt", 3.0, decrypt),
]

ROWS = [
    Row(f"Paillier array of {VALUES} floats, {action}, {bits}-bit key", target, partial(contest, bits))
    for action, target, contest in CONTESTS
    for bits in (2048, 3072)
]
