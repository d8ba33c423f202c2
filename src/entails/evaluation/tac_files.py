"""The RTE challenges' files: TAC's topics, answers and submissions, and pairs as XML. `docs/evaluation.md` has them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from lxml import etree

from entails.errors import InputError
from entails.readers.containers import element_text, line_of, local_name, parse_xml
from entails.readers.files import name_of, open_input, place
from entails.readers.records import Pair
from entails.reports.phrases import printable
from entails.saving import StrPath
from entails.text.document import Block, Document

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

TacTask = Literal["main", "novelty"]
SentenceId = tuple[str, int]
"""A `doc_id` and an `s_id`."""
Answers = dict[str, dict[str, tuple[SentenceId, ...]]]
"""The entailing sentences, by topic and then by hypothesis. A hypothesis with none is novel."""


@dataclass(frozen=True, slots=True)
class Hypothesis:
    id: str
    text: str
    candidates: tuple[SentenceId, ...]


@dataclass(frozen=True, slots=True)
class Topic:
    """A corpus whose sentences are given, and the hypotheses to look for in it."""

    id: str
    documents: tuple[Document, ...]
    starts: dict[SentenceId, int]
    """Where each sentence starts in its document's text."""
    hypotheses: tuple[Hypothesis, ...]
    files: tuple[Path, ...]


def read_topics(root: StrPath, task: TacTask = "main") -> list[Topic]:
    """Read the `Topic*` folders in `root`, or `root` itself if it is one."""
    folder = Path(root)
    found = [folder] if (folder / "Corpus").is_dir() else sorted(filter(Path.is_dir, folder.glob("Topic*")))
    if not found:
        raise InputError(f"{name_of(root)}: no Topic* folder here; name a topic folder, or the folder that holds them")
    topics: dict[str, Topic] = {}
    for path in found:
        topic = _topic(path, task.capitalize())
        if topics.setdefault(topic.id, topic) is not topic:
            raise InputError(f"{name_of(path)}: another folder also holds topic {topic.id}; keep one of them")
    return list(topics.values())


def find_gold(root: StrPath, task: TacTask = "main") -> Path | None:
    """Return the gold standard that lies beside the topic folders, such as `RTE6_Main_DEVSET_GS.xml`."""
    found = sorted(Path(root).glob(f"RTE*_{task.capitalize()}_*GS*.xml"))
    if len(found) > 1:
        raise InputError(f"both {found[0]} and {found[1]} could be the gold standard; choose one with --gold")
    return found[0] if found else None


def read_answers(path: StrPath) -> Answers:
    """Read a gold standard or a submission. Every listed sentence counts as entailing, and counts once."""
    file = _File(path, "entailment_corpus")
    answers: Answers = {}
    for topic in file.root.iter("{*}TOPIC"):
        hypotheses = answers.setdefault(file.attribute(topic, "t_id"), {})
        for hypothesis in topic.iter("{*}H"):
            name = file.attribute(hypothesis, "h_id")
            hypotheses[name] = tuple(
                dict.fromkeys([*hypotheses.get(name, ()), *map(file.sentence_id, hypothesis.iter("{*}text"))])
            )
    if not any(answers.values()):
        raise file.error(file.root, "there is no <H> within a <TOPIC>")
    return answers


class _File:
    """An XML file whose faults are reported with their line."""

    def __init__(self, path: StrPath, root: str) -> None:
        with open_input(path) as file:
            self.name, self.root = file.name, parse_xml(file.read(), file.name)
        if local_name(self.root) != root:
            raise self.error(self.root, f"the root is <{local_name(self.root)}>, not <{root}>")

    def error(self, element: "Element", cause: str) -> InputError:
        return InputError(f"{place(self.name, line_of(element))}: {cause}; correct the file")

    def attribute(self, element: "Element", name: str) -> str:
        if not (value := element.get(name, "").strip()):
            raise self.error(element, f"<{local_name(element)}> has no {name}")
        return value

    def sentence_id(self, element: "Element", document: str | None = None) -> SentenceId:
        number = self.attribute(element, "s_id")
        if not number.removeprefix("-").isdecimal() or len(number) > 18:
            raise self.error(element, f"the s_id {number[:40]!r} is not a whole number")
        return document or self.attribute(element, "doc_id"), int(number)

    def text(self, element: "Element | None") -> str:
        return "" if element is None else " ".join(element_text(element, self.name).split())


def _topic(folder: Path, task: str) -> Topic:
    starts: dict[SentenceId, int] = {}
    documents: dict[str, Document] = {}
    for path in sorted((folder / "Corpus").glob("[!.]*.xml")):
        file = _File(path, "DOC")
        if (name := file.attribute(file.root, "doc_id")) in documents:
            raise file.error(file.root, f"another file also has the doc_id {name!r}")
        documents[name] = _document(file, name, starts)
    if not documents:
        raise InputError(f"{name_of(folder / 'Corpus')}: no .xml documents here; check that the topic is complete")
    pairs = _File(folder / f"{task}_Task" / f"{task}_evaluation_pairs.xml", "topic")
    texts = _File(folder / f"{task}_Task" / f"{task}_hypotheses.xml", "HYPOTHESES")
    hypotheses, files = tuple(_hypotheses(texts, pairs, starts)), tuple(folder.glob("*/*.xml"))
    return Topic(pairs.attribute(pairs.root, "id"), tuple(documents.values()), starts, hypotheses, files)


def _document(file: _File, name: str, starts: dict[SentenceId, int]) -> Document:
    """Each sentence is a line of the text, and a block with a reading, which is never split again."""
    lines: list[str] = []
    blocks, offset = [], 0
    for sentence in file.root.iter("{*}S"):
        if (key := file.sentence_id(sentence, name)) in starts:
            raise file.error(sentence, f"the s_id {key[1]} is used twice")
        starts[key] = offset
        lines.append(text := file.text(sentence))
        blocks.append(Block(offset, offset + len(text), reading=text))
        offset += len(text) + 1
    if not lines:
        raise file.error(file.root, "the document has no <S>")
    title = file.text(file.root.find("{*}HEADLINE")) or None
    return Document(name, "\n".join(lines), title, path=file.name, blocks=tuple(blocks))


def _hypotheses(texts: _File, pairs: _File, starts: dict[SentenceId, int]) -> Iterator[Hypothesis]:
    wordings: dict[str, str] = {}
    for element in texts.root.iter("{*}H"):
        if (name := texts.attribute(element, "h_id")) in wordings:
            raise texts.error(element, f"the h_id {name!r} is used twice")
        wordings[name] = texts.text(element.find("{*}text"))
        if not wordings[name]:
            raise texts.error(element, f"hypothesis {name} has no <text>")
    if not wordings:
        raise texts.error(texts.root, "there is no <H>")
    listed: dict[str, list[SentenceId]] = {name: [] for name in wordings}
    for element in pairs.root.iter("{*}H"):
        if (name := pairs.attribute(element, "h_id")) not in wordings:
            raise pairs.error(element, f"hypothesis {name} is not in {texts.name}")
        for candidate in element.iter("{*}CANDIDATE"):
            if (key := pairs.sentence_id(candidate)) not in starts:
                raise pairs.error(candidate, f"the corpus has no sentence {key[1]} in a document {key[0]!r}")
            listed[name].append(key)
    return (Hypothesis(name, text, tuple(dict.fromkeys(listed[name]))) for name, text in wordings.items())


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
    return _serialised(root)


def submission_xml(answers: Answers) -> str:
    """Return a submission to the main or the novelty task."""
    root = etree.Element("entailment_corpus")
    for topic, hypotheses in answers.items():
        parent = etree.SubElement(root, "TOPIC", t_id=topic)
        for hypothesis, sentences in hypotheses.items():
            element = etree.SubElement(parent, "H", h_id=hypothesis)
            for document, number in sentences:
                etree.SubElement(element, "text", doc_id=document, s_id=str(number), evaluation="YES")
    return _serialised(root)


def _serialised(root: etree._Element) -> str:
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True)
