"""How strictly a phase is compared."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from phasediff.config.keys import PLACEHOLDER, TABLE, TEXT, TEXTS, Words, among, keys_of, number, template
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
_ATOM = re.compile(r'"[^"]*"|[^\s()"]+')


def _bare(written: Words) -> Words:
    """Kinds and fields, which people also write as the dump does: `AST::Call`, `:line`."""
    names = tuple(name.rpartition("::")[2].removeprefix(":") for name in written)
    if not all(names):
        raise ValueError("holds an empty name")
    return names


_NAMES = TEXTS.then(_bare)
_FIELD = TEXT.then(lambda name: name.removeprefix(":"))
_SIDES = TEXTS.then(lambda names: among("side", names, SIDES))
_VALIDATOR = template(("dump", "project", "python"))
_OPTIONS = TABLE("The settings of a mode of your own").then(lambda table: dict(table.data) or None)


@dataclass(frozen=True)
class Comparison:
    mode: Annotated[str, TEXT(f"{', '.join(MODES)}, or a mode of your own", name="compare")] = "exact"
    ignore: Annotated[Words, _NAMES("structural: fields to leave out, as `field` or `Kind.field`")] = ()
    unordered: Annotated[Words, _NAMES("structural: lists whose order does not matter")] = ()
    wildcard: Annotated[str, TEXT("structural: an atom that matches anything")] = ""
    select: Annotated[Words, _NAMES("summary: the kinds of node to list")] = ()
    key: Annotated[str, _FIELD("summary: the field that names each of them")] = ""
    value: Annotated[Words, _NAMES("summary: their fields to compare")] = ()
    count: Annotated[Words, _NAMES("summary: the kinds to count inside each of them")] = ()
    tolerance: Annotated[float, number()("summary: how far two numbers may differ")] = 0
    tolerance_percent: Annotated[float, number(most=99)("summary: the same, as a percentage")] = 0
    validator: Annotated[Words, _VALIDATOR("validator: the command that judges each {dump}")] = ()
    suffix: Annotated[str, TEXT("validator: the end of the dump's file name, such as .wat")] = ""
    sides: Annotated[Words, _SIDES("round-trip: the sides to try; the candidate by default")] = ()
    options: Annotated[Mapping[str, Any], _OPTIONS] = field(default_factory=dict, hash=False)

    def describe(self) -> str:
        """The mode and its options, as reports state them."""
        settings = [f"{key} {self._shown(key)}" for key in MODES.get(self.mode, ()) if getattr(self, key)]
        settings += [f"{key} {value}" for key, value in self.options.items()]
        return f"{self.mode} ({'; '.join(settings)})" if settings else self.mode

    def _shown(self, key: str) -> str:
        value = getattr(self, key)
        if key == "validator":
            return " ".join(word if PLACEHOLDER.fullmatch(word) else shlex.quote(word) for word in value)
        return ", ".join(value) if isinstance(value, tuple) else str(value)


COMPARISON_KEYS = keys_of(Comparison)


def read_comparison(phase: Table, default: Comparison) -> Comparison:
    """Read `compare` and the keys that go with it from a phase's table."""
    mode = phase.text("compare", default.mode)
    _refuse_other_modes_keys(phase, mode)
    base = default if mode == default.mode else Comparison()
    comparison = replace(base, **phase.read(COMPARISON_KEYS, finish=False))
    _check_values(phase, comparison)
    return comparison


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
    if not re.fullmatch(r"(\.[\w+-]+)*", comparison.suffix):
        raise phase.error("suffix", "must be the end of a file's name, such as .wat")
