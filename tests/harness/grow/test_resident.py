"""A resident's answers are believed only while real calls bear them out, so they must be the same."""

from contextlib import closing

from phasediff.compare.reruns import repeats
from phasediff.config.corpus import find_programs
from phasediff.grow.resident import Residents
from phasediff.probe.probe import Probe


def test_the_stand_ins_for_the_prelude_of_mtc_change_no_dump(project, mtc, tmp_path):
    project.write("a.mt", "function main() -> int:\n    let a = Option[int].some(value = 1)\n    return 0\n")
    project.write(
        "phasediff.toml", f'language = "milktea"\ncorpus = ["a.mt"]\n[reference]\ncommand = "{mtc}"\n'
    )
    config = project.config()
    (program,) = find_programs(config)
    assert config.language.stand_ins(program)
    with Probe(config) as probe, closing(Residents(probe, tmp_path / "stand-ins")) as residents:
        for phase in config.select(["check", "lower", "emit-c"]):
            answer, _ = residents.run("slip", program, phase, 60)
            assert answer.exit_code == 0
            assert repeats(config, phase, answer, probe.compiler.run(program, phase, fresh=True)), phase.name
