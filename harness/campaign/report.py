"""A store's findings as text, as JSON, as a page and as a bug report."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

from phasediff.campaign.finding import SUSPECTED, Evidence, Finding
from phasediff.campaign.progress import show_duration
from phasediff.campaign.store import Branches, CampaignStore
from phasediff.reports.detail import difference_lines, evidence_lines, runnable, source_lines
from phasediff.reports.markdown import fenced, inline_text
from phasediff.text import counted, inert, one_line, printable

_ORDER = ("open", "known", "fixed")


class ProgramFile(NamedTuple):
    name: str
    content: bytes
    lines: list[tuple[int, str, bool]]  # printable; those of the differences are marked
    caveat: str  # how the lines depart from the bytes


def ranked(store: CampaignStore) -> list[Finding]:
    """What to look at first comes first."""
    return sorted(
        store.findings.values(),
        key=lambda finding: (_ORDER.index(finding.status), finding.wrong == "both", -finding.hits),
    )


def exit_status(store: CampaignStore) -> int:
    return 1 if store.with_status("open") else 0


def headline(store: CampaignStore) -> str:
    counts = [counted(len(store.with_status("open")), "open finding")]
    counts += [f"{len(found)} {status}" for status in _ORDER[1:] if (found := store.with_status(status))]
    programs = counted(store.totals.programs, "program")
    return f"{', '.join(counts)} from {programs} in {show_duration(store.totals.seconds)}"


def branch_figures(branches: Branches) -> str:
    """Empty if they were never measured."""
    if branches.taken is None:
        return ""
    changed = f", {branches.changed_taken:,} of the {branches.changed:,} changed since {branches.since}"
    return f"{branches.taken:,} {'branch' if branches.taken == 1 else 'branches'} taken" + (
        changed if branches.since else ""
    )


def caveats(store: CampaignStore) -> list[str]:
    """Reasons for which the list may be incomplete."""
    suspects = sum(urgency in SUSPECTED for urgency, _ in store.queue())
    reasons = {
        "that may hold a new cause: not reduced yet, so resume the campaign": suspects,
        "that failed once, and then not in a cold process": store.totals.unconfirmed,
        "that could not be made, or not judged in every phase": store.totals.errors,
    }
    return [f"{counted(count, 'program')} {reason}" for reason, count in reasons.items() if count]


def listing(store: CampaignStore) -> str:
    rows = [("id", "status", "phase", "wrong", "hits", "lines", "cause")] if store.findings else []
    for finding in ranked(store):
        best = store.examples(finding)[0]
        lines = f"{len(best.evidence.sample.source.splitlines())}{'' if best.reduced else '*'}"
        cells = (finding.status, finding.phase, finding.wrong or "?", f"{finding.hits:,}", lines)
        rows.append((finding.cause, *cells, one_line(finding.title, 200)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if any(row[5].endswith("*") for row in rows):
        table.append("* not reduced")
    aim = [branch_figures(store.branches)] if store.branches.since else []
    return inert("\n".join([*table, *([""] if table else []), *caveats(store), *aim, headline(store)]))


def observed(evidence: Evidence) -> str:
    """What was expected of a program, and what happened."""
    result = evidence.failure.result
    lines = [f"{result.phase}: {result.verdict}: {one_line(result.summary, 400)}"]
    for difference in result.differences[:5]:
        lines += difference_lines(result, difference)
    return "\n".join(lines + evidence_lines(result, 12))


def facts(store: CampaignStore, finding: Finding, evidence: Evidence) -> dict[str, str]:
    compilers = {
        side: f"{runnable(store.totals.compilers.get(side, ''))} (fingerprint {fingerprint[:12]})".strip()
        for side, fingerprint in evidence.fingerprints.items()
    }
    wrong = {None: "nothing says which side", "both": "both compilers"}
    every = {
        "status": finding.status,
        "wrong": wrong.get(finding.wrong, f"the {finding.wrong}"),
        "seen in": counted(finding.hits, "program"),
        "source": evidence.sample.origin,
        "build": evidence.failure.variant,
        "comes with": "; ".join(finding.companions.values()),
        "promoted to": finding.promoted,
        **compilers,
    }
    return {name: one_line(value, 600) for name, value in every.items() if value}


def program_files(evidence: Evidence) -> list[ProgramFile]:
    """Each file whole, the entry first."""
    sample, files = evidence.sample, []
    differing = {difference.line for difference in evidence.failure.result.differences}
    for name in sorted(sample.files, key=lambda name: name != sample.entry):
        content = sample.files[name]
        lines = source_lines(printable(content), differing if name == sample.entry else ())
        caveats = {
            "some bytes are shown as escapes": printable(content).encode() != content,
            "no newline at the end": not content.endswith(b"\n"),
        }
        files.append(ProgramFile(name, content, lines, "; ".join(filter(caveats.get, caveats))))
    return files


def replay_command(store: CampaignStore, finding: Finding) -> str:
    """With the flags that the campaign last ran with, since it may have no configuration file."""
    return runnable(_command(store, "replay", finding, *store.recall("flags", shlex.split) or ()))


def _command(store: CampaignStore, action: str, finding: Finding, *options: str) -> str:
    folder = store.file.parent.absolute()
    folder = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
    return shlex.join(["phasediff", "findings", action, finding.cause, "--store", str(folder), *options])


def _numbered(file: ProgramFile) -> list[str]:
    width = len(str(len(file.lines)))
    heading = f"  {one_line(file.name)}" + (f" ({file.caveat})" if file.caveat else "")
    return [heading, *(f"  {number:>{width}} | {text}" for number, text, _ in file.lines)]


def in_full(store: CampaignStore, finding: Finding) -> str:
    examples = store.examples(finding)
    blocks = [
        f"{finding.cause} {finding.phase}: {one_line(finding.title, 400)}",
        *(f"  {name}: {value}" for name, value in facts(store, finding, examples[0].evidence).items()),
    ]
    for number, example in enumerate(examples, 1):
        blocks.append(f"\nexample {number}{'' if example.reduced else ' (not reduced)'}:")
        blocks += [line for file in program_files(example.evidence) for line in _numbered(file)]
        blocks.append(indent(observed(example.evidence), "  "))
    blocks.append(f"\nreplay: {one_line(replay_command(store, finding), 4000)}")
    blocks.append(f"save:   {one_line(_command(store, 'show', finding, '--to', 'programs'), 4000)}")
    return inert("\n".join(blocks))


def bug_report(store: CampaignStore, finding: Finding) -> str:
    """Markdown that makes sense to somebody who has the compiler and nothing else."""
    evidence = store.examples(finding)[0].evidence
    blocks = [f"# {inline_text(f'{finding.phase}: {finding.title}')}", "## Program"]
    for name, text in evidence.sample.files.items():
        blocks += [inline_text(name), fenced(text.decode(errors="backslashreplace").rstrip("\n"))]
    blocks += ["## To reproduce", "In the directory that holds the program:"]
    blocks.append(fenced("\n".join(_commands(evidence))))
    blocks += ["## Expected and actual", fenced(observed(evidence)), "## Details"]
    details = facts(store, finding, evidence)
    blocks.append("\n".join(f"- {name}: {inline_text(value)}" for name, value in details.items()))
    return "\n\n".join(blocks) + "\n"


def _commands(evidence: Evidence) -> list[str]:
    """The calls as they were made, with the scratch directories taken out."""
    lines = []
    for side, outcome in evidence.failure.outcomes.items():
        words: Sequence[str] = outcome.command
        for label, place in outcome.places:
            if label in ("<program>", "<scratch>"):
                words = [word.replace(place, ".") for word in words]
        then_run = " && ./out" if outcome.executed and "./out" in words else ""
        lines.append(f"{shlex.join(words)}{then_run}  # {side}")
    return lines


def to_data(store: CampaignStore) -> dict[str, Any]:
    """Causes that the ledger knows are not news, so they stand apart from `findings`."""

    def entry(finding: Finding) -> dict[str, Any]:
        best, *others = store.examples(finding)
        return {
            "cause": finding.cause,
            "phase": finding.phase,
            "title": finding.title,
            "hits": finding.hits,
            "program": best.evidence.sample.source,
            "status": finding.status,
            "wrong": finding.wrong,
            "reduced": best.reduced,
            "source": best.evidence.sample.origin,
            "result": best.evidence.failure.result.to_data(),
            "fingerprints": best.evidence.fingerprints,
            "other_programs": [example.evidence.sample.source for example in others],
        }

    now, branches = store.now(), store.branches
    return {
        "version": 1,
        "programs": now.programs,
        "findings": [entry(finding) for finding in ranked(store) if not finding.known],
        "known": [entry(finding) for finding in ranked(store) if finding.known],
        "seconds": round(now.seconds, 1),
        "sources": store.totals.by_source,
        "node_kinds": now.kinds,
        "node_pairs": now.pairs,
        "branches": branches.taken,
        "changed": {"since": branches.since, "branches": branches.changed, "taken": branches.changed_taken}
        if branches.since
        else None,
        "caveats": caveats(store),
    }
