from pathlib import Path

import pytest

from entails.cli.options import repeat_option

NEW = "examples/follow-up.txt"
KNOWN = ("--known", "examples/ferry/announcement.md", "examples/ferry/notices.jsonl")


def test_every_path_after_known_is_known(run):
    text = Path(NEW).read_text(encoding="utf-8")
    records = run("novel", NEW, *KNOWN, "--format", "jsonl").records
    assert [record["document"] for record in records] == [NEW] * 3
    assert [text[record["start"] : record["end"]] for record in records] == text.splitlines()
    assert records[1]["evidence"][0]["document"] == "notice-14"


def test_a_conflict_can_fail_the_run(run):
    checked = run("novel", NEW, *KNOWN, "--fail-on", "conflicting")
    assert checked.status == 1
    assert checked.out.endswith("3 sentences: 1 repeated, 1 conflicting, 1 new\n")


@pytest.mark.parametrize(
    ("given", "spelled"),
    [
        ("--known=a b", "--known=a --known b"),
        ("--known a - --format csv new", "--known a --known - --format csv new"),
        ("--known a -- new --known b c", "--known a -- new --known b c"),
    ],
)
def test_known_stops_at_the_next_option(given, spelled):
    assert repeat_option("--known", given.split()) == spelled.split()


def test_a_feed_goes_by_date_and_shows_each_documents_share_of_news(run):
    rows = run("novel", "examples/feed.jsonl", "--format", "csv").rows
    shares = {row["document"]: row["news_share"] for row in rows}
    assert list(shares.items()) == [("morning", "1.0"), ("noon", "0.6667"), ("evening", "0.6667")]


def test_a_digest_has_the_correction_and_not_the_repeats(run):
    printed = run("novel", "examples/feed.jsonl", "--digest").out
    assert "noon (67% news)\n✗ The fire injured five people.\n  was  examples/feed.jsonl:2 (morning)" in printed
    assert "The ring road was closed." not in printed
    assert printed.endswith("5 new sentences, 1 correction\n")
