"""The XML files of the RTE challenges: pairs, and RTE-6 submissions."""

from collections.abc import Iterable

from lxml import etree

from entails.readers.records import Pair
from entails.readers.tac import Answers
from entails.reports.printable import printable

_RTE_LABELS = {"no_entailment": "NO ENTAILMENT", "neutral": "UNKNOWN"}


def pairs_xml(pairs: Iterable[Pair]) -> str:
    """Return pairs in the format of RTE-4."""
    root = etree.Element("entailment-corpus")
    for pair in pairs:
        label = pair.label and _RTE_LABELS.get(pair.label, pair.label.upper())
        details = {"id": pair.id, "entailment": label, "task": pair.task}
        element = etree.SubElement(root, "pair", {name: printable(value) for name, value in details.items() if value})
        etree.SubElement(element, "t").text = printable(pair.text)
        etree.SubElement(element, "h").text = printable(pair.hypothesis)
    return _document(root)


def submission_xml(answers: Answers) -> str:
    """Return a submission to the main or the novelty task."""
    root = etree.Element("entailment_corpus")
    for topic, hypotheses in answers.items():
        parent = etree.SubElement(root, "TOPIC", t_id=topic)
        for hypothesis, sentences in hypotheses.items():
            element = etree.SubElement(parent, "H", h_id=hypothesis)
            for document, number in sentences:
                etree.SubElement(element, "text", doc_id=document, s_id=str(number), evaluation="YES")
    return _document(root)


def _document(root: etree._Element) -> str:
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True)
