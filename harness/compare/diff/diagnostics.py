"""Compares diagnostics as records of severity, code, position and message."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

from phasediff.compare.diff.align import Gap, Likeness, Moved, Paired, align
from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.marks import UNTITLED, line_places, mark, numbered, without_digits
from phasediff.compare.diff.raw import shown_values
from phasediff.compare.diff.text import split_lines
from phasediff.compare.diff.titles import generalise
from phasediff.config.language import Language
from phasediff.model import Difference, DifferenceKind

_LONGEST_RECORD = 10_000
_GUTTER = re.compile(rb"^ *\d+ ?\|", re.MULTILINE)
_BARE = "bare message"


class Diagnostic(NamedTuple):
    """A line that the language's pattern does not match is a bare message."""

    text: str
    severity: str = ""
    code: str = ""
    path: str = ""
    line: str = ""
    column: str = ""
    message: str = ""

    @property
    def label(self) -> str:
        return f"{self.severity}[{self.code}]" if self.code else self.severity or _BARE

    @property
    def general(self) -> str:
        return f"{self.label}: {generalise(self.message)}"


_FIELDS = Diagnostic._fields[1:]


def read_diagnostics(output: bytes, pattern: re.Pattern[str]) -> list[Diagnostic]:
    records = []
    for line in split_lines(output):
        text = line.decode(errors="surrogateescape")
        if len(text) <= _LONGEST_RECORD and (found := pattern.match(text)):
            groups = found.groupdict()
            records.append(Diagnostic(text, *(groups.get(name) or "" for name in _FIELDS)))
        elif text.strip():
            records.append(Diagnostic(text, message=text))
    return records


def diff_diagnostics(reference: bytes, candidate: bytes, collector: Collector, language: Language) -> None:
    left, right = (read_diagnostics(output, language.diagnostic_pattern) for output in (reference, candidate))
    left, right = _essentials(left, right, language.dialect().all_is_well)
    likeness: Likeness[Diagnostic] = Likeness(
        same=lambda ours, theirs: ours == theirs,
        exact=lambda record: record,
        blurred=lambda record: (record.label, record.message),
        weaker=(
            lambda record: record.message,
            lambda record: (record.label, record.path, record.line) if record.line else None,
            lambda record: record.general,
        ),
    )
    report = _Report(collector, left)
    for step in align(left, right, likeness):
        if isinstance(step, Paired):
            report.changed(step.left, right[step.right])
        elif isinstance(step, Moved):
            title = "diagnostics are in another order"
            report.add("moved", left[step.left], right[step.right], title, mark(*step))
        elif isinstance(step, Gap):
            for index in step.left:
                report.add(
                    "missing", left[index], None, f"missing {left[index].general}", report.place(index)
                )
            for index in step.right:
                report.add(
                    "extra", None, right[index], f"extra {right[index].general}", report.extra(right[index])
                )
    _hold_the_rest(reference, candidate, {record.text for record in (*left, *right)}, collector)


def _hold_the_rest(reference: bytes, candidate: bytes, compared: set[str], collector: Collector) -> None:
    """Marks the lines that were left out, such as quoted source, by the record that they follow."""
    ours, theirs = (_followers(output, compared, collector) for output in (reference, candidate))
    has_followers = any(ours.values())
    for place, text in theirs.items():
        if place in ours and ours[place] != text:
            collector.hold(UNTITLED, [collector.mark(place, ours[place], text)])
        elif place not in ours and (text or has_followers):
            collector.hold(UNTITLED, [mark(collector.anonymous(_GUTTER.sub(b"", text)))])


def _followers(output: bytes, compared: set[str], collector: Collector) -> dict[object, bytes]:
    records: list[bytes] = [b""]
    followers: list[list[bytes]] = [[]]
    for line in split_lines(output):
        if line.decode(errors="surrogateescape") in compared:
            records.append(without_digits(collector.anonymous(line)))
            followers.append([])
        else:
            followers[-1].append(line + b"\n")
    return dict(zip(numbered(records), map(b"".join, followers), strict=True))


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _essentials(
    left: list[Diagnostic], right: list[Diagnostic], all_is_well: re.Pattern[str]
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """Quoted source and "all is well" follow from the records, so they count only if those agree."""
    ours, theirs = (
        [record for record in side if not record.text[0].isspace() and not all_is_well.match(record.text)]
        for side in (left, right)
    )
    return (left, right) if ours == theirs else (ours, theirs)


class _Report:
    def __init__(self, collector: Collector, reference: list[Diagnostic]) -> None:
        self._collector = collector
        self._reference = reference
        self._places = numbered(without_digits(collector.anonymous(_bytes(each.text))) for each in reference)

    def place(self, index: int) -> int:
        return mark(self._places[index])

    def extra(self, record: Diagnostic) -> int:
        text, line = record.text, self._line(record)
        if line:
            text = re.sub(rf"(?<=[:( ]){line}\b|^{line}\b", "", text, count=1)
        return self._collector.mark(line and self._source_line(line), b"", _bytes(text))

    @cached_property
    def _source_line(self) -> Callable[[int], object]:
        return line_places(self._collector.source)

    def _line(self, record: Diagnostic) -> int | None:
        number = int(record.line) if record.line.isdecimal() and len(record.line) < 10 else None
        return self._collector.line_in_program(number or None, record.path)[0]

    def changed(self, index: int, theirs: Diagnostic) -> None:
        ours = self._reference[index]
        held = self._collector.mark(self._places[index], _bytes(ours.text), _bytes(theirs.text))
        fields = [name for name in _FIELDS if getattr(ours, name) != getattr(theirs, name)]
        if ours.label != theirs.label and not (ours.severity and theirs.severity):
            self.add("changed", ours, theirs, f"{ours.label} became {theirs.label}", held)
            return
        # A diagnostic in another file is on another line too, and so on.
        for cause, effect in (("path", "line"), ("path", "column"), ("line", "column"), ("severity", "code")):
            if cause in fields and effect in fields:
                fields.remove(effect)
        for name in fields:
            if name == "message":
                title = (
                    f"message differs in {ours.general}"
                    if ours.label != _BARE
                    else f"differing {ours.general}"
                )
            elif name in ("severity", "code"):
                title = f"{ours.label} became {theirs.label}"
            else:
                title = f"diagnostic {name} differs"
            self.add("changed", ours, theirs, title, held, name)
        if not fields:
            self.add("changed", ours, theirs, "diagnostics are laid out differently", held)

    def add(
        self,
        kind: DifferenceKind,
        ours: Diagnostic | None,
        theirs: Diagnostic | None,
        title: str,
        held: int,
        field: str = "",
    ) -> None:
        self._collector.add(title, partial(self._describe, kind, ours, theirs, field), [held])

    def _describe(
        self, kind: DifferenceKind, ours: Diagnostic | None, theirs: Diagnostic | None, field: str
    ) -> Difference:
        record = ours or theirs
        assert record
        texts = (_bytes(side.text) if side else None for side in (ours, theirs))
        path = f"{record.label}.{field}" if field else record.label
        return Difference(kind, path, *shown_values(*texts), "", self._line(record))
