"""Copies a finding's program into the corpus, as a regression test."""

from __future__ import annotations

import os
import re
from itertools import takewhile
from pathlib import Path

from phasediff.campaign.finding import Finding
from phasediff.campaign.store import Store
from phasediff.config.corpus import corpus_files
from phasediff.config.sample import Runs
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError


def promote(config: Config, store: Store, finding: Finding, directory: Path | None) -> list[str]:
    """Write the files, and say what is left to do by hand. No file is overwritten."""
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
