"""A slip made in a fork must equal the same edit in a copy, and only an infected call may show it."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from phasediff.compare.engine import Engine
from phasediff.config.corpus import find_programs
from phasediff.model import Verdict
from phasediff.probe.probe import Probe
from phasediff.probe.slipped import Case, Slipped, first_catch, write_copy
from phasediff.probe.strength import draw, wilson

FIXTURES = Path(__file__).parent / "fixtures"
MAINS = {
    "rb": 'require_relative "loads"\nrequire_relative "awkward"\n'
    "word = File.read(ARGV[0])\np Awkward::Reader.new.read(word)\n"
    "p Awkward::WORDS, Awkward::DOUBLE.call(3), Awkward::Pair.new(word.size).small?\n"
    "p Awkward::Reader.private_method_defined?(:size, false)\n",
    "py": "import sys, loads, awkward\nprint(awkward.Reader().read(open(sys.argv[1]).read()))\n",
}
# Each notes that it was loaded. Ruby's also leaves a method that is listed and cannot be fetched.
LOADS = {
    "rb": "File.write({!r}, '.', mode: 'a')\nbase = Class.new {{ def gone = 1 }}\n"
    "ORPHAN = Class.new(base) {{ private :gone }}\nbase.remove_method(:gone)\n",
    "py": "with open({!r}, 'a') as file: file.write('.')\n",
}
INTERPRETERS = {"rb": "ruby -Isrc", "py": "{python} -S"}


def set_up(project, suffix, source, words):
    project.write(f"src/awkward.{suffix}", source)
    project.write(f"src/main.{suffix}", MAINS[suffix])
    project.write(f"src/loads.{suffix}", LOADS[suffix].format(str(project.root / "loads")))
    for word in words:
        project.write(f"cases/{word}.src", word)
    project.write(
        "phasediff.toml",
        'corpus = ["cases/*.src"]\n[phases.read]\nargs = "{file}"\n'
        f'[reference]\ncommand = "{INTERPRETERS[suffix]} src/main.{suffix}"\n'
        'sources = ["src"]\npreload = ["loads", "awkward"]\nenv = {RUBYOPT = "--disable-gems"}\n'
        f'coverage.include = ["src/awkward.{suffix}"]\n',
    )
    return project.config(no_cache=True)


def seen(outcome):
    return outcome.exit_code, outcome.stdout


@pytest.mark.parametrize("suffix", ["rb", "py"])
def test_every_slip_does_what_the_edited_file_does(project, suffix, request):
    if suffix == "rb":
        request.getfixturevalue("prism")
    source = b"\xef\xbb\xbf" + (FIXTURES / f"awkward.{suffix}").read_bytes().replace(b"\n", b"\r\n")
    config = set_up(project, suffix, source, ["stop", "a", "if", "2"])
    programs, (phase,) = find_programs(config), config.phases
    copy = shutil.copytree(project.root / "src", project.root / "copy")
    (copy / f"loads.{suffix}").write_text("")
    interpreter = ["ruby", "--disable-gems"] if suffix == "rb" else [sys.executable, "-BS"]
    noticed = set()
    with Probe(config) as probe:
        plain = {program: seen(probe.compiler.run(program, phase)) for program in programs}
        infected = {}
        for program in programs:
            outcome, infection = probe.infection(program, phase)
            assert seen(outcome) == plain[program] == seen(probe.reach(program, phase)[0])
            assert outcome.exit_code == 0 and not outcome.stderr
            infected[program] = infection.slips
        assert len(set(infected.values())) == len(programs)
        with Probe(project.config(no_warm=True, no_cache=True)) as cold:  # what runs on loading counts too
            assert cold.reach(program, phase)[1] == probe.reach(program, phase)[1]
            assert cold.infection(program, phase)[1] == infection

        for slip in probe.slips:
            assert slip.site, "the file could not be instrumented"
            with Slipped(probe, slip) as slipped:
                found = {program: seen(slipped.run(program, phase)) for program in programs}
            changed = [program for program in programs if found[program] != plain[program]]
            assert all(infected[program] >> slip.number & 1 for program in changed), slip
            noticed |= {slip.kind} if changed else set()

            edited = source[: slip.start] + slip.text.encode() + source[slip.end :]
            assert edited.count(b"\n") == source.count(b"\n")
            (copy / f"awkward.{suffix}").write_bytes(edited)
            program = (changed or programs)[0]
            real = subprocess.run([*interpreter, copy / f"main.{suffix}", program.path], capture_output=True)
            assert b"SyntaxError" not in real.stderr
            assert found[program] == (real.returncode, real.stdout), slip
    assert noticed >= {
        "dropped guard",
        "dropped statement",
        "half a condition",
        "negated condition",
        "boundary",
    }
    assert noticed >= {"and for or", "number off by one", "dropped element", "dropped alternative"}
    assert len((project.root / "loads").read_text()) < len(probe.slips), "most slips need no new process"
    assert (project.root / f"src/awkward.{suffix}").read_bytes() == source


SLEEPER = """
import time
class Reader:
    def read(self, word):
        time.sleep(600.0 * False)
        if word == "a!":
            raise RuntimeError(word)
        return word
"""


def test_a_hang_is_caught_and_a_crash_of_the_reference_itself_is_not(project, monkeypatch):
    monkeypatch.setattr("phasediff.probe.slipped._HANG_SECONDS", 0.2)
    config = set_up(project, "py", SLEEPER, ["ab", "a!"])
    crashing, good = find_programs(config)
    with Probe(config) as probe:
        (hang,) = (slip for slip in probe.slips if slip.kind == "flipped boolean")
        assert first_catch(probe, hang, [Case(good, config.phases[0])]).verdict is Verdict.TIMEOUT
        (guard,) = (slip for slip in probe.slips if slip.kind == "dropped guard")
        assert first_catch(probe, guard, [Case(crashing, config.phases[0])]) is None


def test_a_written_copy_is_a_candidate_with_that_slip(project):
    project.write("a.mt", "function main() -> int:\n    return 1\n")
    stage0 = "{python} -m phasediff_oracles.milktea.stage0"
    config = project.config(language="milktea", reference=stage0, no_cache=True)
    (program,), phase = find_programs(config, [project.root]), config.phase("lex")
    with Probe(config) as probe:
        _, infection = probe.infection(program, phase)
        slips = (slip for slip in probe.slips if infection.slips >> slip.number & 1 and "lexer" in slip.file)
        slip, catch = next(
            (slip, catch) for slip in slips if (catch := first_catch(probe, slip, [Case(program, phase)]))
        )
        copies = [write_copy(probe, edits, project.root / name) for name, edits in (("a", []), ("b", [slip]))]
    for copy, verdict in zip(copies, (Verdict.AGREE, catch.verdict), strict=True):
        with Engine(replace(config, candidate=copy)) as engine:
            assert engine.compare(program, phase).verdict is verdict


def test_a_seed_draws_evenly_and_a_larger_draw_keeps_a_smaller():
    class Numbered(int):
        number = property(int)

    slips = list(map(Numbered, range(1000)))
    assert draw(slips, 200, 1)[:50] == draw(slips, 50, 1) != draw(slips, 50, 2)
    assert 80 <= sum(slip < 500 for slip in draw(slips, 200, 1)) <= 120
    assert sorted(draw(slips, 2000, 1)) == slips


def test_the_interval_is_wilsons():
    bounds = [*wilson(23, 100), *wilson(0, 10), *wilson(10, 10)]
    assert bounds == pytest.approx([0.158, 0.322, 0, 0.278, 0.722, 1], abs=0.001)
