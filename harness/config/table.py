"""Reads one TOML table, naming any wrong key or value and the nearest valid one."""

import math
from collections.abc import Collection, Mapping
from functools import partialmethod
from typing import Any

from phasediff.config import keys as kinds
from phasediff.config.keys import Key, Keys
from phasediff.errors import PhasediffError, unknown


class Table:
    """Asking for a key makes it a valid one; `finish` then refuses the keys that nobody asked for."""

    def __init__(self, data: Mapping[str, Any], origin: str, prefix: str = "") -> None:
        self.data = data
        self._origin = origin
        self._prefix = prefix
        self._valid: list[str] = []

    def error(self, key: str, complaint: str) -> PhasediffError:
        return PhasediffError(f"{self._origin}: {self._prefix}{key}: {complaint}")

    def read(self, keys: Keys, finish: bool = True) -> dict[str, Any]:
        """The values that the table gives, by the names of their fields."""
        values = {key.field or name: self.get(key, name) for name, key in keys.items()}
        if finish:
            self.finish()
        return {field: value for field, value in values.items() if value is not None}

    def finish(self) -> None:
        for key in self.data:
            if key not in self._valid:
                raise self.error(key, unknown("key", key, self._valid))

    def get(self, kind: Key, key: str, default: Any = None) -> Any:
        self._valid.append(key)
        if (value := self.data.get(key)) is None:
            return default
        try:
            kind.check(value, self._prefix + key)
            return kind.parse(self._wrapped(key, value))
        except ValueError as error:
            raise self.error(key, str(error)) from None

    def table(self, key: str) -> "Table":
        table: Table = self.get(kinds.TABLE, key, self._wrapped(key, {}))
        return table

    def _wrapped(self, key: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._wrapped(f"{key}[{index}]", item) for index, item in enumerate(value)]
        return Table(value, self._origin, f"{self._prefix}{key}.") if isinstance(value, dict) else value

    # For a key that no dataclass declares.
    text = partialmethod(get, kinds.TEXT)
    flag = partialmethod(get, kinds.FLAG)
    texts = partialmethod(get, kinds.TEXTS)
    words = partialmethod(get, kinds.WORDS)
    patterns = partialmethod(get, kinds.PATTERNS, default=())

    def tables(self, key: str) -> Any:
        return self.get(kinds.TABLES, key, [])

    def count(self, key: str, default: Any, least: int = 0) -> Any:
        return self.get(kinds.count(least), key, default)

    def number(self, key: str, default: Any, least: float = 0, most: float = math.inf) -> Any:
        return self.get(kinds.number(least, most), key, default)

    def choice(self, key: str, choices: Collection[str], default: Any) -> Any:
        return self.get(kinds.choice(choices), key, default)
