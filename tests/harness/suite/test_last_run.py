from phasediff.suite.check import check
from phasediff.suite.last_run import load_last_run


def test_a_run_of_one_program_keeps_what_the_others_gave(project):
    project.set_up({"a.src": "(Sum plus)", "b.src": "(Sum plus)"}, candidate='sed s/plus/minus/ "$2"')
    config = project.config()
    assert load_last_run(config) is None
    first = check(config)
    assert load_last_run(config).results == first.results

    (config.project / first.results[0].file).write_text("(Sum one)")
    check(config, [config.project / first.results[0].file])
    assert [result.verdict for result in load_last_run(config).results] == ["agree", "diverge"]
