"""What a language profile knows about how its compilers build themselves."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Conventions:
    # Defaults for the keys of [bootstrap] that have these names.
    name: str = "compiler"
    build: str | None = None
    link: str = "{cc} -w {optimise} {c} -o {out} -lm"
    # Where to look for stage 0 before taking the reference, and for the build directory.
    stage0_variable: str | None = None
    stage0_file: str | None = None
    directory_variable: str | None = None
    # What {optimise} stands for in each build profile.
    debug: tuple[str, ...] = ("-O0",)
    release: tuple[str, ...] = ("-O2",)
    # For {includes}: where a module root or a compiler's tree keeps the headers that emitted C includes.
    headers: tuple[str, ...] = ()
