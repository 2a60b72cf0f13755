"""Reads one TOML table, naming any wrong key or value and the nearest valid one."""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from phasediff.errors import PhasediffError, unknown

Value = TypeVar("Value")


class Table:
    """Each getter makes its key a valid one; `finish` then refuses the keys that nobody asked for."""

    def __init__(self, data: Mapping[str, Any], origin: str, prefix: str = "") -> None:
        self.data = data
        self._origin = origin
        self._prefix = prefix
        self._valid: list[str] = []

    def error(self, key: str, complaint: str) -> PhasediffError:
        return PhasediffError(f"{self._origin}: {self._prefix}{key}: {complaint}")

    def finish(self) -> None:
        for key in self.data:
            if key not in self._valid:
                raise self.error(key, unknown("key", key, self._valid))

    def text(self, key: str, default: Value) -> str | Value:
        value: str | None = self._get(key, (str,), "a string")
        return default if value is None else value

    def flag(self, key: str, default: Value) -> bool | Value:
        value: bool | None = self._get(key, (bool,), "true or false")
        return default if value is None else value

    def count(self, key: str, default: Value, least: int = 0) -> int | Value:
        value: int | None = self._get(key, (int,), "a whole number")
        if value is not None and value < least:
            raise self.error(key, f"must be at least {least}, not {value}")
        return default if value is None else value

    def number(self, key: str, default: Value, least: float = 0, most: float = math.inf) -> float | Value:
        value: float | None = self._get(key, (int, float), "a number")
        if value is not None and not (math.isfinite(value) and least <= value <= most):
            bounds = f"at least {least:g}" if most == math.inf else f"between {least:g} and {most:g}"
            raise self.error(key, f"must be {bounds}, not {value}")
        return default if value is None else value

    def choice(self, key: str, choices: Collection[str], default: Value) -> str | Value:
        value = self.text(key, None)
        if value is not None and value not in choices:
            raise self.error(key, unknown("value", value, choices))
        return default if value is None else value

    def texts(self, key: str, default: Value) -> tuple[str, ...] | Value:
        """A list of strings; one string stands for a list of one."""
        value = self._get(key, (list, str), "a list of strings")
        if value is None:
            return default
        items = [value] if isinstance(value, str) else value
        for item in items:
            if not isinstance(item, str):
                raise self.error(key, f"must be a list of strings, but holds {item!r}")
        return tuple(items)

    def words(self, key: str, default: Value) -> tuple[str, ...] | Value:
        """A command: a string split as a shell splits words, or a list of the words."""
        if not isinstance(self.data.get(key), str):
            return self.texts(key, default)
        try:
            return tuple(shlex.split(self.text(key, "")))
        except ValueError as error:
            raise self.error(key, f"cannot be split into words: {error}") from None

    def patterns(self, key: str) -> tuple[str, ...]:
        patterns = self.texts(key, ())
        for pattern in patterns:
            try:
                re.compile(pattern.encode())
            except re.error as error:
                raise self.error(key, f"{pattern!r} is not a regular expression: {error}") from None
        return patterns

    def table(self, key: str) -> Table:
        return Table(self._get(key, (dict,), "a table") or {}, self._origin, f"{self._prefix}{key}.")

    def tables(self, key: str) -> list[Table]:
        items = self._get(key, (list,), f"a list of tables, written [[{self._prefix}{key}]]") or []
        if not all(isinstance(item, dict) for item in items):
            raise self.error(key, "must be a list of tables")
        return [
            Table(item, self._origin, f"{self._prefix}{key}[{index}].") for index, item in enumerate(items)
        ]

    def _get(self, key: str, types: tuple[type, ...], wanted: str) -> Any:
        self._valid.append(key)
        value = self.data.get(key)
        if value is not None and type(value) not in types:
            raise self.error(key, f"must be {wanted}, not {value!r}")
        if "\0" in "".join(map(str, value if isinstance(value, list) else [value])):
            raise self.error(key, "must not hold a NUL character")
        return value
