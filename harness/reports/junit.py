"""JUnit XML: a suite for each phase and a case for each program."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from phasediff.model import SIDES, Result, Verdict
from phasediff.reports.terminal import describe
from phasediff.suite.parity import parity_by_phase
from phasediff.suite.run import Run
from phasediff.text import one_line

_TOTALS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def to_junit(run: Run) -> str:
    root = Element("testsuites", name="phasediff")
    for parity in parity_by_phase(run):
        suite = SubElement(root, "testsuite", name=parity.phase)
        properties = SubElement(suite, "properties")
        facts = [("comparison", parity.comparison), *((side, getattr(run, side)) for side in SIDES)]
        for name, value in [*facts, *(("normalised", rule) for rule in sorted(parity.normalised))]:
            SubElement(properties, "property", name=name, value=one_line(value, 1000))
        suite.extend([_case(result) for result in run.of(parity.phase)])
    if run.failures:
        suite = SubElement(root, "testsuite", name="gates")
        for failure in run.failures:
            case = SubElement(suite, "testcase", classname="gates", name=one_line(failure), time="0")
            SubElement(case, "failure", type="gate", message=one_line(failure, 1000))
    for element in (root, *root):
        _add_totals(element)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(result: Result) -> Element:
    file = one_line(result.file, 1000)
    name = f"{file}::{result.phase}"
    case = Element("testcase", classname=result.phase, name=name, file=file, time=f"{result.seconds:.3f}")
    message = one_line(f"{result.verdict}: {result.summary}", 400)
    if not result.verdict.passes:
        tag = "error" if result.verdict is Verdict.ERROR else "failure"
        SubElement(case, tag, type=result.verdict.value, message=message).text = describe(result)
    elif not result.verdict.matches:
        SubElement(case, "skipped", type=result.verdict.value, message=message)
    return case


def _add_totals(element: Element) -> None:
    for total, tag in _TOTALS.items():
        element.set(total, str(sum(1 for _ in element.iter(tag))))
    element.set("time", f"{sum(float(case.attrib['time']) for case in element.iter('testcase')):.3f}")
