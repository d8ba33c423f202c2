"""Edit distance between dependency trees (Kouylekov and Magnini, 2005)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from apted import APTED, Config

from entails.judges.measures import MeasureJudge, Measurement, cell_count, listing
from entails.judges.parses import Parse, Word, content_words, parse_pairs


@dataclass(eq=False, slots=True)
class Node:
    word: Word | None
    """None for the root, under which the sentences hang."""
    children: list["Node"] = field(default_factory=list)


class Costs(Config):  # type: ignore[misc]
    """Deleting is free, since a text may say more than its hypothesis. A word that it must be given costs 1."""

    def delete(self, node: Node) -> int:
        return 0

    def insert(self, node: Node) -> int:
        return int(node.word is not None)

    def rename(self, old: Node, new: Node) -> int:
        return 0 if new.word is None or (old.word is not None and old.word.lemma == new.word.lemma) else 1


def dependency_tree(sentences: Sequence[Parse]) -> Node:
    """Return the tree of the content words. The children of any other word go to its parent."""
    root = Node(None)
    for sentence in sentences:
        words = sentence.words
        nodes = {n: Node(word) for n, word in enumerate(words) if word.is_content}
        for n, node in nodes.items():
            above = n
            while words[above].head != above and (above == n or above not in nodes):
                above = words[above].head
            (nodes[above] if above != n and above in nodes else root).children.append(node)
    return root


class TreeEditJudge(MeasureJudge[list[Parse]]):
    """ed(T, H) / ed(nothing, H), from 0 to 1; it is 1 for a hypothesis without a content word."""

    lower_entails = True
    prepare = staticmethod(parse_pairs)

    def measure(self, text: Sequence[Parse], hypothesis: Sequence[Parse]) -> Measurement:
        size = len(words := content_words(hypothesis))
        cell_count(content_words(text), words)
        edits = APTED(dependency_tree(text), dependency_tree(hypothesis), Costs())
        return Measurement({"tree_edit": edits.compute_edit_distance() / size if size else 1.0}, _working(edits))


def _working(edits: APTED) -> Iterator[str]:
    steps = [(old and old.word, new.word) for old, new in edits.compute_edit_mapping() if new and new.word]
    steps.sort(key=lambda step: step[1].start)
    yield listing("Kept from the text", (new.text for old, new in steps if old and old.lemma == new.lemma))
    yield listing("Inserted or substituted", (new.text for old, new in steps if not old or old.lemma != new.lemma))
