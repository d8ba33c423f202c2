"""News stories whose labels hold by construction: a story against its own earlier version, or against look-alikes.

A look-alike is another company's story of the same formula, or the same story told of another period.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from random import Random
from typing import NamedTuple

from marked import BACKED, CONTRADICTED, NOTHING, UNSUPPORTED, Marked, Record, is_held_out

from entails.resources.packages import package_folder
from entails.text.document import Document
from entails.text.moments import MONTHS
from entails.text.sentences import split_sentences
from entails.text.words import stems

FIGURE = re.compile(r"(?<![\w.,/-])(?!19\d\d\b)\d[\d,]*(?:\.\d+)?(?<!,)(?![\w/-])")
TICKER = re.compile(r"<[^<>]+>")
PERIODS = (MONTHS, [month[:3].upper() for month in MONTHS], ["1ST", "2ND", "3RD", "4TH"])
PERIOD = re.compile(rf"\b(?:{'|'.join(word for words in PERIODS for word in words)})\b")
IN_FULL = {"mln": "million", "dlrs": "dollars", "cts": "cents", "pct": "percent", "vs": "against", "Revs": "Revenues"}
IN_FULL |= {"Shr": "Earnings per share", "Net": "Net income", "said": "announced", "Qtly div": "Quarterly dividend"}
LONGEST = 520  # characters of a story that are kept


class Story(NamedTuple):
    title: str
    body: str


def stories(rng: Random, held_out: bool) -> Iterator[Marked]:
    groups = _by_formula(held_out)
    weights = [len(group) ** 0.6 for group in groups]
    while True:
        [group] = rng.choices(groups, weights)
        story, *others = rng.sample(group, min(len(group), rng.randint(2, 5)))
        others = [other for other in others if other.title.split()[0] != story.title.split()[0]]
        if others:
            yield _against(story, others, rng)


@cache
def _by_formula(held_out: bool) -> list[list[Story]]:
    """Group the company stories of the training split by the words that follow the name in the title."""
    folder, groups = package_folder("reuters"), defaultdict(list)
    for name, *topics in map(str.split, (folder / "cats.txt").read_text().splitlines()):
        if name.startswith("training/") and topics in (["earn"], ["acq"]):
            title, _, body = html.unescape((folder / name).read_text("latin-1")).partition("\n")
            body = body[: max((s.end for s in split_sentences(Document("", body)) if s.end < LONGEST), default=0)]
            if (ticker := TICKER.search(title)) and FIGURE.search(body) and is_held_out([title]) == held_out:
                groups[*stems(title[ticker.end() :])[:2]].append(Story(title.strip(), body))
    return [group for group in groups.values() if len(group) > 1]


def _against(story: Story, others: list[Story], rng: Random) -> Marked:
    form = rng.choice(("plain", "plain", "paragraph", "titled", "dated"))
    today = date(rng.randint(1987, 2030), 1, 1) + timedelta(rng.randrange(365))
    known = [_as_source(other, form, today - timedelta(rng.randrange(90))) for other in others]
    kind = rng.choices(("other company", "same", "other period"), (4, 5, 2))[0]
    if kind == "same":
        known[1:] = known[2:]
        told = Story(story.title.title(), _reworded(story.body, rng)) if rng.random() < 0.6 else story
        known.append(_as_source(told, form, today - timedelta(rng.randrange(2))))
    elif kind == "other period" and PERIOD.search(story.title + story.body):
        known[1:] = [_as_source(_earlier(story, rng), form, today - timedelta(rng.randint(80, 100)))]
    else:
        kind = "other company"
    rng.shuffle(known)

    about = _as_source(story, form, today)
    text = about.pop("text")
    marked = Marked(story.title, known, about=about).add(text, BACKED if kind == "same" else UNSUPPORTED)
    body = 0 if about else len(story.title)
    for sentence in split_sentences(Document("", text)):
        figures = list(FIGURE.finditer(text, max(body, sentence.start), sentence.end))
        if kind == "other period":  # what it says of the company in general may still hold
            marked.mark(sentence.start, sentence.end, BACKED | UNSUPPORTED)
            for figure in figures:
                marked.mark(*figure.span(), UNSUPPORTED)
        elif kind == "same" and figures and rng.random() < 0.4:
            start, end = (figure := rng.choice(figures)).span()
            marked.text = marked.text[:start] + _changed(figure, rng) + marked.text[end:]
            marked.mark(start, end, CONTRADICTED)
    marked.allowed[:body] = [tags | NOTHING for tags in marked.allowed[:body]]
    return marked


def _as_source(story: Story, form: str, day: date) -> Record:
    if form == "plain":
        return {"text": f"{story.title}\n{story.body}"}
    if form == "paragraph":
        return {"text": f"{story.title}\n\n{' '.join(story.body.split())}"}
    return {"title": story.title, "text": story.body} | ({"date": day.isoformat()} if form == "dated" else {})


def _reworded(text: str, rng: Random) -> str:
    for short, full in rng.sample(list(IN_FULL.items()), 6):
        text = re.sub(rf"\b{short}\b", full, text)
    return text


def _earlier(story: Story, rng: Random) -> Story:
    """Move each month and quarter back by a quarter, and change every figure."""

    def moved(found: re.Match[str]) -> str:
        words = next(words for words in PERIODS if found[0] in words)
        return words[words.index(found[0]) - len(words) // 4]

    return Story(PERIOD.sub(moved, story.title), PERIOD.sub(moved, FIGURE.sub(lambda f: _changed(f, rng), story.body)))


def _changed(figure: re.Match[str], rng: Random) -> str:
    """Change one of the first two digits, so that the length stays. What may be a day of the month stays one."""
    if re.fullmatch(r"[1-3]\d", figure[0]):
        return str(rng.choice([day for day in range(10, 29) if day != int(figure[0])]))
    place = rng.choice([n for n, character in enumerate(figure[0][:2]) if character.isdigit()])
    digit = rng.choice([digit for digit in "123456789" if digit != figure[0][place]])
    return figure[0][:place] + digit + figure[0][place + 1 :]
