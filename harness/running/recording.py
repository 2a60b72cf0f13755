"""A recording: the reference's outcomes in one zip file, to be replayed where the reference cannot run."""

import io
import json
import os
import re
import shlex
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from phasediff.config.settings import Config, Phase, Side
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program
from phasediff.running.places import Places
from phasediff.running.portable import compiler_digest, portable_key, presumed_inputs
from phasediff.running.store import decode, encode
from phasediff.system.digests import ABSENT
from phasediff.system.inputs import LISTING, Inputs
from phasediff.system.process import MEGABYTE
from phasediff.system.state import write_atomically

FORMAT = 1
_MANIFEST = "phasediff-recording.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, ValueError, KeyError, TypeError, EOFError, RuntimeError, OSError)


class Recording:
    """What a file holds, if it is there, for the reference as it is here."""

    def __init__(self, config: Config, side: Side, file: Path, env: Mapping[str, str]) -> None:
        self._config, self._side, self._file, self._env = config, side, file, env
        self._places = Places(config, side, env)
        self.entries: dict[str, bytes | None] = {}  # None: as it is in the file
        self._compiler = compiler_digest(config, side, env)
        self._compiler_files: dict[str, str] = {}
        if not file.exists():
            return
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(file.read_bytes()))
            manifest = json.loads(self._read(_MANIFEST))
            if manifest["version"] > FORMAT:
                raise PhasediffError(
                    f"{file} is a recording in format {manifest['version']}, and this phasediff reads "
                    f"format {FORMAT}: upgrade phasediff"
                )
            self._compiler, self._compiler_files = manifest["compiler"], dict(manifest.get("files", {}))
        except _DAMAGE:
            raise self._error("is damaged, or is not a recording", delete=True) from None
        self.entries = dict.fromkeys(set(self._archive.namelist()) - {_MANIFEST})

    def clear(self) -> None:
        self.entries, self._compiler_files = {}, {}
        self._compiler = compiler_digest(self._config, self._side, self._env)

    def compiler_change(self) -> str:
        """Empty if those of the reference's files that are here are the ones recorded."""
        present = compiler_digest(self._config, self._side, self._env)
        if self._compiler and present and present != self._compiler:
            return "the reference compiler has changed"
        for name, then in self._compiler_files.items():
            if self._places.content(name) not in (then, ABSENT):
                return f"the reference compiler has changed ({self._places.path(name)})"
        return ""

    def add(self, program: Program, phase: Phase, outcome: Outcome, inputs: Sequence[Inputs] | None) -> None:
        """It leaves out what changes from run to run, so that recording again changes nothing."""
        reads, compiler_files = self._places.sort(program, inputs)
        if not self._side.build:  # two builds need not give the same bytes
            self._compiler_files |= compiler_files
        output = outcome.stdout + outcome.stderr
        places = tuple(place for place in outcome.places if os.fsencode(place[1]) in output)
        key = portable_key(self._config, self._side, program, phase, is_observed=bool(inputs))
        outcome = replace(outcome, command=(), places=places)
        self.entries[entry_name(program, phase)] = encode(outcome, key, reads=reads, observed=bool(inputs))

    def save(self) -> None:
        manifest = {"version": FORMAT, "compiler": self._compiler, "files": self._compiler_files}
        entries = [(_MANIFEST, json.dumps(manifest, sort_keys=True).encode()), *sorted(self.entries.items())]
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, data in entries:
                archive.writestr(zipfile.ZipInfo(name), data or self._read(name), zipfile.ZIP_DEFLATED)
        self._file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self._file, content.getvalue())

    def _read(self, name: str) -> bytes:
        megabytes = self._config.limits.output_mb
        try:
            with self._archive.open(name) as stream:
                content, is_cut = stream.read((megabytes + 1) * MEGABYTE), stream.read(1)
        except _DAMAGE:
            raise self._error("is damaged, or is not a recording", delete=True) from None
        if is_cut:
            raise self._error(f"holds an outcome over output_mb = {megabytes}")
        return content

    def _error(self, complaint: str, delete: bool = False) -> PhasediffError:
        name = os.path.relpath(self._file, self._config.project)
        name = str(self._file) if name.startswith("../") else name
        return PhasediffError(
            f"the recording {name} {complaint}; {'delete it, and ' if delete else ''}"
            f"refresh it where the reference runs: phasediff record -o {shlex.quote(name)}"
        )


class Replay(Recording):
    """Answers for the reference. It runs nothing, and never guesses."""

    def __init__(self, config: Config, side: Side, file: Path, env: Mapping[str, str]) -> None:
        super().__init__(config, side, file, env)
        if not file.exists():
            raise self._error("does not exist")
        if change := self.compiler_change():
            raise self._error(f"is outdated: {change}")

    def outcome(self, program: Program, phase: Phase) -> Outcome:
        if entry_name(program, phase) not in self.entries:
            raise self._error(f"has no outcome of this program in {phase.name}")
        try:
            header, outcome = decode(self._read(entry_name(program, phase)))
            key, reads = header["key"], dict(header.get("reads", {}))
        except _DAMAGE:
            raise self._error("is damaged", delete=True) from None
        if key != portable_key(self._config, self._side, program, phase, header.get("observed", False)):
            raise self._error("is outdated: this program, what it imports or the phase's arguments changed")
        for name, then in reads.items():
            if self._places.content(name) != then:
                raise self._error(f"is outdated: {self._places.path(name).rstrip(LISTING)} has changed")
        return self._moved_here(outcome, program, phase)

    def _moved_here(self, outcome: Outcome, program: Program, phase: Phase) -> Outcome:
        """The outcome as the reference would give it in this project's directory."""
        places = dict(outcome.places)
        old, new = places.get("<project>", "/"), str(self._config.project)
        if old in (new, "/"):
            return outcome
        old_bytes = os.fsencode(old)
        # If a source spells that directory, the output may be quoting it, and must stay as it is.
        sources = (path for path in presumed_inputs(self._config, program, phase) if path.is_file())
        if any(old_bytes in source.read_bytes() for source in sources):
            return outcome
        directory = re.compile(rb"(?<![\w./-])%s(?![\w.-])" % re.escape(old_bytes))

        def moved(text: bytes) -> bytes:
            return directory.sub(lambda _: os.fsencode(new), text)

        return replace(
            outcome,
            stdout=moved(outcome.stdout),
            stderr=moved(outcome.stderr),
            places=tuple((label, os.fsdecode(moved(os.fsencode(path)))) for label, path in outcome.places),
        )


def entry_name(program: Program, phase: Phase) -> str:
    return f"{phase.name}/{quote(os.fsencode(program.name), safe='')}"
