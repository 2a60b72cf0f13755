"""Reads the LCOV that a configured command gives for any compiler, and writes ours."""

from __future__ import annotations

import base64
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from phasediff.errors import PhasediffError
from phasediff.probe.model import FileLayout, Layout, Reach, bits, members
from phasediff.text import excerpt, one_line


@dataclass
class Record:
    """Whether each line and each branch of one file ran."""

    lines: dict[int, bool] = field(default_factory=dict)
    branches: dict[tuple[int, str], bool] = field(default_factory=dict)
    functions: dict[int, str] = field(default_factory=dict)


def read_report(report: str, project: Path) -> dict[Path, Record]:
    text = os.fsdecode(zlib.decompress(base64.b64decode(report))).removeprefix("\ufeff")
    if text.startswith("failed:"):
        raise PhasediffError(f"the `lcov` command failed: {excerpt(text.removeprefix('failed:'))}")
    records: dict[Path, Record] = {}
    record = Record()
    for line in text.splitlines():
        key, _, value = line.partition(":")
        words = value.split(",")
        try:
            if key == "SF":
                record = records.setdefault((project / value).resolve(), Record())
            elif key == "DA":
                record.lines[int(words[0])] = record.lines.get(int(words[0])) or float(words[1]) > 0
            elif key == "BRDA":
                branch = (int(words[0]), ",".join(words[1:-1]))
                record.branches[branch] = record.branches.get(branch) or words[-1] not in ("-", "0")
            elif key == "FN":  # LCOV 2 puts the last line between the first and the name
                record.functions[int(words[0])] = ",".join(words[1 + words[1].isdecimal() :])
        except (ValueError, IndexError):
            raise PhasediffError(
                f"the `lcov` command printed a line that is not LCOV: {one_line(line)}"
            ) from None
    if not records:
        raise PhasediffError(
            "the `lcov` command printed no LCOV. Is the compiler built with coverage, and does the command"
            " read the counters in {out}?"
        )
    return records


class Lcov:
    """`records` list all that can be counted, reached or not."""

    def __init__(
        self, records: Mapping[Path, Record], files: Sequence[Path], project: Path, errors: str | None
    ) -> None:
        self._records, self._files, self._project, self._errors = records, files, project, errors

    def layouts(self) -> list[FileLayout]:
        if self._errors and not any(path.is_file() for path in self._files):
            raise PhasediffError(
                f"`errors` needs the source, and the `lcov` command names files that are not there, such as"
                f" {self._files[0]}"
            )
        layouts = []
        for path in self._files:
            record = self._records[path]
            lines, starts = sorted(record.lines), sorted(record.functions)
            ends = [*(start - 1 for start in starts[1:]), max(lines, default=0)]
            functions = [
                (record.functions[line], line, line, end) for line, end in zip(starts, ends, strict=False)
            ]
            errors: list[tuple[int, int, int | None]] = []
            if self._errors and path.is_file():
                texts = enumerate(path.read_text(errors="replace").split("\n"), start=1)
                errors = [(line, line, None) for line, text in texts if re.match(self._errors, text.strip())]
            layouts.append(
                FileLayout(lines, [line for line, _ in sorted(record.branches)], functions, errors)
            )
        return layouts

    def covered(self, report: str) -> Iterator[tuple[int, int, int]]:
        """Each file's index, lines and branches."""
        found = read_report(report, self._project)
        for index, path in enumerate(self._files):
            known, record = self._records[path], found.get(path, Record())
            if record.lines.keys() - known.lines.keys():
                raise PhasediffError(f"the `lcov` command must list every line of {path}, reached or not")
            yield (
                index,
                bits(number for number, line in enumerate(sorted(known.lines)) if record.lines.get(line)),
                bits(number for number, key in enumerate(sorted(known.branches)) if record.branches.get(key)),
            )


def write_lcov(layout: Layout, reach: Reach, paths: Mapping[str, Path]) -> str:
    """A count is 1 for whatever ran, however often."""
    rows: dict[str, dict[str, list[tuple[str, bool]]]] = defaultdict(lambda: defaultdict(list))
    lines, branches = set(members(reach.lines)), set(members(reach.branches))
    for place, body in layout.functions:
        ran, name = bool(body & reach.lines), f"{place.function}:{place.line}"  # a name may repeat in a file
        rows[place.file]["FN"].append((f"FN:{place.line},{name}\nFNDA:{ran:d},{name}", ran))
    for number, place in enumerate(layout.branches):
        rows[place.file]["BR"].append(
            (f"BRDA:{place.line},0,{number},{number in branches:d}", number in branches)
        )
    for number in members(layout.counted):
        place = layout.lines[number]
        rows[place.file]["L"].append((f"DA:{place.line},{number in lines:d}", number in lines))
    text = []
    for file, kinds in rows.items():
        text += ["TN:", f"SF:{paths[file]}"]
        for kind, found in kinds.items():
            text += [
                *(row for row, _ in found),
                f"{kind}F:{len(found)}",
                f"{kind}H:{sum(ran for _, ran in found)}",
            ]
        text.append("end_of_record")
    return "\n".join(text) + "\n"
