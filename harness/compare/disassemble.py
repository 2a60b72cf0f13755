"""Runs a phase's disassembler on an output, to explain bytes that are already known to differ."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from phasediff.compare.diff.binary import Disassembler
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.running.command import fill, resolve
from phasediff.running.invocation import OUT
from phasediff.system.environment import fixed_environment
from phasediff.system.janitor import scratch_directory
from phasediff.system.process import run_process
from phasediff.text import one_line

# Addresses and raw bytes, as objdump, javap, dis and luac print them: one more instruction would shift all.
_COLUMNS = (
    (re.compile(rb"(?m)^[0-9a-f]{8,} <(.+)>:$"), rb"\1:"),
    (re.compile(rb"(?m)^ +[0-9a-f]+:[ \t](?:[0-9a-f]{2} )+ *\n"), rb""),
    (re.compile(rb"(?m)^ +[0-9a-f]+:[ \t](?:(?:[0-9a-f]{2}){1,4} +)*\t?(?=\s*\S)"), rb"\t"),
    (re.compile(rb"\b[0-9a-f]+ (?=<[^<\n]+>$)", re.MULTILINE), rb""),
    (re.compile(rb"(?m)^(?: *(?:\d+ +)?(?:>> +)?\d+ (?=[A-Z][A-Z_]+\b)|\t\d+\t\[\d+\]\t)"), rb"\t"),
    (re.compile(rb"(\bat|\bfor|;) 0x[0-9a-f]{8,}"), rb"\1 an address"),  # in the disassembler's own memory
)


def disassembler(config: Config, phase: Phase) -> Disassembler | None:
    return partial(_listing, config, phase) if phase.disassemble else None


def _listing(config: Config, phase: Phase, output: bytes) -> bytes:
    env = fixed_environment()
    words = resolve(phase.disassemble, config.project, config, env)
    with scratch_directory() as scratch:
        (scratch / OUT).write_bytes(output)
        limits = replace(config.limits, timeout=config.timeout(phase))
        # The same relative name for both sides, since many disassemblers print it.
        ran = run_process(fill(words, {"out": f"./{OUT}"}), cwd=scratch, env=env, limits=limits, stdin=output)
    if not ran.succeeded:
        raise PhasediffError(
            f"the disassembler failed: {one_line(ran.stderr.strip()) or 'it gave no reason'}"
        )
    listing = ran.stdout
    for column, replacement in _COLUMNS:
        listing = column.sub(replacement, listing)
    return listing
