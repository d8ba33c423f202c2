"""A result's unbacked words, in each format."""

import csv
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console
from rich.text import Text

from entails import Result, Unbacked
from entails.batch.jobs import decode, encode
from entails.readers import answer_document
from entails.reports.formats import FORMATS
from entails.reports.lines import render
from entails.reports.phrases import printable
from entails.reports.spans import pieces, shown_pieces
from entails.reports.text import claims_text
from entails.testing import assert_supported
from entails.text.sentences import split_sentences


def marked(answer):
    """Return the result for an answer's last sentence, whose unbacked words are in ⟦brackets⟧."""
    parts, spans = answer.replace("⟧", "⟦").split("⟦"), []
    for n in range(1, len(parts), 2):
        start = len("".join(parts[:n]))
        spans.append(Unbacked(start, start + len(parts[n]), parts[n], "unsupported" if spans else "contradicted"))
    last = split_sentences(answer_document(text := "".join(parts)))[-1]
    place = {"start": last.start, "end": last.end, "written": text[last.start : last.end]}
    return Result("0", last.text, "contradicted", 0.1, spans=tuple(spans), **place)


def bracketed(result):
    return "".join(f"⟦{text}⟧" if label else text for text, label in pieces(result))


FERRY = "It is back. The **ferry** takes ⟦**500** people⟧ and has ⟦free\nWi-Fi⟧ [1]."


@pytest.mark.parametrize(
    ("answer", "claim"),
    [
        (FERRY, "The ferry takes ⟦500 people⟧ and has ⟦free Wi-Fi⟧."),
        ("See [fares](https://example.org/a/5/long/address): 5 or ⟦5⟧ or 5.", "See fares: 5 or ⟦5⟧ or 5."),
        ("The ⟦[ferry](https://example.org/ferry) left⟧ early.", "The ⟦ferry left⟧ early."),
        ("The [⟦ferry⟧](https://example.org/ferry) left.", "The ⟦ferry⟧ left."),
        ("- **Fare:** ⟦£5⟧ 🚢 for _⟦adults⟧_", "Fare: ⟦£5⟧ 🚢 for ⟦adults⟧"),
        ("It is un⟦believ⟧able.", "It is un⟦believ⟧able."),
        ("It is ⟦un**believ**able⟧ *now*.", "It is ⟦unbelievable⟧ now."),
    ],
)
def test_spans_are_found_in_the_claim_without_its_markup(answer, claim):
    assert bracketed(marked(answer)) == claim


def test_the_right_one_of_two_equal_cells_is_found():
    before, cell, *_ = pieces(marked("| Plan | Seats | Price |\n|-|-|-|\n| Basic | 5 | ⟦5⟧ |\n"))
    assert (cell.text, before.text.count("5")) == ("5", 1)


def test_a_result_without_its_answer_is_marked_by_its_words():
    assert bracketed(replace(marked(FERRY), written=None)) == bracketed(marked(FERRY))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["ab", "5", "é"]), st.sampled_from(["{}", "**{}**", "`{}`"])), min_size=1),
    st.data(),
)
def test_any_word_of_an_answer_keeps_its_place(words, data):
    at = data.draw(st.integers(0, len(words) - 1))
    shown = [f"⟦{word}⟧" if n == at else word for n, (word, _) in enumerate(words[:40])]
    answer = " ".join(form.format(word) for word, (_, form) in zip(shown, words, strict=False))
    assert bracketed(marked(f"So {answer}.")) == f"So {' '.join(shown)}."


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(" \n\x1ba|*5", max_size=12), st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), max_size=3))
def test_pieces_always_join_to_give_the_claim(claim, ranges):
    spans = tuple(Unbacked(start, end, claim[start:end], "unsupported") for start, end in ranges)
    result = Result("0", claim, "unsupported", 0.1, spans=spans)
    assert "".join(text for text, _ in pieces(result)) == claim
    assert "".join(text for text, _ in shown_pieces(result)) == printable(claim)


def test_jsonl_and_csv_give_the_offsets_and_the_raw_words():
    record = json.loads("".join(FORMATS["jsonl"]("claims", [marked(FERRY)])))
    assert record["spans"][0] == {"start": 32, "end": 46, "text": "**500** people", "label": "contradicted"}
    assert not {"written", "opens_case"} & set(record)
    for kind in ("claims", "cases"):
        [row] = csv.DictReader("".join(FORMATS["csv"](kind, [marked(FERRY)])).splitlines())
        assert row["spans"] == "contradicted 32-46: **500** people | unsupported 55-65: free Wi-Fi"


def test_spans_pass_through_a_journal_or_a_cluster():
    result = marked(FERRY)
    restored = decode(encode(result))
    assert (restored, restored.written) == (result, result.written)


def test_a_terminal_underlines_the_words():
    console = Console(force_terminal=True, color_system="standard", no_color=False, width=100, height=20)
    line = Text.from_ansi(next(render(claims_text([marked(FERRY)]), console)))
    assert [line.plain[span.start : span.end] for span in line.spans if span.style.underline] == [
        "500 people",
        "free Wi-Fi",
    ]


def test_a_failed_assertion_spells_the_words_out(monkeypatch):
    monkeypatch.setattr("entails.checker.Checker.iter_check", lambda *_, **__: [marked(FERRY)])
    with pytest.raises(AssertionError) as failure:
        assert_supported("Any answer.", ["Any source."])
    assert str(failure.value).splitlines()[2:4] == [
        "✗ contradicted  The ferry takes 500 people and has free Wi-Fi.",
        "      unbacked  “500 people”, “free Wi-Fi” (unsupported)",
    ]
