import pytest
from rich.console import Console
from rich.text import Text

from entails.readers.records import BadCase
from entails.reports.formats import FORMATS
from entails.reports.lines import render
from entails.reports.phrases import location
from entails.reports.text import cases_text, checklist_text, claims_text


def shown(lines):
    return "".join(render(lines, Console(force_terminal=False, color_system=None))).splitlines()


def test_a_claim_shows_both_sides_and_its_reasons(result, evidence):
    against = evidence(label="contradiction", document="plan.pdf", line=None, page=2, text="It is cargo only.")
    assert shown(claims_text([result("disputed", evidence=(against, evidence()), reasons=("They differ.",))])) == [
        "± disputed      It carries people.",
        "           for  ferry.txt:3 “It carries 300 passengers.”",
        "       against  plan.pdf (page 2) “It is cargo only.”",
        "           why  They differ.",
        "",
        "1 claim: 1 disputed",
    ]


def test_much_evidence_on_one_side_does_not_hide_the_other(result, evidence):
    found = (*[evidence()] * 5, evidence(label="contradiction"))
    lines = shown(claims_text([result("disputed", evidence=found)]))
    assert lines[4].endswith("and 2 more sentences")
    assert lines[5].split()[0] == "against"


def test_an_unsupported_claim_shows_the_closest_sentence(result, evidence):
    lines = shown(claims_text([result("unsupported", near_misses=(evidence(label="neutral"),))]))
    assert lines[1] == "       closest  ferry.txt:3 “It carries 300 passengers.”"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"document": "a.pdf", "page": 2}, "a.pdf:3 (page 2)"),
        ({"document": "notice-14", "path": "notices.jsonl"}, "notices.jsonl:3 (notice-14)"),
        ({"document": "0", "line": None}, "source 0"),
    ],
)
def test_locations(evidence, fields, expected):
    assert location(evidence(**fields)) == expected


def test_a_batch_closes_with_counts_of_claims_and_cases(result):
    items = [
        result(case="a"),
        result("unsupported", id="1", case="a"),
        BadCase("b", "bad"),
        result("skipped", case="c"),
    ]
    lines = shown(cases_text(items))
    assert [line for line in lines if line.startswith("Case")] == ["Case a", "Case b", "Case c"]
    assert lines[-2:] == [
        "2 claims: 1 supported, 1 unsupported (1 sentence skipped)",
        "3 cases, by worst verdict: 1 unsupported, 1 empty, 1 error",
    ]


def test_a_checklist_closes_with_a_matrix(result):
    verdicts = {"a.txt": ["supported", "unsupported"], "b.txt": ["contradicted", "disputed"]}
    results = [result(verdict, id=str(n), case=name) for name in verdicts for n, verdict in enumerate(verdicts[name])]
    assert shown(checklist_text(results))[-6:-3] == ["1  2", "✓  ?  a.txt", "✗  ±  b.txt"]


def test_a_terminal_gets_colour_and_wrapping_but_no_markup_from_the_text(result):
    claim = "[red]Alarm[/red] :smile: " + "word " * 12
    console = Console(force_terminal=True, color_system="standard", no_color=False, width=50, height=20)
    output = "".join(render(claims_text([result(claim=claim)]), console))
    assert "\x1b[32msupported" in output
    assert Text.from_ansi(output).plain.splitlines()[:2] == [
        "✓ supported     [red]Alarm[/red] :smile: word word",
        "                word word word word word word word",
    ]


@pytest.mark.parametrize("kind", ["claims", "cases", "checklist"])
@pytest.mark.parametrize("name", FORMATS)
def test_no_format_lets_control_characters_through(result, evidence, name, kind):
    text = "a\x1b]0;title\x07\x9b2J\u202e\u2066\rb"
    item = result(id=text, claim=text, case=text, reasons=(text,), evidence=(evidence(document=text, text=text),))
    assert "".join(FORMATS[name](kind, [item])).replace("\n", "").isprintable()


@pytest.mark.parametrize("name", FORMATS)
def test_a_result_is_written_before_the_next_is_asked_for(result, name):
    results = iter([result(case="a"), result(id="1", case="a")])
    assert any("It carries people." in chunk for chunk in FORMATS[name]("cases", results))
    assert next(results).id == "1"


@pytest.mark.parametrize(
    ("verdict", "support", "threshold", "line"),
    [
        ("supported", 0.51, 0.5, "~ supported?    It carries people. (uncertain: support 51%)"),
        ("unsupported", 0.85, 0.9, "~ unsupported?  It carries people. (uncertain: support 85%)"),
        ("supported", 0.51, 0.1, "✓ supported     It carries people."),
        ("supported", None, None, "✓ supported     It carries people."),
    ],
)
def test_a_verdict_near_the_threshold_looks_uncertain(result, verdict, support, threshold, line):
    assert shown(claims_text([result(verdict, support=support, threshold=threshold)]))[0] == line
