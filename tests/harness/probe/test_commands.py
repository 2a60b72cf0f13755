"""`phasediff coverage` and `phasediff strength`, on compilers in Ruby, Python and C."""

import shutil
import subprocess
from pathlib import Path

import pytest
import ruby_compiler

from phasediff.config.corpus import find_programs
from phasediff.errors import PhasediffError
from phasediff.probe.coverage import measure_coverage
from phasediff.probe.model import chosen
from phasediff.probe.probe import Probe
from phasediff.probe.strength import measure_strength
from phasediff.suite.measures import current_measures
from phasediff_oracles.milktea.stage0 import lexer

FIXTURES = Path(__file__).parent / "fixtures"
CALC = Path(__file__).parents[3] / "docs/examples/calc"


def run(project, *args, jobs=1):
    finished = project.phasediff(
        *args, "-n", jobs, "--json", "report.json", env={"RUBYOPT": "--disable-gems"}
    )
    assert finished.status == 0, finished.output
    return finished


def contents(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_both_commands_on_a_compiler_in_ruby(project, prism):
    ruby_compiler.set_up(project)
    with (project.root / "phasediff.toml").open("a") as file:
        file.write('[reference.coverage]\nerrors = ["refuse", "raise"]\n')
    before = contents(project.root / "reference")
    report = run(project, "coverage").report
    reached = [report["phases"][phase]["reached"] for phase in ("lex", "parse", "check")]
    assert 0 < reached[0] < reached[1] < reached[2] <= report["reached"] < report["lines"]
    assert 0 < report["taken"] < report["branches"]
    # The line of each runs, and its branch does not.
    missed = {(Path(site["file"]).name, site["line"]) for site in report["error_gaps"]}
    assert {("checker.rb", 26), ("checker.rb", 33)} <= missed and ("checker.rb", 27) not in missed

    finished = run(project, "strength", "--slips", "8", "--seed", "3", "--no-cache", jobs=2)
    report = finished.report
    assert report["slips"] == 8 == report["caught"] + len(report["survivors"])
    assert report["caught"] > 2 and report["survivors"]
    for survivor in report["survivors"]:
        assert (
            f"{survivor['file']}:{survivor['line']}" in finished.output
            and survivor["change"] in finished.output
        )
    assert contents(project.root / "reference") == before

    reach, strength = current_measures(project.config())
    assert (dict(reach.phases)["lex"], strength.found) == (reached[0], report["caught"])


def test_what_loading_a_ruby_file_runs_is_not_counted(project, prism):
    source = "class A\n  B = 1\n  def c\n    2\n  end\nend\nif ARGV.empty?\n  A.new.c\nelse\n  p 3\nend\n"
    project.write("old.rb", source)
    project.write("a.src", "")
    project.write("phasediff.toml", 'corpus = ["a.src"]\n[phases.p]\n[reference]\ncommand = "ruby old.rb"\n')
    config = project.config(no_cache=True, no_warm=True)
    with Probe(config) as probe:
        assert [place.line for place in chosen(probe.layout.lines, probe.layout.counted)] == [4, 8, 10]
        measured = measure_coverage(probe, find_programs(config))
    assert measured.measure().percent() == "33%"
    assert measured.text(verbose=True).endswith("old.rb  1 of 3  33%  4-8")


def test_both_commands_on_stage0(project):
    project.write("a.mt", "function main() -> int:\n    return 1 + 2\n")
    settings = 'language = "milktea"\n[reference]\ncommand = "{python} -m phasediff_oracles.milktea.stage0"\n'
    project.write("phasediff.toml", settings)
    flags = ["a.mt", "--phase", "lex", "--phase", "parse", "--no-cache"]
    report = run(project, "coverage", *flags).report
    assert 0 < report["phases"]["lex"]["reached"] < report["reached"] < report["lines"]
    gaps = {gap["function"] for gap in report["gaps"]}
    assert "address_of" in gaps and "main" not in gaps

    # One small program catches too few of the whole compiler's slips for a draw to be sure of one.
    project.write("phasediff.toml", f"{settings}[reference.coverage]\ninclude = [{lexer.__file__!r}]\n")
    report = run(project, "strength", *flags, "--slips", "20").report
    assert 0 < report["caught"] < 20
    assert any(not survivor["reached"] for survivor in report["survivors"])
    assert not (project.root / ".phasediff/reach.json").exists(), "part of a corpus is not its figure"


def test_a_single_script_is_measured_cold_with_no_set_up_and_on_either_side(project):
    shutil.copytree(CALC, project.root, dirs_exist_ok=True)
    config = project.config(no_warm=True, no_cache=True)
    programs = find_programs(config)
    with Probe(config, "candidate") as probe:
        assert list(probe.files) == ["new.py"]
    with Probe(config) as probe:
        assert list(probe.files) == ["old.py"]
        accepted, refused = (probe.reach(program, config.phases[0])[1] for program in programs)
        assert (refused - accepted).lines and (accepted - refused).lines
        assert measure_strength(probe, programs, 6, seed=0).caught > 0


@pytest.mark.skipif(not shutil.which("gcov") or not shutil.which("gcc"), reason="needs gcc and gcov")
def test_any_other_compiler_gives_lcov(project):
    for name in ("sum.c", "gcov_to_lcov.py"):
        shutil.copy(FIXTURES / name, project.root)
    subprocess.run(["gcc", "--coverage", "sum.c", "-o", "counting"], cwd=project.root, check=True)
    project.set_up({"good.src": "1+2"}, top="imports = []", phases='[phases.emit]\nargs = "{file}"\n')
    refusal = project.phasediff("coverage")
    assert refusal.status == 2 and "set `lcov` under [reference.coverage]" in refusal.output
    with (project.root / "phasediff.toml").open("a") as file:
        file.write('[reference.coverage]\ncommand = "./counting"\nerrors = "refuse"\n')
        file.write('lcov = "{python} -S gcov_to_lcov.py {out}"\n')

    report = run(project, "coverage", "--lcov", "out.info").report
    assert report["gaps"] == [{"file": "sum.c", "line": 5, "function": "refuse", "lines": 3}]
    assert (report["lines"] - report["reached"], report["branches"], report["taken"]) == (4, 6, 4)
    written = (project.root / "out.info").read_text().splitlines()
    assert {f"SF:{project.root / 'sum.c'}", "DA:13,0", "DA:14,1", "FNDA:0,refuse:5", "BRH:4"} <= set(written)
    assert not list(project.root.rglob("*.gcda"))

    config = project.config()
    with Probe(config) as probe:
        with probe.written("1+x") as program:
            _, reach = probe.reach(program, config.phases[0], cached=False)
        assert chosen(probe.layout.errors, reach.errors) == [("sum.c", 13, "digit")]
        with pytest.raises(PhasediffError, match="only in Ruby and Python"):
            measure_strength(probe, find_programs(config), 1, 0)


def test_a_path_that_is_not_utf_8_is_written_as_it_was_read(project):
    project.set_up({"a.src": ""}, phases='[phases.emit]\nargs = "{file}"\n')
    (project.root / "given.info").write_bytes(b"SF:caf\xe9.c\nDA:1,1\n")
    with (project.root / "phasediff.toml").open("a") as file:
        file.write('[reference.coverage]\nlcov = "cat given.info"\n')
    run(project, "coverage", "--lcov", "out.info")
    assert b"/caf\xe9.c\n" in (project.root / "out.info").read_bytes()
    assert [measure.found for measure in current_measures(project.config())] == [1]


SCRIPT = "import sys\nif len(sys.argv) > 1:\n    print({})\n"


@pytest.mark.parametrize(
    ("script", "setting", "complaint"),
    [
        (SCRIPT.format(1), 'include = ["absent"]', "reference.coverage.include: 'absent' matches nothing"),
        (SCRIPT.format(1), 'exclude = ["old.py"]', "found none of the reference's source"),
        (SCRIPT.format(1), 'lcov = "true"', "printed no LCOV"),
        (SCRIPT.format(1), 'lcov = "echo SF:gone.c"\nerrors = "die"', "files that are not there"),
        (SCRIPT.format(1), 'lcov = "false"', "the `lcov` command failed"),
        (SCRIPT.format(1), 'lcov = "./absent"', "the `lcov` command is missing"),
        (
            SCRIPT.format("(lambda: 1).__code__.co_names"),
            "",
            "instrumenting the reference changes what it does",
        ),
        ("import os\nos._exit(0)\n", "", "must end through its exit handlers"),
    ],
)
def test_what_cannot_be_measured_is_refused_with_the_reason(project, script, setting, complaint):
    project.write("old.py", script)
    project.write("a.src", "")
    project.write(
        "phasediff.toml",
        'corpus = ["a.src"]\n[phases.p]\nargs = "{file}"\n'
        f'[reference]\ncommand = "{{python}} -S old.py"\n[reference.coverage]\n{setting}\n',
    )
    config = project.config(no_cache=True)
    with pytest.raises(PhasediffError, match=complaint), Probe(config) as probe:
        measure_strength(probe, find_programs(config), 1, 0)


def test_a_measurement_is_cached_until_the_source_changes(project):
    project.write("old.py", SCRIPT.format(1))
    project.write("a.src", "")
    project.write(
        "phasediff.toml",
        'corpus = ["a.src"]\nimports = []\n[phases.p]\nargs = "{file}"\n'
        '[reference]\ncommand = "{python} old.py"\nsources = []\n',
    )
    config = project.config()
    (program,), stored = find_programs(config), []
    for addition in ("", "", "print(2)\n"):
        project.write("old.py", SCRIPT.format(1) + addition)
        with Probe(config) as probe:
            outcome, reach = probe.reach(program, config.phases[0])
            stored.append((outcome.stored, reach.lines.bit_count()))
            assert measure_coverage(probe, [program]).total == reach
    assert stored == [(False, 3), (True, 3), (False, 4)]
