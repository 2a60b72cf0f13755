"""The command line."""

from dataclasses import dataclass, field

from phasediff_oracles.milktea.stage0.source import CompileError

USAGE = """\
usage: mtc lex --sexpr FILE
       mtc parse|lower --sexpr FILE [-I ROOT]...
       mtc check|emit-c FILE [-I ROOT]...
       mtc build FILE [-I ROOT]... [-o OUT] [--cc CC] [--keep-c PATH] [--profile debug|release] [-q]"""

FLAGS = {
    "lex": ["--sexpr"],
    "parse": ["--sexpr", "-I"],
    "check": ["-I"],
    "lower": ["--sexpr", "-I"],
    "emit-c": ["-I"],
    "build": ["-I", "-o", "--cc", "--keep-c", "--profile", "-q", "--no-cache", "--no-debug-guards"],
}
WITH_VALUE = ("-I", "-o", "--cc", "--keep-c", "--profile")


@dataclass
class Options:
    command: str
    file: str = ""
    roots: list[str] = field(default_factory=list)
    flags: dict[str, str] = field(default_factory=dict)


def read_options(arguments: list[str]) -> Options:
    if not arguments or arguments[0] not in FLAGS:
        raise CompileError(USAGE)
    options = Options(arguments[0])
    rest = iter(arguments[1:])
    for argument in rest:
        if not argument.startswith("-"):
            if options.file:
                raise CompileError(USAGE)
            options.file = argument
            continue
        if argument not in FLAGS[options.command]:
            raise CompileError(f"unknown {options.command} option {argument}")
        value = next(rest, "") if argument in WITH_VALUE else "yes"
        if not value:
            raise CompileError(f"missing value for {argument}")
        options.flags[argument] = value
        if argument == "-I":
            options.roots.append(value)
    if not options.file or ("--sexpr" in FLAGS[options.command] and "--sexpr" not in options.flags):
        raise CompileError(USAGE)
    if options.flags.get("--profile", "debug") not in ("debug", "release"):
        raise CompileError(f"unknown profile {options.flags['--profile']}")
    return options
