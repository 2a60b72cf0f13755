"""Reads the programs in mtc_bugs. Each opens with a comment that says what it shows, and on which mtc."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from phasediff.config.sample import Runs, Sample

MTC_BUGS = Path(__file__).parent / "mtc_bugs"
_ENTRY = "main.mt"
_FIELD = re.compile(r"^# ([A-Z][a-z ]+): (.+)$", re.MULTILINE)


class Witness(NamedTuple):
    path: Path  # one file, or a directory that holds main.mt and its imports
    sample: Sample
    subject: str  # the hazard or the feature that it stands for, if any
    fails_on: tuple[str, ...]  # versions of mtc


@cache
def witnesses() -> tuple[Witness, ...]:
    return tuple(map(_read, sorted(MTC_BUGS.glob("*/[!.]*"))))


def _read(path: Path) -> Witness:
    files = {each.name: each for each in sorted(path.glob("*.mt"))} if path.is_dir() else {_ENTRY: path}
    fields = dict(_FIELD.findall(files[_ENTRY].read_text(encoding="utf-8")))
    printed = re.match(r"it prints `(.+?)`", fields["Expected"])
    output = printed[1].replace("\\n", "\n").encode() if printed else b""
    expected = None if fields["Expected"] == "a diagnostic." else Runs(output)
    sample = Sample({name: file.read_bytes() for name, file in files.items()}, _ENTRY, "witness", expected)
    versions = tuple(re.findall(r"[\d.]+", fields["Fails on"]))
    return Witness(path, sample, fields.get("Witness of", ""), versions)
