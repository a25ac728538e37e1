"""An attribute that is computed once."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class remembered(Generic[T]):
    """As `functools.cached_property`, whose lock in Python 3.11 a fork can leave taken for good."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: object = None) -> T:
        if instance is None:
            raise AttributeError(f"only an instance has {self._compute.__name__}")
        value: T = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value
