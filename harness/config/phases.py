"""Reads [phases.NAME] tables over a profile's own phases."""

from __future__ import annotations

import re
from dataclasses import replace

from phasediff.config.comparison import read_comparison
from phasediff.config.language import Language
from phasediff.config.settings import FORMATS, PLACEHOLDERS, Call, Phase, Rule
from phasediff.config.table import Table
from phasediff.errors import unknown

_PHASE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
# "${name}" belongs to a shell that the user's command starts.
_PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z]+)\}")


def read_phases(tables: Table, language: Language) -> tuple[Phase, ...]:
    """The profile's phases in its order, then any new ones in the order written."""
    phases = {phase.name: phase for phase in language.phases}
    for name in tables.data:
        table = tables.table(name)
        if not _PHASE_NAME.fullmatch(name):
            raise tables.error(name, "a phase's name is a letter, then letters, digits, '-' or '_'")
        is_new = name not in phases
        if is_new and language.phases and "args" not in table.data:
            raise tables.error(name, f"{unknown('phase', name, phases)}. A new phase needs `args`.")
        enabled = table.flag("enabled", True)
        phases[name] = _read_phase(table, phases.get(name) or Phase(name, Call(("{file}",))), is_new)
        if not enabled:
            del phases[name]
    return tuple(phases.values())


def read_calls(tables: Table, phases: tuple[Phase, ...]) -> dict[str, Call]:
    """One side's own way to run some phases."""
    shared = {phase.name: phase.call for phase in phases}
    calls = {}
    for name in tables.data:
        if name not in shared:
            raise tables.error(name, unknown("phase", name, shared))
        table = tables.table(name)
        calls[name] = replace(_read_call(table, shared[name]), command=read_template(table, "command", None))
        table.finish()
    return calls


def read_template(table: Table, key: str, default: tuple[str, ...] | None) -> tuple[str, ...] | None:
    """A command's words, whose placeholders are all known."""
    words = table.words(key, default)
    for name in _PLACEHOLDER.findall(" ".join(words or ())):
        if name not in PLACEHOLDERS:
            raise table.error(key, unknown("placeholder", name, PLACEHOLDERS))
    return words


def _read_call(table: Table, default: Call) -> Call:
    args = read_template(table, "args", default.args) or ()
    if not any("{file}" in word for word in args):
        raise table.error("args", "must pass {file} to the compiler, or every program would compare alike")
    return Call(args, read_template(table, "execute", default.execute) or None)


def _read_phase(table: Table, default: Phase, is_new: bool) -> Phase:
    call = _read_call(table, default.call)
    output_format = table.choice("format", FORMATS, "run" if call.execute else default.format)
    if call.execute and output_format != "run":
        raise table.error("format", "must be 'run' in a phase that has `execute`")
    silence_is_normal = is_new and output_format == "diagnostics"
    phase = Phase(
        name=default.name,
        call=call,
        format=output_format,
        comparison=read_comparison(table, default.comparison),
        normalise=(*default.normalise, *map(_read_rule, table.tables("normalise"))),
        allow_empty=table.flag("allow_empty", default.allow_empty or silence_is_normal),
        warnings=table.flag("warnings", default.warnings),
        messages=table.flag("messages", default.messages),
        stderr=table.flag("stderr", default.stderr),
        timeout=table.number("timeout", default.timeout, least=0.001),
        min_programs=table.count("min_programs", default.min_programs),
        min_parity=table.number("min_parity", default.min_parity, most=100),
        expect_rejections=table.flag("expect_rejections", default.expect_rejections),
    )
    table.finish()
    return phase


def _read_rule(table: Table) -> Rule:
    patterns = table.patterns("pattern")
    name, replacement, field = table.text("name", None), table.text("replace", ""), table.text("field", None)
    table.finish()
    if len(patterns) != 1:
        raise table.error("pattern", "must be one regular expression")
    try:
        re.sub(patterns[0], replacement, "")
    except (re.error, IndexError) as error:
        raise table.error("replace", str(error)) from None
    return Rule(name or patterns[0], patterns[0], replacement, field)
