"""Campaigns on scripted compilers, whose programs come from a scripted generator."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress

from calls import eventually, has_ended

# Every fifth program has a `plus` node and every seventh a `boom`, among others.
GENERATOR = """
echo "(module"
echo "  (let :name a$1 (number :value $1))"
[ $(($1 % 5)) = 0 ] && echo "  (call (plus :operator add))"
[ $(($1 % 7)) = 0 ] && echo "  (boom)"
echo "  (return (name :id a$1)))"
"""
WRONG_OPERATOR = 'sed "s/:operator add/:operator sub/" "$2"'
TWO_BUGS = f'grep -q boom "$2" && kill -SEGV $$\n{WRONG_OPERATOR}'
PARSE = '[phases.parse]\nargs = "parse {file}"\nformat = "sexpr"\n'


def set_up(project, candidate, reference='cat "$2"', generator=GENERATOR, phases=PARSE, top=""):
    project.script("generate", generator)
    fuzz = '[fuzz]\ncommand = "./generate {seed}"\nsources = ["command"]\n'
    return project.set_up({"a.src": "(module)\n"}, reference, candidate, top, phases + fuzz)


def fuzz(project, *args, programs=16, jobs=1):
    options = ("--programs", programs, "--seed", 1, "-n", jobs, "--store", "store", "--json", "report.json")
    return project.phasediff("fuzz", *options, *args)


def findings(project, *args):
    return project.phasediff("findings", *args, "--store", "store", "--json", "report.json")


@contextmanager
def running(project, *args, **options):
    """A campaign in the background, with a scratch directory and a log of its own."""
    scratch = project.root / "scratch"
    scratch.mkdir(exist_ok=True)
    with (project.root / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "phasediff", "fuzz", "--store", "store", "--seed", "1", *args],
            cwd=project.root,
            env={**os.environ, "TMPDIR": str(scratch)},
            stdout=log,
            stderr=log,
            start_new_session=True,
            **options,
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def log(project):
    return (project.root / "log").read_text()


def programs_tried(project):
    with suppress(sqlite3.Error, TypeError):
        address = f"{(project.root / 'store/campaign.sqlite').as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as store:
            query = "SELECT json_extract(value, '$.programs') FROM state WHERE key = 'totals'"
            return store.execute(query).fetchone()[0]
    return 0


def until(condition):
    value = eventually(condition, seconds=120)
    assert value, "it never happened"
    return value


def have_ended(processes):
    return all(not process.is_running() or has_ended(process.pid) for process in processes)
