"""What one program's result says of one cause: where it lies, and what else it could explain."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from phasediff.compare.diff.titles import generalise
from phasediff.model import Cause, Difference, Result, Status, Verdict

_POSITIONS = re.compile(r"(column|line|offset)(?: number)?s differ|diagnostic (line|column) differs")
_ADVICE = re.compile(r"(?:warning|hint|note|info|help|remark|bare message)\b")
_MESSAGE = re.compile(
    r"(?:rejects it:|crashes: …|\berror(?:\[\S+\])?:) (.+)|crashes: \w+ in (?:block .*?in )?(.+)"
)
_KEPT_NAME = re.compile(r"\b(identifier|local|variable|parameter|method) \w+")  # one that a title let through
_IN_MODULE = re.compile(r"\bat (?:<project>/)?(.+?):\d+")
_PLACE = re.compile(r"\w\.\w+:\d+")
# Without these, a path names the construct: a struct and its typedef are one, and so are a node's fields.
_KIND_AND_LAST_STEP = re.compile(r"^\w+(?=\[\D)|\.[^.\]]*(?:\[[^]]*\])?$")


def causes_of(result: Result) -> tuple[Cause, ...]:
    """A failure that names no cause is given one, so that no report can leave it out."""
    if result.causes or result.verdict.passes or result.verdict is Verdict.FIXED:
        return result.causes
    return (Cause(result.phase, result.summary or result.verdict),)


def differences_of(result: Result, cause: Cause) -> list[Difference]:
    """The differences behind one cause. A crash or a rejection is the cause of all that it lists."""
    own = [difference for difference in result.differences if difference.title == cause.title]
    return own if own or len(result.causes) > 1 else list(result.differences)


def is_position(cause: Cause) -> bool:
    return bool(_POSITIONS.fullmatch(cause.title))


def subject(title: str) -> str:
    """What names the code behind it: an error's message, the function that crashed, or a kind of position."""
    found = _POSITIONS.fullmatch(title) or _MESSAGE.search(title)
    return _KEPT_NAME.sub(r"\1 _", found[1] or found[2]) if found else ""


@dataclass(eq=False)
class Sighting:
    """One cause in one program."""

    cause: Cause
    result: Result
    behind: Cause | None = None  # the cause that explains it here, of this phase or an earlier one

    @property
    def after(self) -> str | None:
        return self.behind.phase if self.behind else None

    @cached_property
    def is_new(self) -> bool:
        return not any(gap.id == self.cause.id and not gap.exceeded for gap in self.result.gaps)

    @cached_property
    def differences(self) -> list[Difference]:
        return differences_of(self.result, self.cause)

    @cached_property
    def lines(self) -> set[int]:
        return {difference.line for difference in self.differences if difference.line}

    @cached_property
    def module(self) -> str | None:
        """The imported module in which it lies ("" if it has no name here), or None for the program."""
        result = self.result
        if (complaint := self._complaint) and not self.differences:
            return "" if _PLACE.search(complaint) and PurePath(result.file).name not in complaint else None
        notes = (_IN_MODULE.search(difference.note) for difference in self.differences)
        modules = {found[1] if found else result.file for found in notes}
        return None if not modules or result.file in modules else modules.pop() if len(modules) == 1 else ""

    @property
    def both_refuse(self) -> bool:
        return self.result.reference_status is self.result.candidate_status is Status.REJECTED

    @cached_property
    def error_instead(self) -> str:
        """Where both refuse the program: the candidate's first error, which may keep it from the true one."""
        if not self.both_refuse or is_position(self.cause):
            return ""
        return subject(general := generalise(self._complaint)) or general

    @cached_property
    def _complaint(self) -> str:
        said = (text for heading, text in self.result.evidence if heading.startswith("candidate, "))
        return next(said, "").partition("\n")[0] if self.result.candidate_status is Status.REJECTED else ""

    @cached_property
    def _is_advice(self) -> bool:
        """Both compilers accept the program, and say different things about it."""
        is_accepted = self.result.reference_status is self.result.candidate_status is Status.OK
        return is_accepted and bool(self.differences) and all(_ADVICE.match(d.path) for d in self.differences)

    def could_cause(self, other: Sighting) -> bool:
        """A known gap explains no new failure, a position only positions, and a warning only itself."""
        if other.is_new and not self.is_new:
            return False
        if self._is_advice:
            return self.cause.title == other.cause.title
        return is_position(other.cause) or not is_position(self.cause)

    def touches(self, other: Sighting) -> bool:
        """Of two in one result: whether they lie in one construct."""
        places = [
            {(d.line, _KIND_AND_LAST_STEP.sub("", d.path)) for d in each.differences}
            for each in (self, other)
        ]
        return any(
            line and line == its_line and (node.startswith(its_node) or its_node.startswith(node))
            for line, node in places[0]
            for its_line, its_node in places[1]
        )
