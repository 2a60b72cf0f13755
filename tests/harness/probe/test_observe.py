"""A large corpus is instrumented in fewer phases, and catches the same slips."""

from phasediff.config.corpus import find_programs
from phasediff.probe.probe import Probe
from phasediff.probe.strength import measure_strength

CONFIG = """
corpus = ["*.src"]
phases.lex = {args = "lex {file}", allow_empty = true}
phases.parse.args = "parse {file}"
[reference]
command = "{python} -S main.py"
sources = ["old.py"]
preload = ["old"]
coverage.include = ["old.py"]
"""


def test_a_phase_that_repeats_another_is_not_instrumented_but_is_tried(project, monkeypatch):
    monkeypatch.setattr("phasediff.probe.observe._SAMPLE", 1)
    # Only `lex` shows the token, and it runs nothing that `parse` does not.
    project.write(
        "old.py", 'def lex(text):\n    return 1 if text == "rare" else ""\ndef parse():\n    return 5\n'
    )
    project.write(
        "main.py",
        "import old, sys\ntoken = old.lex(open(sys.argv[2]).read())\n"
        "print(token if sys.argv[1] == 'lex' else old.parse())\n",
    )
    for name in "abcd":
        project.write(f"{name}.src", "rare" if name == "d" else "")
    project.write("phasediff.toml", CONFIG)
    config = project.config(no_cache=True)
    with Probe(config) as probe:
        measured, infection = [], probe.infection
        monkeypatch.setattr(probe, "infection", lambda *call: measured.append(call) or infection(*call))
        strength = measure_strength(probe, find_programs(config), 9, seed=0)
    lexed = [program.name for program, phase in measured if phase.name == "lex"]
    assert len(measured) == 5 and len(lexed) == 1 and lexed != ["d.src"]
    assert strength.caught == len(strength.fates) == 3
    assert ("d.src", "lex") in [
        (fate.catch.file, fate.catch.phase) for fate in strength.fates if "1" in fate.change
    ]


def test_a_program_with_a_bulky_dump_goes_last_and_counts_as_several_calls(project):
    # No dump shows the number, so every call that is allowed is made.
    project.write("old.py", "def parse():\n    return 5\n")
    project.write("main.py", "import old, sys\nold.parse()\nprint(open(sys.argv[2]).read())\n")
    for name in "abcde":
        project.write(f"{name}.src", "x" * (1000 if name in "ab" else 10))
    project.write("phasediff.toml", CONFIG)
    config = project.config(no_cache=True)
    with Probe(config) as probe:
        programs, parse = find_programs(config), [config.phase("parse")]
        fates = [measure_strength(probe, programs, 1, 0, parse, tries=n).fates[0] for n in (3, 9, 0)]
    assert [(fate.tried, fate.untried) for fate in fates] == [(3, 2), (4, 1), (5, 0)]
