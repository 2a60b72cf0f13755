"""How strictly a phase is compared."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from phasediff.config.table import Table
from phasediff.errors import unknown
from phasediff.model import SIDES

# The built-in modes, each with the keys that it takes.
MODES: Mapping[str, tuple[str, ...]] = {
    "exact": (),
    "structural": ("ignore", "unordered", "wildcard"),
    "shape": (),
    "summary": ("select", "key", "value", "count", "tolerance", "tolerance_percent"),
    "validator": ("validator", "suffix"),
    "round-trip": ("sides",),
}
_CUSTOM_KEYS = ("options",)
_VALIDATOR_PLACEHOLDERS = ("dump", "project", "python")
_PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z]+)\}")
_ATOM = re.compile(r'"[^"]*"|[^\s()"]+')


@dataclass(frozen=True)
class Comparison:
    mode: str = "exact"
    # structural: each is `field`, or `Kind.field`
    ignore: tuple[str, ...] = ()
    unordered: tuple[str, ...] = ()
    wildcard: str = ""
    # summary
    select: tuple[str, ...] = ()
    key: str = ""
    value: tuple[str, ...] = ()
    count: tuple[str, ...] = ()
    tolerance: float = 0
    tolerance_percent: float = 0
    # validator
    validator: tuple[str, ...] = ()
    suffix: str = ""
    # round-trip: the candidate, unless they are named
    sides: tuple[str, ...] = ()
    # a mode of the user's own
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def describe(self) -> str:
        """The mode and its options, as reports state them."""
        settings = [f"{key} {self._shown(key)}" for key in MODES.get(self.mode, ()) if getattr(self, key)]
        settings += [f"{key} {value}" for key, value in self.options.items()]
        return f"{self.mode} ({'; '.join(settings)})" if settings else self.mode

    def _shown(self, key: str) -> str:
        value = getattr(self, key)
        if key == "validator":
            return " ".join(word if _PLACEHOLDER.fullmatch(word) else shlex.quote(word) for word in value)
        return ", ".join(value) if isinstance(value, tuple) else str(value)


def read_comparison(phase: Table, default: Comparison) -> Comparison:
    """Read `compare` and the keys that go with it from a phase's table."""
    mode = phase.text("compare", default.mode)
    _refuse_other_modes_keys(phase, mode)
    base = default if mode == default.mode else Comparison()
    comparison = Comparison(
        mode,
        ignore=_names(phase, "ignore", base.ignore),
        unordered=_names(phase, "unordered", base.unordered),
        wildcard=phase.text("wildcard", base.wildcard),
        select=_names(phase, "select", base.select),
        key=phase.text("key", base.key).removeprefix(":"),
        value=_names(phase, "value", base.value),
        count=_names(phase, "count", base.count),
        tolerance=phase.number("tolerance", base.tolerance),
        tolerance_percent=phase.number("tolerance_percent", base.tolerance_percent, most=99),
        validator=phase.words("validator", base.validator),
        suffix=phase.text("suffix", base.suffix),
        sides=phase.texts("sides", base.sides),
        options=dict(phase.table("options").data or base.options),
    )
    _check_values(phase, comparison)
    return comparison


def _names(phase: Table, key: str, default: tuple[str, ...]) -> tuple[str, ...]:
    """Kinds and fields, which people also write as the dump does: `AST::Call`, `:line`."""
    names = tuple(name.rpartition("::")[2].removeprefix(":") for name in phase.texts(key, default))
    if not all(names):
        raise phase.error(key, "holds an empty name")
    return names


def _refuse_other_modes_keys(phase: Table, mode: str) -> None:
    for owner, keys in (*MODES.items(), ("", _CUSTOM_KEYS)):
        for key in keys:
            if key not in phase.data or key in MODES.get(mode, _CUSTOM_KEYS):
                continue
            if mode not in MODES:
                hint = f"A mode of your own takes its settings from `options`, not from `{key}`."
                raise phase.error("compare", f"{unknown('comparison', mode, MODES)}. {hint}")
            needs = f'compare = "{owner}"' if owner else "a mode of your own"
            raise phase.error(key, f"has no effect in {mode} mode; it goes with {needs}")


def _check_values(phase: Table, comparison: Comparison) -> None:
    if "wildcard" in phase.data and not _ATOM.fullmatch(comparison.wildcard):
        raise phase.error("wildcard", "must be one atom as the dump writes it, such as ? or '\"?\"'")
    if comparison.mode == "summary" and not comparison.select:
        raise phase.error("select", "is missing: summary mode needs the kinds of node to list")
    if comparison.mode == "validator" and not comparison.validator:
        raise phase.error("validator", "is missing: validator mode needs a command")
    if (comparison.tolerance or comparison.tolerance_percent) and not (comparison.value or comparison.count):
        raise phase.error("tolerance", "has no effect without `value` or `count`")
    for name in _PLACEHOLDER.findall(" ".join(comparison.validator)):
        if name not in _VALIDATOR_PLACEHOLDERS:
            raise phase.error("validator", unknown("placeholder", name, _VALIDATOR_PLACEHOLDERS))
    if not re.fullmatch(r"(\.[\w+-]+)*", comparison.suffix):
        raise phase.error("suffix", "must be the end of a file's name, such as .wat")
    for side in comparison.sides:
        if side not in SIDES:
            raise phase.error("sides", unknown("side", side, SIDES))
