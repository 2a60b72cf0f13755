from contextlib import closing

from projects import ECHO

from phasediff.config.corpus import find_programs
from phasediff.suite import check as pool


def results_of(project, programs, candidate):
    config = project.set_up(programs, candidate=candidate, top="reruns = 0\ntimeout = 30").config()
    items = [(program, config.phases[0]) for program in find_programs(config, ())]
    return closing(pool.compare_all(config, items, 2))


def test_each_item_is_compared_once_and_none_waits_behind_a_slow_one(project):
    """The first program ends only when the last has begun."""
    done = project.root / "done"
    candidate = (
        f"case $2 in *00.src) until [ -e '{done}' ]; do sleep 0.02; done;; *29.src) touch '{done}';; esac\n"
    )
    programs = {f"{number:02}.src": f"(Number {number})" for number in range(30)}
    with results_of(project, programs, candidate + ECHO) as results:
        found = sorted((result.file, result.verdict) for result in results)
    assert found == [(f"cases/{name}", "agree") for name in programs]


def test_a_failure_does_not_wait_for_the_rest_of_its_batch(project, monkeypatch):
    monkeypatch.setattr(pool, "_BATCH_SECONDS", 600)
    programs = {"a.src": "(Sum plus)", "b.src": "(Hang a)", "c.src": "(Hang b)"}
    woke = project.root / "woke"
    candidate = f'grep -q Hang "$2" && {{ sleep 20; touch \'{woke}\'; }}\nsed s/plus/minus/ "$2"'
    with results_of(project, programs, candidate) as results:
        assert next(results).verdict == "diverge"
        assert not woke.exists()
