"""Turns a command as written into words that work from a scratch directory."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from phasediff.config.settings import Config, Side
from phasediff.errors import PhasediffError
from phasediff.system.environment import fixed_environment

PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z]+)\}")
# -Ilib, --config=a.toml, RUBYLIB=lib
_JOINED_PATH = re.compile(r"(--?[\w-]+=|[A-Z_]+=|-[A-Za-z]|@)(.+)")
INTERPRETER = re.compile(r"(ruby|python|pypy|node|perl|lua|(?:ba|da|z)?sh)[\d.]*")
_SEARCH_OPTION = re.compile(r"-[ILC]|-cp|-classpath|\w*(PATH|LIB)=")
_OUTPUT_OPTION = re.compile(r"-o|(?i:--?out(put)?(-?(file|dir))?=?)")  # -O optimises
# After one of these, alone or behind other letters, comes something that is no script's path.
_INLINE_OPTION = re.compile(r"-(?![IrEWX])[A-Za-z]*[cemSC]")
_OPTIONS_WITH_VALUE = {"ruby": ("-I", "-r", "-E"), "python": ("-W", "-X")}
_SCRIPT_SUFFIXES = (".py", ".rb", ".js", ".sh", ".pl", ".lua", ".jar")


@dataclass(frozen=True)
class Script:
    """An interpreter's command line, taken apart."""

    runtime: str  # "ruby", "python", ...
    interpreter: tuple[str, ...]  # with its own options
    target: str  # a file or, after -m, a module
    is_module: bool
    args: tuple[str, ...]


def fill(
    words: Iterable[str],
    values: Mapping[str, str],
    roots: Sequence[str] = (),
    flags: Sequence[str] = ("{flags}",),
) -> tuple[str, ...]:
    """Replace what `values` names, and the words {roots} and {flags}. Values are not scanned again."""
    filled: list[str] = []
    for word in words:
        if "{" not in word:
            filled.append(word)
        elif word in ("{roots}", "{flags}"):
            filled += roots if word == "{roots}" else flags
        else:
            filled.append(PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), word))
    return tuple(filled)


def root_words(config: Config, roots: Iterable[Path]) -> list[str]:
    flag = config.language.root_flag
    return [word for root in roots for word in (flag, str(root)) if word]


def project_values(config: Config) -> dict[str, str]:
    return {"project": str(config.project), "python": sys.executable}


def side_environment(config: Config, side: Side) -> dict[str, str]:
    extra = dict(zip(side.env, fill(side.env.values(), project_values(config)), strict=True))
    env = fixed_environment(extra, config.project)
    # `python -m` looks in the working directory, which the user takes to be the project.
    commands = (side.command, *(call.command or () for call in side.calls.values()))
    modules = [words[words.index("-m") + 1] for words in commands if "-m" in words[:-1]]
    for package in (module.partition(".")[0] for module in modules):
        if (side.base / package).is_dir() or (side.base / f"{package}.py").is_file():
            env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(side.base), env.get("PYTHONPATH")]))
            break
    return env


def resolve(words: Sequence[str], base: Path, config: Config, env: Mapping[str, str]) -> tuple[str, ...]:
    """The command with {project} and {python} filled in, and its program and paths made absolute."""
    program, *rest = fill(words, project_values(config), ["{roots}"])
    if PLACEHOLDER.match(program):
        found = program
    elif "/" in program:
        found = _absolute(base, program)
    else:
        found = shutil.which(program, path=env.get("PATH")) or program
    return (found, *anchor(rest, base, bare_files=True))


def anchor(words: Sequence[str], base: Path, *, bare_files: bool = False) -> tuple[str, ...]:
    """Make absolute the words that name something under `base`.

    A bare word such as `build` or `lex` is more often a subcommand than the directory of that name.
    """
    return tuple(
        word.prefix + _absolute(base, word.name)
        if word.is_under(base, bare_files)
        else word.prefix + word.name
        for word in split_words(words)
    )


@dataclass(frozen=True)
class Word:
    """A word of a command, which may be a path."""

    prefix: str  # -I in -Ilib
    name: str
    option: str  # the prefix, or else the word before

    @property
    def is_searched(self) -> bool:
        return bool(_SEARCH_OPTION.fullmatch(self.option))

    @property
    def is_output(self) -> bool:
        return bool(_OUTPUT_OPTION.fullmatch(self.option))

    def is_under(self, base: Path, bare_files: bool = False) -> bool:
        if not self.name or os.path.isabs(self.name) or self.option == "-m" or self.is_output:
            return False
        path = _absolute(base, self.name)
        if "/" in self.name or "." in self.name or self.is_searched:
            return os.path.exists(path)
        return bare_files and not self.prefix and os.path.isfile(path)


def split_words(words: Sequence[str]) -> list[Word]:
    matches = map(_JOINED_PATH.fullmatch, words)
    return [
        Word(joined[1], joined[2], joined[1]) if joined else Word("", word, previous)
        for previous, word, joined in zip(("", *words), words, matches, strict=False)
    ]


def _absolute(base: Path, name: str) -> str:
    return os.path.normpath(base / os.path.expanduser(name))


def named_paths(command: Sequence[str]) -> list[Path]:
    """The existing files and directories that a resolved command names."""
    names = (joined[2] if (joined := _JOINED_PATH.fullmatch(word)) else word for word in command)
    return [Path(name) for name in names if name.startswith("/") and os.path.exists(name)]


def read_script(command: Sequence[str], env: Mapping[str, str] | None = None) -> Script | None:
    """What a resolved command asks an interpreter to run, by name or through a `#!` line."""
    if not command:
        return None
    if not INTERPRETER.fullmatch(Path(command[0]).name):
        command = (*_shebang(command[0], env or os.environ), *command)
    known = INTERPRETER.fullmatch(Path(command[0]).name)
    if not known:
        return None
    runtime, index = known[1], 1
    while index < len(command) and command[index].startswith("-"):
        option = command[index]
        if option == "-m" and runtime == "python" and index + 1 < len(command):
            return Script(runtime, tuple(command[:index]), command[index + 1], True, (*command[index + 2 :],))
        if runtime not in _OPTIONS_WITH_VALUE or (
            _INLINE_OPTION.fullmatch(option) and (runtime, option) != ("python", "-S")
        ):
            return None
        index += 2 if option in _OPTIONS_WITH_VALUE[runtime] else 1
    if index >= len(command):
        return None
    return Script(runtime, tuple(command[:index]), command[index], False, tuple(command[index + 1 :]))


def _shebang(program: str, env: Mapping[str, str]) -> list[str]:
    try:
        with Path(program).open("rb") as file:
            line = file.readline(512)
    except OSError:
        return []
    words = os.fsdecode(line[2:]).split() if line.startswith(b"#!") and b"\r" not in line else []
    if len(words) > 1 and Path(words[0]).name == "env":
        words = words[2:] if words[1] == "-S" else words[1:]
        return [shutil.which(words[0], path=env.get("PATH")) or words[0], *words[1:]] if words else []
    return words


def require(command: Sequence[str], what: str, base: Path) -> None:
    """Refuse a resolved command whose program or script is not there."""
    program = Path(command[0])
    if not program.is_absolute():
        hint = f"; for the file in {base}, write ./{program}" if (base / program).is_file() else ""
        raise PhasediffError(f"{what} is missing: {command[0]!r} was not found on PATH{hint}")
    if not program.exists():
        raise PhasediffError(f"{what} is missing: {program} was not found")
    if program.is_dir() or not os.access(program, os.X_OK):
        raise PhasediffError(f"{what} cannot be run: {program} is not an executable file")
    script = read_script(command)
    if script and not script.is_module and "{" not in script.target:
        target = base / script.target
        takes_subcommands = script.runtime not in ("ruby", "python") and "/" not in script.target
        if not target.exists() and (not takes_subcommands or target.suffix in _SCRIPT_SUFFIXES):
            raise PhasediffError(f"{what} is missing: {target} was not found")
