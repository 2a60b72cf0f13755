"""Hands C to the C compiler."""

import subprocess
from pathlib import Path

from phasediff_oracles.milktea.stage0 import files
from phasediff_oracles.milktea.stage0.source import CompileError

FLAGS = ("-std=c11", "-w", "-fwrapv", "-fsigned-char", "-fno-strict-aliasing")


def compile_c(text: str, output: str, compiler: str, release: bool) -> None:
    c_file = output + ".build.c"
    files.write(c_file, text)
    # CC may be a command with arguments, or the path of a program that has spaces in it.
    command = [compiler] if files.exists(compiler) else [word for word in compiler.split(" ") if word]
    command += [*FLAGS, "-O2" if release else "-O0", c_file, "-o", output]
    try:
        words = [files.to_native(word) for word in command]
        result = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    except OSError:
        raise CompileError(f"C compiler not found: {compiler}") from None
    finally:
        Path(files.to_native(c_file)).unlink(missing_ok=True)
    if result.returncode != 0:
        raise CompileError("C compiler failed:\n" + result.stdout.decode("latin-1").removesuffix("\n"))
