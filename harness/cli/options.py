"""Makes a command of a function. Each parameter's annotation says how it is typed on the command line."""

import os
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

import click

from phasediff.config.flags import SHARED_OPTIONS, Flags
from phasediff.config.load import load_config
from phasediff.config.settings import Config
from phasediff.reports.publish import Reports

PATH = click.Path(path_type=Path)
OUTPUT_FILE = click.Path(path_type=Path, dir_okay=False)

# Makes a parameter, given its name and what its type implies.
Declaration = Callable[[str, dict[str, Any]], click.Parameter]


def option(help: str, metavar: str | None = None, *names: str, **settings: Any) -> Declaration:
    """Without `names`, the option is named after its parameter."""
    return lambda name, implied: click.Option(
        [*(names or [f"--{name.replace('_', '-')}"]), name], help=help, metavar=metavar, **implied | settings
    )


def argument(**settings: Any) -> Declaration:
    return lambda name, implied: click.Argument(
        [name], nargs=-1 if implied["multiple"] else 1, type=implied["type"], **settings
    )


def output_file(help: str, *names: str) -> Declaration:
    return option(help, "FILE", *names, type=OUTPUT_FILE)


def shared(name: str, **settings: Any) -> Declaration:
    """An option that the pytest plugin has too."""
    help = SHARED_OPTIONS[name]["help"]
    return option(
        f"{help[0].upper()}{help[1:]}.", SHARED_OPTIONS[name].get("metavar"), f"--{name}", **settings
    )


def _jobs(context: click.Context, parameter: click.Parameter, value: str) -> int:
    if value == "auto":
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not value.isdecimal():
        raise click.BadParameter(f"{value!r} is neither a number nor 'auto'")
    return max(int(value), 1)


_JOBS = "Worker processes; auto is one for each core."
Jobs = Annotated[int, option(_JOBS, "JOBS", "-n", "--jobs", type=str, default="auto", callback=_jobs)]
Paths = Annotated[tuple[Path, ...], argument()]
Phases = Annotated[tuple[str, ...], shared("phase")]
Json = Annotated[Path | None, shared("json", type=OUTPUT_FILE)]
Html = Annotated[Path | None, shared("html", type=OUTPUT_FILE)]

# A parameter of one of these types stands for several options. A Config is loaded from the Flags.
_BUNDLES: dict[type, dict[str, Any]] = {
    Flags: {
        each.name: Annotated[
            each.type, shared("root" if each.name == "roots" else each.name.replace("_", "-"))
        ]
        for each in fields(Flags)
    },
    Reports: {
        "json": Json,
        "html": Html,
        "markdown": Annotated[Path | None, shared("markdown", type=OUTPUT_FILE)],
        "junit": Annotated[Path | None, output_file("Write JUnit XML.")],
        "annotations": Annotated[bool, shared("annotations")],
        "verbose": Annotated[bool, option("Show every cause in full.", None, "-v", "--verbose")],
    },
}


def command(function: Callable[..., None]) -> click.Command:
    hints = get_type_hints(function, include_extras=True)
    del hints["return"]
    bundles = {
        name: Flags if hint is Config else hint for name, hint in hints.items() if isinstance(hint, type)
    }

    def run(**values: Any) -> None:
        made = {
            name: bundle(**{field: values.pop(field) for field in _BUNDLES[bundle]})
            for name, bundle in bundles.items()
        }
        own = {name: values[name] for name, hint in hints.items() if hint in (Json, Html)}
        inputs = _paths_among(value for name, value in values.items() if name not in own)
        made.get("reports", Reports(**own)).clear(keep=inputs)
        loaded = {name: load_config(made[name]) for name in made if hints[name] is Config}
        function(**values | made | loaded)

    parameters = [
        _parameter(*each)
        for name, hint in hints.items()
        for each in (_BUNDLES[bundles[name]] if name in bundles else {name: hint}).items()
    ]
    return click.Command(function.__name__, callback=run, params=parameters, help=function.__doc__)


def _parameter(name: str, hint: Any) -> click.Parameter:
    kind = get_args(hint)[0]
    declare: Declaration = get_args(hint)[1]
    # The int of `int | None` or `tuple[int, ...]`.
    plain = kind if get_origin(kind) in (None, Literal) else get_args(kind)[0]
    implied = {"type": PATH if plain is Path else plain, "multiple": get_origin(kind) is tuple}
    if get_origin(plain) is Literal:
        implied["type"] = click.Choice(get_args(plain))
    return declare(name, {"is_flag": True} if plain is bool else implied)


def _paths_among(values: Iterable[object]) -> list[Path]:
    """A command's inputs, which a report may replace only once they are read."""
    flat = [each for value in values for each in (value if isinstance(value, tuple) else (value,))]
    return [value for value in flat if isinstance(value, Path)]
