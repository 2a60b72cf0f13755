"""Says why a build failed, and how two outputs that should be the same differ."""

from __future__ import annotations

import re
import shlex
from contextlib import suppress

from phasediff.bootstrap.failure import BootstrapFailure, Section
from phasediff.bootstrap.listings import (
    both_versions,
    declarations_of_both,
    differing,
    is_function,
    label,
    labels,
)
from phasediff.bootstrap.workshop import Build
from phasediff.compare.dumps.c import split_declarations
from phasediff.compare.dumps.index import UnreadableError
from phasediff.compare.dumps.listing import notation_of, split_listing
from phasediff.compare.symptoms import said
from phasediff.model import Outcome, Status, Verdict
from phasediff.text import counted, excerpt, first_mismatch, one_line

_FAULTS = {
    Status.REJECTED: "rejects the compiler's source",
    Status.INVALID_C: "emits {language} that does not compile",
    Status.CRASHED: "crashes on the compiler's source",
    Status.USAGE: "answers the build command with a usage error",
    Status.TIMEOUT: "hangs on the compiler's source",
}
_VERDICTS = {Status.CRASHED: Verdict.CRASH, Status.TIMEOUT: Verdict.TIMEOUT}
_ENDS_EARLY = re.compile(rb"error: .*(at end of input|end of file)")
_C_ERROR_LINE = re.compile(rb"\.(?:c|s|ll):(\d+):(?:\d+:)? [Ee]rror")


def failed_build(builder: int, build: Build, previous: Build | None) -> BootstrapFailure:
    """`previous` is the build that made the builder."""
    outcome = build.outcome
    fault = _FAULTS[outcome.status].format(language=build.language)
    if outcome.status is Status.CRASHED:
        fault += f" ({outcome.detail})"
    elif outcome.status is Status.INVALID_C:
        cut = truncation(build, previous)
        if not cut and _ENDS_EARLY.search(said(outcome)):
            # The C that it kept is whole, and the copy that it compiled was not.
            cut = "the file that it gave the C compiler ends early"
        fault = f"emits truncated {build.language}: {cut}" if cut else fault + _where_invalid(build)
    verdict = _VERDICTS.get(outcome.status, Verdict.DIVERGE)
    return BootstrapFailure(f"stage {builder} {fault}", (transcript(outcome),), verdict)


def transcript(outcome: Outcome, text: bytes | None = None) -> Section:
    if outcome.status is Status.TIMEOUT:
        ending = f"stopped after {outcome.seconds:.0f} s"
    else:
        ending = f"exit status {outcome.exit_code}" if outcome.exit_code >= 0 else "ended by a signal"
    lines = [one_line(shlex.join(outcome.command), 1000), excerpt(text or said(outcome), lines=20)]
    return f"The command ({ending})", "\n".join(filter(None, lines))


def truncation(build: Build, other: Build | None) -> str | None:
    """Where an output was cut off, if it was."""
    size = counted(len(build.output), "byte")
    if other and len(other.output) > len(build.output) > 0 and other.output.startswith(build.output):
        if other.output[len(build.output) :].strip():
            return f"it stops after {size} of {len(other.output):,}"
        return None
    try:
        if build.is_c and build.language == "C":
            split_declarations(build.output)
    except UnreadableError as error:
        return f"it stops inside a declaration, after {size}" if error.truncated else None
    return None


def _where_invalid(build: Build) -> str:
    found = _C_ERROR_LINE.search(said(build.outcome))
    if not found:
        return ""
    with suppress(UnreadableError):
        notation = notation_of(build.output)
        parts = split_listing(build.output, notation) if notation else split_declarations(build.output)
        for kind, name, _, line in reversed(parts):
            if line <= int(found[1]):
                return f", in {label((kind, name, 0))}"
    return ""


def broken_fixed_point(second: Build, third: Build) -> BootstrapFailure:
    for stage, build, other in ((2, second, third), (3, third, second)):
        if cut := truncation(build, other):
            return BootstrapFailure(f"no fixed point: the output for stage {stage} is truncated: {cut}")
    what = second.language if second.is_c else "executables"
    return BootstrapFailure(
        f"no fixed point: stages 2 and 3 have different {what}",
        tuple(differences(("stage 2", "stage 3"), second, third)),
    )


def not_deterministic(builder: int, first: Build, again: Build) -> BootstrapFailure:
    title = f"stage {builder} is not deterministic: two builds of the same source differ"
    if not again.succeeded:
        return BootstrapFailure(title, (transcript(again.outcome),), Verdict.FLAKY)
    return BootstrapFailure(title, tuple(differences(("one build", "another"), first, again)), Verdict.FLAKY)


def differences(names: tuple[str, str], first: Build, second: Build) -> list[Section]:
    if first.is_c:
        with suppress(UnreadableError):
            return _in_declarations(names, first, second)
    if b"\0" not in first.output + second.output:
        return both_versions((f"In {names[0]}", f"In {names[1]}"), first.output, second.output)
    sizes = len(first.output), len(second.output)
    offset = first_mismatch(first.output, second.output)
    return [(f"They differ from byte {offset:,}, and have {sizes[0]:,} and {sizes[1]:,} bytes.", "")]


def _in_declarations(names: tuple[str, str], first: Build, second: Build) -> list[Section]:
    left, right = declarations_of_both(first.output, second.output)
    keys = sorted(differing(left, right), key=lambda key: not is_function(key))
    if not keys:
        moved = [one for one, other in zip(left, right, strict=True) if one != other]
        if moved:
            return [("The declarations are the same, but these are in another order", labels(moved))]
        if first.language != "C":
            return both_versions((f"In {names[0]}", f"In {names[1]}"), first.output, second.output)
        return [("The declarations are the same; only the space between them differs.", "")]
    sections = []
    functions = [key for key in keys if is_function(key)]
    for noun, group in (
        (f"{first.language} function", functions),
        ("other declaration", keys[len(functions) :]),
    ):
        if group:
            verb = "differs" if len(group) == 1 else "differ"
            sections.append((f"{counted(len(group), noun)} {verb}", labels(group)))
    example = min(functions or keys, key=lambda key: len(left.get(key) or right[key]))
    headings = (f"{label(example)} in {names[0]}", f"{label(example)} in {names[1]}")
    return [*sections, *both_versions(headings, left.get(example), right.get(example))]
