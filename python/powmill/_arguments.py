"""Checks on arguments, with errors that name the argument and its row but never show its value."""

import operator
from collections.abc import Callable, Iterable
from typing import SupportsIndex, TypeVar

from powmill._types import Bytes

T = TypeVar("T")
U = TypeVar("U")


def integer(value: SupportsIndex, what: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"the {what} must be an integer, not {type(value).__name__}") from None


def byte_string(value: Bytes, what: str) -> bytes:
    if not isinstance(value, Bytes):
        raise TypeError(f"the {what} must be bytes, not {type(value).__name__}")
    return bytes(value)


def instance(value: object, cls: type[T], what: str) -> T:
    if not isinstance(value, cls):
        wanted, given = (f"{c.__module__}.{c.__name__}".removeprefix("builtins.") for c in (cls, type(value)))
        raise TypeError(f"the {what} must be a {wanted}, not {given}")
    return value


def each(values: Iterable[T], convert: Callable[[T], U]) -> list[U]:
    """Convert the rows of a batch. An error names its row, as those of the native module do."""
    if isinstance(values, str | Bytes):
        raise TypeError(f"a batch takes an iterable of rows, not one {type(values).__name__} object")
    rows = []
    for index, value in enumerate(values):
        try:
            rows.append(convert(value))
        except (TypeError, ValueError, OverflowError) as error:
            error.args = (f"at index {index}: {error}",)
            vars(error)["index"] = index
            raise
    return rows


def byte_strings(values: Iterable[Bytes], what: str) -> list[bytes]:
    return each(values, lambda value: byte_string(value, what))
