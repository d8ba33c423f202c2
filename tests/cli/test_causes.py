import pytest

TEXT = "The road flooded because it rained. =1+1 crops failed because of rain.\n"


@pytest.fixture
def database(run, tmp_path):
    built = run("causes", "build", "-", "--causes", tmp_path / "causes.sqlite", stdin=TEXT)
    assert (built.status, built.out) == (0, "Added 2 pairs. The database has 2.\n")
    return tmp_path / "causes.sqlite"


def test_a_folder_is_added_whatever_its_formats_and_without_the_database_itself(run, database):
    (database.parent / "a.md").write_text("# News\n\nThe *pier* closed because of **wind**.\n")
    (database.parent / "b.jsonl").write_text('{"text": "Because of fog, flights stopped."}\n')
    (database.parent / "c.txt").write_bytes("The café shut because of a flood.".encode("cp1252"))
    (database.parent / "d.bin").write_bytes(bytes(range(256)))
    built = run("causes", "build", database.parent, "--causes", database)
    assert "left out 1 file" in built.err
    rows = run("causes", "export", "--causes", database, "--format", "csv").rows
    assert [row["effect"] for row in rows[1:]] == [
        "'=1+1 crops failed",
        "The pier closed",
        "flights stopped",
        "The café shut",
    ]


def test_a_query_gives_counts_or_pairs(run, database):
    [record] = run("causes", "query", "rain", "--causes", database, "--limit", 1, "--format", "jsonl").records
    assert record == {"cause": "rain", "effect": "road", "together": 1, "effects": 1, "ratio": 1}
    assert "it rained" in run("causes", "query", "road", "--pairs", "--causes", database).out


def test_a_judge_uses_the_database(run, database):
    shown = run("pair", "It rained.", "The road is wet.", "--method", "causal", "--causes", database, "--explain").out
    assert "rained → road 1/1" in shown


def test_a_bad_file_stops_the_build_and_adds_nothing(run, database):
    (good := database.with_name("good.txt")).write_text("It froze because of winter.")
    (bad := database.with_name("bad.jsonl")).write_text('{"text": "Fine."}\n{"text": ')
    before = database.read_bytes()
    built = run("causes", "build", good, bad, "--causes", database)
    assert (built.status, database.read_bytes()) == (2, before)
    assert "bad.jsonl, line 2" in built.err


def test_an_empty_text_is_refused(run, database):
    assert "<stdin>: the file is empty" in run("causes", "build", "-", "--causes", database).err


def test_an_export_never_overwrites_the_database(run, database):
    refused = run("causes", "export", "--causes", database, "--output", database)
    assert (refused.status, "also an input" in refused.err) == (2, True)
