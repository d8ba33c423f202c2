"""Results as JUnit XML, which CI services show as tests: one for each case."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from entails.readers.records import BadCase, Unreadable
from entails.reports.gate import Gate
from entails.reports.phrases import printable
from entails.reports.tally import Tally, by_case
from entails.reports.text import claims_text, plain_text
from entails.results import Result

_NOT_IN_XML = re.compile("[\ufffe\uffff]")


def junit_xml(results: Iterable[Result | BadCase], gate: Gate, left_out: Sequence[Unreadable] = ()) -> Iterator[str]:
    """A case fails if any of it meets a condition of `gate`, and is skipped if the baseline has all that does."""
    suite = Element("testsuite", name="entails")
    for case in map(list, by_case(results)):
        test = SubElement(suite, "testcase", classname="entails.check", name=printable(case[0].case or "check"))
        checked = [item for item in case if isinstance(item, Result)]
        if isinstance(case[0], BadCase):
            SubElement(test, "error", message=printable(case[0].error))
        elif failures := gate.conditions_met(Tally(checked), max_rate=0):
            SubElement(test, "failure", message="; ".join(failures)).text = plain_text(claims_text(checked))
        elif any(result.baseline == "known" for result in checked):
            SubElement(test, "skipped", message="it failed in the baseline too")
    found = Counter(outcome.tag for test in suite for outcome in test)
    counts = {"tests": len(suite), "failures": found["failure"], "errors": found["error"], "skipped": found["skipped"]}
    if left_out:
        SubElement(suite, "system-err").text = "\n".join(f"left out: {printable(str(file))}" for file in left_out)
    suite.attrib |= {name: str(count) for name, count in counts.items()}
    (root := Element("testsuites", suite.attrib)).append(suite)
    indent(root)
    yield '<?xml version="1.0" encoding="utf-8"?>\n' + _NOT_IN_XML.sub("\ufffd", tostring(root, "unicode")) + "\n"
