"""A recording: the reference's outcomes in one zip file, to be replayed where the reference cannot run."""

from __future__ import annotations

import io
import json
import os
import re
import shlex
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from phasediff.config.corpus import sources_under
from phasediff.config.settings import Config, Phase, Side
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program
from phasediff.running.command import named_paths
from phasediff.running.installation import Installation
from phasediff.running.keys import program_inputs
from phasediff.running.places import Places, is_within
from phasediff.running.store import encode, unpack
from phasediff.system.digests import ABSENT, digest, expand, file_digest
from phasediff.system.inputs import LISTING, Inputs, state
from phasediff.system.process import MEGABYTE
from phasediff.system.state import write_atomically
from phasediff.system.watch import content_digest

FORMAT = 1
_MANIFEST = "phasediff-recording.json"
_COMPILER = "phasediff-compiler.json"  # the files of the reference that its calls were seen to read
_WHOLE = "/**"
_LARGEST_MANIFEST = 1 << 16
_DAMAGE = (zipfile.BadZipFile, zlib.error, ValueError, KeyError, EOFError, RuntimeError, OSError)


class NewerRecordingError(PhasediffError):
    """It is never overwritten."""


def entry_name(program: Program, phase: Phase) -> str:
    return f"{phase.name}/{quote(os.fsencode(program.name), safe='')}"


@dataclass(frozen=True)
class Seen:
    """What a call read, by names that hold in any checkout."""

    program: dict[str, str]  # must be just so wherever the recording is replayed
    compiler: dict[str, str]  # may be absent there, but must not differ
    is_observed: bool = True

    @classmethod
    def of(cls, config: Config, places: Places, program: Program, inputs: Sequence[Inputs] | None) -> Seen:
        if inputs is None:
            roots = (str(root) for root in config.roots if not config.project.is_relative_to(root))
            return cls({name + _WHOLE: content_digest(root) for root, name in places.named(roots)}, {}, False)
        states = {path: then for each in inputs for path, then in each.states.items()}
        files = {path for each in inputs for path, _ in each.files()}
        near = (program.path.parent, *config.roots)
        seen = cls({}, {})
        for path, name in places.named(states):
            plain, content = os.path.normpath(path.rstrip(LISTING)), states[path].rpartition(" ")[2]
            if is_within(plain, near) and not places.is_declared(plain):
                # These directories hold other things in each checkout, or are not there at all.
                is_busy = config.project.is_relative_to(plain) or places.holds_the_compiler(plain)
                if name.startswith("{") and not is_busy:
                    seen.program[name] = content
            elif path in files:
                seen.compiler[name] = content
        return seen


def _content(places: Places, name: str) -> str:
    path = places.path(name.removesuffix(_WHOLE))
    if name.endswith(_WHOLE):
        return content_digest(path)
    return state(path) if name.endswith(LISTING) else file_digest(path)


def changed_file(places: Places, compiler_files: Mapping[str, str]) -> str | None:
    paths = ((places.path(name), then) for name, then in compiler_files.items())
    return next((path for path, then in paths if file_digest(path) not in (then, ABSENT)), None)


def entry(
    config: Config, side: Side, program: Program, phase: Phase, outcome: Outcome, seen: Seen | None = None
) -> bytes:
    """It leaves out what changes from run to run, so that recording again changes nothing."""
    output = outcome.stdout + outcome.stderr
    places = tuple(place for place in outcome.places if os.fsencode(place[1]) in output)
    reads = dict(sorted(seen.program.items())) if seen else {}
    is_observed = bool(seen and seen.is_observed)
    key = portable_key(config, side, program, phase, is_observed)
    return encode(replace(outcome, command=(), places=places), key, reads=reads, observed=is_observed)


def _inputs(config: Config, program: Program, phase: Phase) -> list[Path]:
    known = program_inputs(config, program, phase)
    if known is not None:
        return known
    return [program.path, *(file for root in config.roots for file in sources_under(config, root))]


def portable_key(
    config: Config, side: Side, program: Program, phase: Phase, is_observed: bool = False
) -> str:
    """Of the call as written, the program and what it is said to import. It is the same in any directory."""

    def name(path: Path) -> str:
        bases = (config.project, *config.roots)
        return next((str(path.relative_to(base)) for base in bases if path.is_relative_to(base)), path.name)

    call = side.call(phase)
    named = named_paths([str(config.project / word) for word in call.args if "{" not in word])
    declared = [program.path, *expand(config.imports or (), config.project)]
    paths = (
        *(declared if is_observed else _inputs(config, program, phase)),
        *(path for path in named if path.is_file()),
    )
    files = {(name(path), found) for path in paths if (found := content_digest(path)) != ABSENT}
    return digest(call.args, call.execute, phase.format, list(map(name, config.roots)), sorted(files))


def compiler_digest(config: Config, side: Side, env: Mapping[str, str]) -> str | None:
    """Of the reference's files, less its interpreter and what it builds. None if they are not here."""
    if not side.command:
        return None
    # Search paths that a machine's own environment adds are no part of the compiler.
    own_env = {name: value for name, value in env.items() if name == "PATH" or name in side.env}
    installation = Installation(config, side, side.command, own_env)
    script, named = installation.script, named_paths(installation.command)
    paths = installation.paths()
    if side.build:
        paths = [path for path in paths if path not in named]
    elif (script and not script.is_module and not (side.base / script.target).exists()) or (
        not script and not Path(installation.command[0]).is_file()
    ):
        return None
    elif script and script.target != installation.command[0]:
        paths = [path for path in paths if str(path) != installation.command[0]]
    contents = sorted({content_digest(path) for path in paths} - {ABSENT})
    words = [word for word in installation.command[1:] if "/" not in word]
    return digest(contents, words, sorted(side.env.items())) if contents else None


def open_recording(file: Path) -> tuple[zipfile.ZipFile, str | None]:
    """The archive, and the digest of the compiler that it was recorded from."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.read_bytes()))
        with archive.open(_MANIFEST) as stream:
            manifest = json.loads(stream.read(_LARGEST_MANIFEST))
        if manifest["version"] > FORMAT:
            raise NewerRecordingError(
                f"{file} is a recording in format {manifest['version']}, and this phasediff reads "
                f"format {FORMAT}: upgrade phasediff"
            )
        return archive, manifest["compiler"]
    except (*_DAMAGE, TypeError):
        raise PhasediffError(f"{file} is damaged, or is not a recording") from None


def read_entries(file: Path) -> tuple[dict[str, bytes], str | None]:
    archive, compiler = open_recording(file)
    try:
        return {name: archive.read(name) for name in archive.namelist() if name != _MANIFEST}, compiler
    except _DAMAGE:
        raise PhasediffError(f"{file} is damaged") from None


def compiler_files(entries: Mapping[str, bytes]) -> dict[str, str]:
    return dict(json.loads(entries.get(_COMPILER, b"{}")))


def write_recording(
    file: Path, entries: Mapping[str, bytes], compiler: str | None, files: Mapping[str, str] | None = None
) -> None:
    entries = {**entries, _COMPILER: json.dumps(files or {}, indent=0, sort_keys=True).encode()}
    manifest = json.dumps({"version": FORMAT, "compiler": compiler}).encode()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in [(_MANIFEST, manifest), *sorted(entries.items())]:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, content.getvalue())


class Replay:
    """Answers for the reference. It runs nothing, and never guesses."""

    def __init__(self, config: Config, side: Side, file: Path, env: Mapping[str, str]) -> None:
        self._config, self._side, self._file = config, side, file
        if not file.exists():
            raise self._error("does not exist")
        try:
            self._archive, recorded = open_recording(file)
        except NewerRecordingError:
            raise
        except PhasediffError:
            raise self._error("is damaged, or is not a recording", delete=True) from None
        present = compiler_digest(config, side, env)
        if recorded and present and present != recorded:
            raise self._error("is outdated: the reference compiler has changed")
        self._places = Places(config, side, env)
        try:
            files = compiler_files(
                {name: self._archive.read(name) for name in {_COMPILER} & set(self._archive.namelist())}
            )
        except (*_DAMAGE, TypeError):
            raise self._error("is damaged", delete=True) from None
        if changed := changed_file(self._places, files):
            raise self._error(f"is outdated: the reference compiler has changed ({changed})")

    def outcome(self, program: Program, phase: Phase) -> Outcome:
        try:
            found = self._archive.getinfo(entry_name(program, phase))
        except KeyError:
            raise self._error(f"has no outcome of this program in {phase.name}") from None
        try:
            with self._archive.open(found) as stream:
                content = stream.read((self._config.limits.output_mb + 1) * MEGABYTE)
                if stream.read(1):
                    raise self._error(f"holds an outcome over output_mb = {self._config.limits.output_mb}")
            header, outcome = unpack(content)
            key, reads = header["key"], dict(header.get("reads", {}))
        except _DAMAGE:
            raise self._error("is damaged", delete=True) from None
        if key != portable_key(self._config, self._side, program, phase, bool(header.get("observed"))):
            raise self._error("is outdated: this program, what it imports or the phase's arguments changed")
        for name, then in reads.items():
            if _content(self._places, name) != then:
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
        sources = (path for path in _inputs(self._config, program, phase) if path.is_file())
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

    def _error(self, complaint: str, delete: bool = False) -> PhasediffError:
        name = os.path.relpath(self._file, self._config.project)
        name = str(self._file) if name.startswith("../") else name
        return PhasediffError(
            f"the recording {name} {complaint}; {'delete it, and ' if delete else ''}"
            f"refresh it where the reference runs: phasediff record -o {shlex.quote(name)}"
        )
