"""Fast, constant-time modular exponentiation on big integers.

`powmod` replaces the three-argument `pow`, and `powmod_sec` keeps its operands secret. The more a call is
told, the faster it is: see `powmod_batch`, `FixedBase`, `FixedExponent`, `multi_powmod` and `Modulus`.

>>> powmod(4, 13, 497)
445
>>> powmod_batch([4, 5, 6], 13, 497)
[445, 54, 202]
"""

from powmill._cache import CacheInfo, cache_info
from powmill._powmill import (
    BadSignatureError,
    FixedBase,
    FixedExponent,
    InsecureError,
    InvalidCiphertextError,
    InvalidKeyError,
    Modulus,
    WrongPasswordError,
    __version__,
    backend,
    cache_clear,
    cache_configure,
    multi_powmod,
    multi_powmod_batch,
    powmod,
    powmod_base_list,
    powmod_batch,
    powmod_exp_list,
    powmod_sec,
)

__all__ = [
    "BadSignatureError",
    "CacheInfo",
    "FixedBase",
    "FixedExponent",
    "InsecureError",
    "InvalidCiphertextError",
    "InvalidKeyError",
    "Modulus",
    "WrongPasswordError",
    "__version__",
    "backend",
    "cache_clear",
    "cache_configure",
    "cache_info",
    "multi_powmod",
    "multi_powmod_batch",
    "powmod",
    "powmod_base_list",
    "powmod_batch",
    "powmod_exp_list",
    "powmod_sec",
]
