"""The one entry point of powmill's pickles. Stored pickles name it, so it must never move.

A class reduces to `restore, (cls, version, state)`, where the state is a tuple of built-in values and
other such objects. It has `_PICKLE_VERSION`, the version it writes, and a static method
`_restore(version, *state)` that reads that version and all earlier ones.
"""

import pickle
from collections.abc import Callable
from typing import Any, ClassVar, Protocol, Self


class Versioned(Protocol):
    _PICKLE_VERSION: ClassVar[int]
    _restore: ClassVar[Callable[..., object]]


def restore(cls: type[Versioned], version: int, state: tuple[object, ...]) -> object:
    """Rebuild an object, unless a later release wrote it."""
    if not 1 <= version <= cls._PICKLE_VERSION:
        raise pickle.UnpicklingError(
            f"this {cls.__name__} was pickled in format {version}, but this release of powmill "
            f"reads formats up to {cls._PICKLE_VERSION}; upgrade powmill"
        )
    return cls._restore(version, *state)


class Pickled:
    """Pickles and copies as the arguments of its constructor, so nothing that it has prepared goes along."""

    _PICKLE_VERSION: ClassVar[int] = 1

    def _state(self) -> tuple[object, ...]:
        raise NotImplementedError

    @classmethod
    def _restore(cls, version: int, *state: Any) -> Self:  # noqa: ANN401
        return cls(*state)

    def __reduce__(self) -> tuple[object, ...]:
        return restore, (type(self), self._PICKLE_VERSION, self._state())
