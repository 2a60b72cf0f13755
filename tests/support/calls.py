"""Calling one compiler directly, and watching the processes that it leaves."""

import time
from contextlib import closing, contextmanager

import psutil

from phasediff.config.corpus import program_at
from phasediff.running.compiler import Compiler
from phasediff.system.digests import settle


class Caller:
    """A project's reference compiler, called on one program."""

    def __init__(self, config, program):
        self.config = config
        self.compiler = Compiler(config, config.reference)
        self.program = program_at(config, program)

    def run(self, phase=None, **options):
        settle()  # an outcome is not kept if a file changed in the instant of the call
        return self.compiler.run(self.program, self._phase(phase), **options)

    def run_and_keep(self, phase=None):
        outcome = self.run(phase)
        self.compiler.keep(self.program, self._phase(phase), outcome)
        return outcome

    def close(self):
        self.compiler.close()

    def _phase(self, name):
        return self.config.phase(name) if name else self.config.phases[0]


@contextmanager
def calling(project, command, top="", side="", phase='args = "{file}"', **flags):
    """Configure `command` as the reference, with one phase, and give a Caller for cases/a.src."""
    project.write(
        "phasediff.toml", f"{top}\n[reference]\ncommand = '{command}'\n{side}\n[phases.p]\n{phase}\n"
    )
    if not (project.root / "cases/a.src").exists():
        project.write("cases/a.src", "text\n")
    with closing(Caller(project.config(**flags), project.root / "cases/a.src")) as caller:
        yield caller


def observable(outcome):
    return outcome.status, outcome.exit_code, outcome.stdout, outcome.stderr, outcome.detail, outcome.executed


def eventually(condition, seconds=60):
    """The condition's first true value, or its last when the time is up."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return value


def has_ended(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
