"""Reads the [bootstrap] table, and chooses stage 0."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from phasediff.config.keys import FLAG, PLACEHOLDER, TEXT, TEXTS, TIMEOUT, Key, keys_of, template
from phasediff.config.load import absolute
from phasediff.config.settings import Config, Side
from phasediff.errors import PhasediffError

Words = tuple[str, ...]

# Set for everything that a bootstrap starts, so that a test command does not start another.
RUNNING_VARIABLE = "PHASEDIFF_BOOTSTRAPPING"
_EVERYWHERE = ("project", "python", "profile", "cc", "optimise", "includes")


def mentions(words: Words, placeholder: str) -> bool:
    return any(placeholder in PLACEHOLDER.findall(word) for word in words)


def _command(*own: str, required: bool = False) -> Key:
    """A command with placeholders of its own, which it may be required to use."""

    def complete(words: Words) -> Words:
        if not words:
            raise ValueError("is empty")
        for name in own:
            if required and not mentions(words, name):
                raise ValueError(f"must use {{{name}}}")
        return words

    return template((*own, *_EVERYWHERE) if own else ("project", "python")).then(complete)


_BUILD = _command("file", "out", "c", "roots", "compiler")
_WITH_STAGE = _command("compiler", required=True)


@dataclass(frozen=True)
class Recipe:
    source: Annotated[Path, TEXT("The compiler's main file")]
    roots: Annotated[tuple[Path, ...], TEXTS("Module roots for the compiler's source, searched first")]
    name: Annotated[str, TEXT("The name of each stage's executable")]
    directory: Annotated[Path, TEXT("Where the stages are built", default="build")]
    build: Annotated[Words, _BUILD("The arguments with which a stage builds the next")]
    stage0: Annotated[Words, _command()("The compiler that builds stage 1; the reference by default")]
    stage0_build: Annotated[Words, _BUILD("Stage 0's own arguments, if `build` does not suit it")]
    link: Annotated[Words, _command("c", "out", required=True)("Turns emitted C into an executable")]
    command: Annotated[Words, _WITH_STAGE("How a stage is run")] = ("{compiler}",)
    test: Annotated[Words, _WITH_STAGE("The project's own tests, for --self-test")] = ()
    profile: Annotated[str, TEXT("The build profile, such as debug or release")] = "debug"
    timeout: Annotated[float, TIMEOUT("Seconds for one build, or for the tests")] = 600.0
    pytest: Annotated[bool, FLAG("Whether pytest also collects the bootstrap as a test")] = True


def read_recipe(config: Config, source: Path | None = None) -> Recipe:
    """`source` is one given on the command line."""
    table, conventions = config.bootstrap, config.language.conventions
    given = table.read(keys_of(Recipe))
    if not source and not given.get("source"):
        raise PhasediffError(
            "nothing to bootstrap: set `source` under [bootstrap] in phasediff.toml to the compiler's "
            "main file, or name that file on the command line"
        )
    build = given.setdefault("build", tuple(shlex.split(conventions.build or "")))
    if not build:
        raise table.error("build", 'is missing: give the compiler\'s arguments, such as "{file} -o {out}"')
    for key in ("build", "stage0_build"):
        words = given.setdefault(key, build)
        if not mentions(words, "file") and not mentions(words, "compiler"):
            raise table.error(key, "must pass {file} to the compiler, or be a command that runs {compiler}")
    if not re.fullmatch(r"[^/.][^/]*", given.setdefault("name", conventions.name)):
        raise table.error("name", f"must be a file's name, not {given['name']!r}")
    roots = tuple(absolute(config.project, root) for root in given.get("roots", ()))
    for root in roots:
        if not root.is_dir():
            raise table.error("roots", f"{root} is not a directory")

    given["roots"] = (*roots, *config.roots)
    given["source"] = absolute(Path.cwd(), source) if source else absolute(config.project, given["source"])
    given["directory"] = absolute(config.project, given.get("directory", "build"))
    if chosen := os.environ.get(conventions.directory_variable or ""):
        given["directory"] = absolute(Path.cwd(), chosen)
    given.setdefault("link", tuple(shlex.split(conventions.link)))
    return Recipe(stage0=given.pop("stage0", ()), **given)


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
