"""No text is evidence for itself, and nothing that was not read passes a gate."""

import json
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

import entails
from entails.errors import InputError, UnreadableFileWarning
from entails.readers import read_file
from entails.readers.own_reports import is_report
from entails.testing import assert_supported

ROOT = Path(__file__).parents[2]
TRUE = "The ferry is blue."
FALSE = "Penguins steer submarines.\nWalruses knit scarves.\n"
QUICK = ("--method", "bm25")
JSONL = ("--format", "jsonl")
GATE = ("--fail-on", "not_supported", *QUICK)


@pytest.fixture(autouse=True)
def docs(plain_surroundings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    Path("docs/ferry.txt").write_text(f"{TRUE} It leaves at noon.\n")
    Path("docs/tea.txt").write_text("Tea costs little.\n")
    Path("docs/summary.md").write_text(FALSE)


@pytest.fixture(params=["folder", "files", "index", "index and file"])
def sources(request):
    """Name the folder in one of the ways that the command takes, as it is at the time of the call."""

    def name():
        if request.param.startswith("index"):
            with warnings.catch_warnings(action="ignore"):
                entails.update_index("i", ["docs"])
        Path("more.txt").write_text("Gulls nest here.")
        files = sorted(Path("docs").iterdir())
        return {"folder": ["docs"], "files": files, "index": ["i"], "index and file": ["i", "more.txt"]}[request.param]

    return name


@pytest.mark.parametrize("option", ["--answer", "--claims"])
@pytest.mark.parametrize("path", ["docs/summary.md", "./docs/../docs/summary.md", "link.md", "-"])
def test_what_is_checked_is_no_source(run, sources, option, path):
    Path("link.md").symlink_to("docs/summary.md")
    checked = run("check", *sources(), option, path, *GATE, *JSONL, stdin=FALSE)
    assert (checked.status, [record["verdict"] for record in checked.records]) == (1, ["unsupported"] * 2)
    assert [file["path"] for file in checked.records[0]["left_out"]] == ["docs/summary.md"]
    assert "docs/summary.md: " in checked.err


def test_the_other_sources_still_count(run, sources):
    Path("docs/summary.md").write_text("Tea costs little.")
    checked = run("check", *sources(), "--answer", "docs/summary.md", *GATE, *JSONL)
    assert (checked.status, checked.records[0]["evidence"][0]["document"]) == (0, "docs/tea.txt")


def test_new_documents_are_not_known(run, sources):
    checked = run("novel", "docs/summary.md", "--known", *sources(), *QUICK, *JSONL)
    assert [record["status"] for record in checked.records] == ["new"] * 2


def test_a_known_copy_of_a_new_document_is_a_repeat(run):
    Path("copy.md").write_text(FALSE)
    checked = run("novel", "copy.md", "--known", "docs", *QUICK, *JSONL)
    assert [record["status"] for record in checked.records] == ["repeated"] * 2


def test_an_index_knows_the_answer_after_an_edit_or_a_new_name(run):
    entails.update_index("i", ["docs"])
    Path("docs/summary.md").rename("final.md")
    assert run("check", "i", "--answer", "final.md", *GATE).status == 1
    Path("docs/summary.md").write_text(f"{FALSE}{TRUE}")
    assert run("check", "i", "--answer", "docs/summary.md", *GATE).status == 1


def test_a_text_that_is_its_only_source_is_refused(run):
    checked = run("check", "docs/summary.md", "--answer", "docs/summary.md", *GATE)
    assert (checked.status, checked.out) == (2, "")
    assert "no source is left" in checked.err


def test_python_leaves_out_the_file_that_a_text_is_from(sources):
    corpus = entails.Corpus.from_paths(sources())
    for results in (corpus.check(answer=FALSE, method="bm25"), corpus.check(FALSE.splitlines(), method="bm25")):
        assert [result.verdict for result in results] == ["unsupported"] * 2
        assert results[0].reasons[-1].startswith("docs/summary.md: ")
    assert corpus.check(answer="Tea costs little.\n", method="bm25")[0].verdict == "supported"
    with pytest.warns(UnreadableFileWarning, match="summary.md"):
        assert {found.status for found in corpus.novel(read_file("docs/summary.md"), method="bm25")} == {"new"}
    with pytest.warns(UnreadableFileWarning, match="summary.md"):
        assert "docs/summary.md" not in entails.Corpus.from_paths(sources(), exclude="docs/summary.md").document_ids


def test_an_index_without_a_file_searches_as_the_other_files_do():
    Path("docs/summary.md").write_text("Tea is the ferry. " * 50)
    entails.update_index("i", ["docs"])
    view, rest = (
        entails.Corpus.from_paths([path], exclude="docs/summary.md", on_unreadable=print) for path in ("i", "docs")
    )
    assert (view.index.documents, list(view.index.passages)) == (rest.index.documents, rest.index.passages)
    assert {number for number, _ in view.index.search("tea ferry", 2)} == {0, 2}


@pytest.mark.parametrize("ending", ["txt", "csv", "jsonl", "html"])
@pytest.mark.parametrize(
    "earlier",
    [
        "check docs --answer summary.md",
        "check docs --answer summary.md --each",
        "check --batch cases.jsonl",
        "novel summary.md --known docs",
        "novel summary.md --digest",
    ],
)
def test_an_earlier_report_is_no_source_and_may_be_written_again(run, earlier, ending):
    Path("docs/summary.md").rename("summary.md")
    Path("cases.jsonl").write_text("{broken\n" + json.dumps({"sources": [TRUE], "answer": FALSE}))
    for _ in range(2):
        assert "also an input" not in run(*earlier.split(), *QUICK, "--output", f"docs/report.{ending}").err
        assert is_report(f"docs/report.{ending}")
    checked = run("check", "docs", "--answer", "summary.md", "--each", *GATE, *JSONL)
    assert (checked.status, {record["case"] for record in checked.records}) == (1, {"docs/ferry.txt", "docs/tea.txt"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("output_format", ["text", "csv"])
def test_a_report_is_known_however_a_shell_saved_it(run, monkeypatch, encoding, output_format):
    monkeypatch.setenv("FORCE_COLOR", "1")
    earlier = run("check", "docs", "--answer", "docs/summary.md", *GATE, "--format", output_format)
    Path("log").write_text(earlier.err + earlier.out, encoding=encoding, newline="\r\n")
    assert is_report("log")


def test_pages_that_quote_reports_and_tables_of_verdicts_are_sources():
    Path("platforms.txt").write_text("✓ supported     Linux\n? unsupported   Plan 9\n", encoding="utf-8")
    Path("labels.csv").write_text("id,claim,verdict\n0,It floats.,supported\n")
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *(ROOT / "examples").rglob("*")]
    assert list(filter(is_report, [*pages, "platforms.txt", "labels.csv"])) == []


@pytest.mark.parametrize("most_opened", [500, 2])
def test_a_report_is_not_indexed_and_one_in_an_older_index_is_left_out(run, monkeypatch, most_opened):
    Path("docs/summary.md").rename("summary.md")
    run("check", "docs", "--answer", "summary.md", *QUICK, "--output", "docs/report.txt")
    assert "in 2 documents" in run("index", "new", "docs").out
    with monkeypatch.context() as older:
        older.setattr("entails.index.exclusion.is_report", lambda _: False)
        assert "in 3 documents" in run("index", "old", "docs").out
    monkeypatch.setattr("entails.index.exclusion.MOST_OPENED", most_opened)
    checked = run("check", "old", "--answer", "summary.md", *GATE, *JSONL)
    assert (checked.status, checked.records[0]["left_out"][0]["path"]) == (1, "docs/report.txt")


def test_the_file_that_the_shell_writes_to_is_no_unread_document():
    with Path("docs/out.txt").open("w") as out:
        command = [sys.executable, "-m", "entails", "check", "docs", "--claim", TRUE, "--each", *QUICK]
        assert subprocess.run(command, stdout=out, stderr=subprocess.DEVNULL, check=False).returncode == 0


@pytest.fixture
def broken():
    Path("docs/scan.pdf").write_bytes(b"\0 not a PDF")


@pytest.mark.parametrize("output_format", ["text", "csv", "jsonl", "html"])
@pytest.mark.parametrize(
    "command",
    ["check docs --claim Tea.", "novel docs/tea.txt --known docs", "novel docs/tea.txt --known docs --digest"],
)
def test_every_format_lists_the_files_that_were_left_out(run, broken, command, output_format):
    Path("docs/again.txt").write_text("Tea costs little.\n")  # so that the digest has no news
    checked = run(*command.split(), *QUICK, "--format", output_format)
    assert (checked.status, "docs/scan.pdf: " in checked.out) == (0, True)
    if output_format == "csv":
        assert ["docs/scan.pdf: " in row["left_out"] for row in checked.rows] == [True]


def test_an_unread_document_is_an_error_row_of_a_checklist(run, broken):
    command = ("check", "docs", "--claim", TRUE, "--claim", "Tea.", "--each", *QUICK)
    table = run(*command, "--format", "csv")
    assert (table.status, list(table.rows[-1].values())) == (2, ["docs/scan.pdf", "error", "error", ""])
    assert "\n!  !  docs/scan.pdf\n" in run(*command).out
    assert list(run(*command, *JSONL).records[-1]) == ["case", "error"]
    results = entails.Corpus.from_paths(["docs"], on_unreadable=print).check([TRUE], each=True, method="bm25")
    assert (type(results[-1]), results[-1].case) == (entails.BadCase, "docs/scan.pdf")
    assert ">error<" in results._repr_html_()


def test_a_gate_does_not_pass_new_documents_that_were_not_read(run, broken):
    assert run("novel", "docs", *QUICK).status == 0
    assert run("novel", "docs", *QUICK, "--fail-on", "conflicting").status == 2


def test_an_index_without_documents_is_refused(run):
    entails.update_index("i", ["docs"])
    for file in Path("docs").iterdir():
        file.unlink()
    entails.update_index("i", ["docs"])
    checked = run("check", "i", "--claim", TRUE, "--each", *GATE)
    assert (checked.status, "the index has no documents" in checked.err) == (2, True)
    with pytest.raises(InputError, match="no document"):
        entails.Corpus.from_texts([]).check([TRUE], each=True)


@pytest.mark.parametrize("beside", [[], ["more.txt"]])
def test_a_gate_does_not_rest_on_a_file_that_has_changed(run, beside):
    entails.update_index("i", ["docs"])
    Path("more.txt").write_text("Gulls nest here.")
    Path("new.txt").write_text(TRUE)
    command = ("check", "i", *beside, "--claim", TRUE)
    Path("docs/tea.txt").write_text("Tea costs much.")
    assert (run(*command, *GATE).status, run(*command, "--each", *GATE).status) == (0, 2)
    Path("docs/ferry.txt").write_text("The ferry is red.")
    assert (run(*command, *QUICK).status, run(*command, *GATE).status) == (0, 2)
    assert run("novel", "new.txt", "--known", "i", "--fail-on", "new", *QUICK).status == 2
    with pytest.raises(InputError, match=r"docs/ferry\.txt, which has changed"):
        assert_supported(TRUE, entails.Corpus.open("i"), method="bm25")
    Path("docs/ferry.txt").unlink()
    assert run(*command, *GATE).status == 0


@pytest.mark.parametrize("command", ["check i --claim Tea.", "novel docs/tea.txt --known i"])
@pytest.mark.parametrize("output", ["docs/ferry.txt", "link.txt"])
def test_an_output_never_replaces_a_source_of_an_index(run, command, output):
    entails.update_index("i", ["docs"])
    Path("link.txt").symlink_to("docs/ferry.txt")
    assert "is also an input" in run(*command.split(), *QUICK, "--output", output).err
    with pytest.raises(InputError, match="is also an input"):
        entails.Report([], entails.Corpus.open("i")).save(output)
    assert Path("docs/ferry.txt").read_text().startswith(TRUE)


def test_a_saved_report_is_no_more_readable_than_its_sources():
    Path("docs/ferry.txt").chmod(0o600)
    corpus = entails.Corpus.from_paths(["docs"])
    entails.Report(corpus.check([TRUE], method="bm25"), corpus).save("report.html")
    assert Path("report.html").stat().st_mode & 0o077 == 0
