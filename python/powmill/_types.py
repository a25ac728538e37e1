"""The types of arguments that many calls share."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import SupportsIndex, TypeAlias

Integers: TypeAlias = Iterable[SupportsIndex]
Column: TypeAlias = SupportsIndex | Integers
Public: TypeAlias = str | Iterable[str] | None
Progress: TypeAlias = Callable[[int, int], object] | None
SearchProgress: TypeAlias = Callable[[int, None], object] | None
Threads: TypeAlias = SupportsIndex | None
Bytes: TypeAlias = bytes | bytearray | memoryview
Password: TypeAlias = str | Bytes | None
Path: TypeAlias = str | PathLike[str]
