"""What can be done with a finding: try it on today's compilers, or keep it as a regression test."""

from __future__ import annotations

import os
import re
from itertools import takewhile
from pathlib import Path

from phasediff.campaign.finding import Finding
from phasediff.campaign.store import CampaignStore
from phasediff.config.corpus import corpus_files
from phasediff.config.sample import Runs
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.trial.bench import Bench


def replay(bench: Bench, store: CampaignStore, finding: Finding) -> str:
    """Mark it fixed or open, and say which.

    It is fixed only if each of its programs passes the phase, or fails there as another finding does.
    """
    others = {other.symptom for other in store.findings.values()} - {finding.symptom}
    differently = ""
    for example in store.examples(finding):
        sample, failure = example.evidence.sample, example.evidence.failure
        if missing := set(example.evidence.fingerprints) - set(bench.sides):
            raise PhasediffError(f"{finding.cause} cannot be replayed without the {min(missing)} compiler")
        if bench.confirm(sample, failure):
            finding.fixed = False
            return "still fails"
        phase = bench.config.phase(failure.cause.phase)
        trial = bench.attempt(sample, phases=[phase], variants=bool(failure.variant), cold=True)
        for other in trial.failures:
            if other.is_error:
                raise PhasediffError(f"{finding.cause} cannot be replayed: {other.result.summary}")
            if other.cause.id not in others:
                differently = f"now fails in another way: {other.cause.title}"
    finding.fixed = not differently
    return differently or "fixed"


def promote(config: Config, store: CampaignStore, finding: Finding, directory: Path | None) -> list[str]:
    """Copy its program into the corpus, and say what is left to do by hand. No file is overwritten."""
    sample = store.examples(finding)[0].evidence.sample
    directory = (directory or _corpus_directory(config)).absolute()
    name = f"finding_{finding.cause}"
    modules = {directory / name / file: text for file, text in sample.files.items() if file != sample.entry}
    entry = directory / (name + Path(sample.entry).suffix)
    files = {entry: sample.files[sample.entry], **modules}
    if isinstance(sample.expected, Runs):
        files[entry.with_suffix(".expected")] = sample.expected.stdout
    for path, text in files.items():
        if path.exists() and path.read_bytes() != text:
            raise PhasediffError(f"{path} exists and holds something else; move it, or give another --to")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text)

    finding.promoted = os.path.relpath(entry, config.project)
    lines = [f"wrote {os.path.relpath(path)}" for path in files]
    if Path(os.path.normpath(entry)) not in corpus_files(config):
        lines.append(f"no pattern of `corpus` matches {finding.promoted} yet: add one")
    if modules:
        lines.append(
            f"it imports modules: add {os.path.relpath(directory / name, config.project)} to `roots`"
        )
    return lines


def _corpus_directory(config: Config) -> Path:
    """Where the first pattern with a wildcard starts looking."""
    if not config.corpus:
        raise PhasediffError("there is no `corpus` to promote into: set one, or pass --to DIR")
    wildcard = re.compile(r"[*?\[]")
    pattern = next(filter(wildcard.search, config.corpus), config.corpus[0])
    start = config.project.joinpath(*takewhile(lambda part: not wildcard.search(part), Path(pattern).parts))
    return start.parent if start.is_file() else start
