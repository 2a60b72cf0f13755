"""Compares diagnostics as records of severity, code, position and message."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator
from functools import partial

from phasediff.compare.diff.align import Likeness, Moved, Paired, align
from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.lines import split_lines
from phasediff.compare.diff.marks import UNTITLED, line_places, mark, numbered
from phasediff.compare.diff.messages import BARE, Diagnostic, read_diagnostics, with_details
from phasediff.config.language import Language
from phasediff.config.runtimes import EXCERPT, TOTALS
from phasediff.model import DifferenceKind

_GUTTER = re.compile(rb"^ *\d+ ?\|", re.MULTILINE)
_FIELDS = Diagnostic._fields[1:]
# A diagnostic in another file is on another line too, and so on.
_FOLLOWS_FROM = {"line": ("path",), "column": ("path", "line"), "code": ("severity",)}
# An error under another code, at the same column or failing that on the same line, took its place.
_SAME_PLACE: tuple[Callable[[Diagnostic], Hashable], ...] = (
    lambda record: (record.path, record.line, record.column) if record.is_coded_error else None,
    lambda record: (record.path, record.line) if record.is_coded_error else None,
)


def diff_diagnostics(reference: bytes, candidate: bytes, collector: Collector, language: Language) -> None:
    left, right = (read_diagnostics(output, language) for output in (reference, candidate))
    left, right = _essentials(left, right, language.dialect().all_is_well)
    likeness: Likeness[Diagnostic] = Likeness(
        exact=lambda record: record,
        blurred=lambda record: (record.label, record.message),
        weaker=(
            lambda record: record.message,
            lambda record: (record.label, record.path, record.line) if record.line else None,
            lambda record: record.general,
            *(() if language.has_own_diagnostics else _SAME_PLACE),
        ),
    )
    places = numbered(collector.plain(record.text) for record in left)
    source_line = line_places(collector.source)

    # By identity, since one line of detail may stand under several diagnostics.
    owners = {
        id(detail): owner
        for records in (left, right)
        for owner, *details in with_details(records)
        for detail in details
        if owner.line and not detail.line
    }

    def add(title: str, held: int, kind: DifferenceKind, *pair: Diagnostic | None, field: str = "") -> None:
        record = next(filter(None, pair))
        owner = owners.get(id(record))
        if owner and not language.has_own_diagnostics:
            title, record, field = f"details differ under {owner.general}", owner, "details"
        ours, theirs = (side.text if side else None for side in pair)
        path = f"{record.label}.{field}" if field else record.label
        line = _line(owner or record, collector)
        collector.add(title, partial(collector.describe, kind, path, (ours, theirs), line), [held])

    for step in align(left, right, likeness):
        if isinstance(step, Paired):
            ours, theirs = left[step.left], right[step.right]
            held = collector.mark(places[step.left], ours.text, theirs.text)
            for field, title in _changes(ours, theirs):
                add(title, held, "changed", ours, theirs, field=field)
        elif isinstance(step, Moved):
            add("diagnostics are in another order", mark(*step), "moved", left[step.left], right[step.right])
        else:
            for index in step.left:
                add(f"missing {left[index].general}", mark(places[index]), "missing", left[index], None)
            for theirs in map(right.__getitem__, step.right):
                text, line = theirs.text, _line(theirs, collector)
                if line:
                    text = re.sub(rb"(?<=[:( ])%d\b|^%d\b" % (line, line), b"", text, count=1)
                held = collector.mark(line and source_line(line), b"", text)
                add(f"extra {theirs.general}", held, "extra", None, theirs)
    compared = {record.text.partition(b"\n")[0] for record in (*left, *right)}
    _hold_the_rest(reference, candidate, compared, collector)


def _line(record: Diagnostic, collector: Collector) -> int | None:
    return record.number if not collector.file or record.is_in(collector.file) else None


def _changes(ours: Diagnostic, theirs: Diagnostic) -> Iterator[tuple[str, str]]:
    """Each field that differs, with its title."""
    relabelled = f"{ours.label} became {theirs.label}"
    fields = [name for name in _FIELDS if getattr(ours, name) != getattr(theirs, name)]
    if ours.label != theirs.label and not (ours.severity and theirs.severity):
        yield "", relabelled
    elif "code" in fields and "message" in fields:
        yield "code", relabelled
    elif not fields:
        yield "", "diagnostics are laid out differently"
    else:
        message = f"{'differing' if ours.label == BARE else 'message differs in'} {ours.general}"
        titles = {"message": message, "severity": relabelled, "code": relabelled}
        for name in fields:
            if not any(cause in fields for cause in _FOLLOWS_FROM.get(name, ())):
                yield name, titles.get(name, f"diagnostic {name} differs")


def _hold_the_rest(reference: bytes, candidate: bytes, compared: set[bytes], collector: Collector) -> None:
    """Marks the lines that were left out, such as quoted source, by the record that they follow."""
    ours, theirs = (_followers(output, compared, collector) for output in (reference, candidate))
    has_followers = any(ours.values())
    for place, text in theirs.items():
        if place in ours and ours[place] != text:
            collector.hold(UNTITLED, [collector.mark(place, ours[place], text)])
        elif place not in ours and (text or has_followers):
            collector.hold(UNTITLED, [mark(collector.anonymous(_GUTTER.sub(b"", text)))])


def _followers(output: bytes, compared: set[bytes], collector: Collector) -> dict[object, bytes]:
    records: list[bytes] = [b""]
    followers: list[list[bytes]] = [[]]
    for line in split_lines(output):
        if line in compared:
            records.append(collector.plain(line))
            followers.append([])
        else:
            followers[-1].append(line + b"\n")
    return dict(zip(numbered(records), map(b"".join, followers), strict=True))


def _essentials(
    left: list[Diagnostic], right: list[Diagnostic], all_is_well: re.Pattern[str]
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """Quoted source, totals and "all is well" follow from the records, so they count only if those agree."""

    def essentials(records: list[Diagnostic]) -> Iterator[Diagnostic]:
        for owner, *details in with_details(records):
            for record in (owner, *details):
                text = record.text.decode(errors="surrogateescape")
                is_quoted = owner.line and not record.line and not record.is_note
                if not (is_quoted or re.match(f"{EXCERPT}|{TOTALS}", text) or all_is_well.match(text)):
                    yield record

    ours, theirs = list(essentials(left)), list(essentials(right))
    return (left, right) if ours == theirs else (ours, theirs)
