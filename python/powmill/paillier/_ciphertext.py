"""One encrypted integer modulo n."""

from typing import TYPE_CHECKING, Self, SupportsIndex

from powmill import _schemes
from powmill._arguments import instance, integer
from powmill._pickle import Pickled
from powmill.paillier import _phe

if TYPE_CHECKING:
    from powmill.paillier._keys import PublicKey


def checked_key(key: "PublicKey") -> "PublicKey":
    from powmill.paillier._keys import PublicKey

    return instance(key, PublicKey, "key")


class Ciphertext(Pickled):
    """An encrypted integer modulo n. The constructor takes a `value` that was made elsewhere.

    Add or subtract another or a plain integer, or multiply by a plain integer. Results wrap around at n,
    where an EncryptedArray's do not. Re-randomise a result before you send it.

    >>> key = PrivateKey.generate(2048)
    >>> a, b = key.public_key.encrypt_batch([5, 7])
    >>> key.decrypt(3 * (a - b) + 1, signed=True)
    -5
    """

    __module__ = "powmill.paillier"
    # NumPy's integers then leave their operators to this class.
    __array_ufunc__ = None

    def __init__(self, key: "PublicKey", value: SupportsIndex) -> None:
        self._key = checked_key(key)
        [self._native] = _schemes.paillier_import(key._native, [value], None)

    @classmethod
    def _wrap(cls, key: "PublicKey", native: _schemes.Ciphertext) -> Self:
        ciphertext = object.__new__(cls)
        ciphertext._key, ciphertext._native = key, native
        return ciphertext

    @classmethod
    def from_phe(cls, key: "PublicKey", number: _phe.Object) -> Self:
        """Convert python-paillier's EncryptedNumber of an integer. EncryptedArray takes its floats."""
        value, exponent = _phe.read_number(number, checked_key(key).n)
        if exponent != 0:
            raise ValueError(f"the number has the exponent {exponent}, so use EncryptedArray.from_phe")
        return cls(key, value)

    def to_phe(self) -> _phe.Object:
        """Return python-paillier's EncryptedNumber of the same integer."""
        return _phe.module().EncryptedNumber(self._key.to_phe(), self.value)

    @property
    def public_key(self) -> "PublicKey":
        """The key that it is for. Any other refuses it."""
        return self._key

    @property
    def value(self) -> int:
        """The ciphertext as a number below n**2."""
        return self._native.value()

    def rerandomize(self) -> Self:
        """Return a ciphertext of the same integer, which cannot be linked to this one."""
        return self._wrap(self._key, *_schemes.paillier_rerandomize(self._key._native, [self._native], None))

    def __add__(self, other: "Ciphertext | SupportsIndex") -> Self:
        key, ours = self._key._native, [self._native]
        if isinstance(other, Ciphertext):
            return self._wrap(self._key, *_schemes.paillier_add(key, ours, [other._native], None))
        return self._wrap(self._key, *_schemes.paillier_add_plain(key, ours, [other], None))

    def __mul__(self, scalar: SupportsIndex) -> Self:
        products = _schemes.paillier_multiply(self._key._native, [self._native], [scalar], None, None)
        return self._wrap(self._key, *products)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Self:
        return self * -1

    def __sub__(self, other: "Ciphertext | SupportsIndex") -> Self:
        return self + (-other if isinstance(other, Ciphertext) else -integer(other, "plaintext"))

    def __rsub__(self, other: SupportsIndex) -> Self:
        return -self + other

    def __eq__(self, other: object) -> bool:
        return self._state() == other._state() if isinstance(other, Ciphertext) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.value)

    def _state(self) -> tuple[object, ...]:
        return self._key, self.value

    def __repr__(self) -> str:
        return f"<Paillier ciphertext for a key of {self._key.bits} bits>"
