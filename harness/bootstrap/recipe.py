"""Reads the [bootstrap] table, and chooses stage 0."""

from __future__ import annotations

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from phasediff.config.load import LONGEST_TIMEOUT, absolute
from phasediff.config.settings import Config, Side
from phasediff.config.table import Table
from phasediff.errors import PhasediffError, unknown
from phasediff.running.command import PLACEHOLDER

Words = tuple[str, ...]

# Set for everything that a bootstrap starts, so that a test command does not start another.
RUNNING_VARIABLE = "PHASEDIFF_BOOTSTRAPPING"
_EVERYWHERE = ("project", "python", "profile", "cc", "optimise", "includes")
_IN_BUILD = ("file", "out", "c", "roots", "compiler")


@dataclass(frozen=True)
class Recipe:
    source: Path
    roots: tuple[Path, ...]
    name: str  # of each stage's executable
    directory: Path
    build: Words
    stage0: Words
    stage0_build: Words
    link: Words
    command: Words
    test: Words
    profile: str
    timeout: float
    pytest: bool


def mentions(words: Words, placeholder: str) -> bool:
    return any(placeholder in PLACEHOLDER.findall(word) for word in words)


def read_recipe(config: Config, source: Path | None = None) -> Recipe:
    """`source` is one given on the command line."""
    table, conventions = config.bootstrap, config.language.conventions
    written_source = table.text("source", None)
    name = table.text("name", conventions.name)
    directory = absolute(config.project, table.text("directory", "build"))
    if chosen := os.environ.get(conventions.directory_variable or ""):
        directory = absolute(Path.cwd(), chosen)
    roots = tuple(absolute(config.project, root) for root in table.texts("roots", ()))
    build = _template(table, "build", conventions.build, _IN_BUILD)
    recipe = Recipe(
        source=absolute(Path.cwd(), source) if source else absolute(config.project, written_source or ""),
        roots=(*roots, *config.roots),
        name=name,
        directory=directory,
        build=build,
        stage0=_template(table, "stage0", None, ()),
        stage0_build=_template(table, "stage0_build", None, _IN_BUILD) or build,
        link=_template(table, "link", conventions.link, ("c", "out"), required=True),
        command=_template(table, "command", "{compiler}", ("compiler",), required=True),
        test=_template(table, "test", None, ("compiler",), required=True),
        profile=table.text("profile", "debug"),
        timeout=table.number("timeout", 600.0, least=0.001, most=LONGEST_TIMEOUT),
        pytest=table.flag("pytest", True),
    )
    table.finish()

    if not source and not written_source:
        raise PhasediffError(
            "nothing to bootstrap: set `source` under [bootstrap] in phasediff.toml to the compiler's "
            "main file, or name that file on the command line"
        )
    if not build:
        raise table.error("build", 'is missing: give the compiler\'s arguments, such as "{file} -o {out}"')
    for key, words in (("build", build), ("stage0_build", recipe.stage0_build)):
        if not mentions(words, "file") and not mentions(words, "compiler"):
            raise table.error(key, "must pass {file} to the compiler, or be a command that runs {compiler}")
    if not re.fullmatch(r"[^/.][^/]*", name):
        raise table.error("name", f"must be a file's name, not {name!r}")
    for root in roots:
        if not root.is_dir():
            raise table.error("roots", f"{root} is not a directory")
    return recipe


def _template(table: Table, key: str, default: str | None, own: Words, required: bool = False) -> Words:
    words = table.words(key, tuple(shlex.split(default or "")))
    if key in table.data and not words:
        raise table.error(key, "is empty")
    valid = (*own, *_EVERYWHERE) if own else ("project", "python")
    for name in PLACEHOLDER.findall(" ".join(words)):
        if name not in valid:
            raise table.error(key, unknown("placeholder", name, valid))
    for name in own:
        if required and words and not mentions(words, name):
            raise table.error(key, f"must use {{{name}}}")
    return words


def choose_stage0(config: Config, recipe: Recipe, typed: str | None) -> tuple[Side, str]:
    """The compiler that builds stage 1, and where it was named."""
    conventions = config.language.conventions
    variable, file = conventions.stage0_variable, conventions.stage0_file
    if typed is not None:
        return _typed_compiler(typed, "--bootstrap"), "--bootstrap"
    if variable and os.environ.get(variable):
        return _typed_compiler(os.environ[variable], f"${variable}"), f"${variable}"
    if recipe.stage0:
        return Side("reference", recipe.stage0, config.project), "bootstrap.stage0"
    if file and os.path.lexists(config.project / file):
        return Side("reference", (file,), config.project), "the project's own"
    if config.reference and config.reference.command:
        return config.reference, "the reference"
    raise PhasediffError("no stage 0: pass --bootstrap, or set `command` under [reference] in phasediff.toml")


def _typed_compiler(text: str, origin: str) -> Side:
    """The path of a program, which may hold spaces, or a command."""
    path = absolute(Path.cwd(), text)
    try:
        words = (str(path),) if os.path.isfile(path) else tuple(shlex.split(text))  # noqa: PTH113 (never raises)
    except ValueError as error:
        raise PhasediffError(f"{origin} cannot be split into words: {error}") from None
    if not words:
        raise PhasediffError(f"{origin} is empty")
    return Side("reference", words, Path.cwd())
