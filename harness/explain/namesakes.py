"""Finds the candidate's functions that are called what the reference's suspects are. Only names are read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq
from pathlib import Path

from phasediff.explain.clues import folded, source_lines
from phasediff.explain.suspects import suspect
from phasediff.probe.model import Place
from phasediff.probe.source import source_setting
from phasediff.running.compiler import Compiler
from phasediff.suite.run import Suspect
from phasediff.system.digests import expand, walk

_LARGEST_FILE = 2**21
_NAME = r"([A-Za-z_]\w*[?!]?)"
_DEFINITION = re.compile(
    # After a keyword, and perhaps a receiver; or as in C, after a type at the margin.
    rf"\s*(?:[\w()]+ +)*(?:def|function|fn|func|fun|proc|sub) +(?:\([^)]*\) *|\w+\.)?{_NAME}"
    rf"|(?:[A-Za-z_][\w:<>,]*[ *&]+)+(?:\w+::)*{_NAME}\([^;]*$"
)


def namesakes(candidate: Compiler, suspects: Sequence[Suspect]) -> Iterator[Suspect]:
    """One for each that has any: that whose path ends most like the suspect's."""
    wanted = {folded(each.function) for each in suspects if each.function}
    defined: dict[str, list[tuple[Path, int, str]]] = {}
    for path in _source_files(candidate, {each.path for each in suspects}):
        for number, line in enumerate(source_lines(path), 1):
            name = (found := _DEFINITION.match(line[:300])) and (found[1] or found[2])
            if name and folded(name) in wanted:
                defined.setdefault(folded(name), []).append((path, number, name))
    home = candidate.side.home or candidate.config.language.compiler_home(candidate.command)
    bases = [base.resolve() for base in (home, candidate.config.project) if base]
    for each in suspects:
        if places := defined.get(folded(each.function)):
            path, number, name = max(places, key=lambda place: _shared_ending(place[0], Path(each.path)))
            file = next((path.relative_to(base) for base in bases if path.is_relative_to(base)), path)
            why = f"named as the reference's {each.function}"
            yield suspect("candidate", Place(str(file), number, name), path, why)


def _source_files(candidate: Compiler, others: set[str]) -> list[Path]:
    patterns = source_setting(candidate).include or candidate.side.sources or ()
    named = expand(patterns, candidate.config.project) or list(map(Path, candidate.command[1:]))
    files = {Path(name).resolve() for name, _ in walk(path for path in named if path.is_absolute())}
    return sorted(
        file
        for file in files
        if file.is_file() and file.stat().st_size <= _LARGEST_FILE and str(file) not in others
    )


def _shared_ending(one: Path, other: Path) -> int:
    backwards = [[folded(part) for part in path.with_suffix("").parts[::-1]] for path in (one, other)]
    return len(list(takewhile(bool, map(eq, *backwards))))
