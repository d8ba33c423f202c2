import hashlib
import io
import re
import shutil
import sys
import threading
import zipfile
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from entails.cli import main
from entails.errors import ResourceError
from entails.resources import packages, progress
from entails.resources.cache import cache_root
from entails.resources.manifest import PACKAGES, PIPELINE
from entails.resources.packages import UnreachableError, package_folder

PUBLISHED = list(PACKAGES.values())
FILES = {
    "wordnet": {"wordnet/data.noun": "  14 WordNet 3.0 Copyright 2006"},
    "rte": {"rte/README": "pairs", "rte/more/README": "deeper"},
    PIPELINE: {f"{PIPELINE}/{PIPELINE}-3.8.0/config.cfg": "[nlp]", f"{PIPELINE}/meta.json": "{}"},
}


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.fixture(autouse=True)
def publisher(tmp_path, monkeypatch):
    """A bare machine, and a local server in place of the publishers. Returns the folder that it serves."""
    for name in ("ENTAILS_CACHE", "HOME", "APPDATA", "NLTK_DATA", "CONDA_PREFIX"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "python"))
    monkeypatch.setattr(packages, "SYSTEM_FOLDERS", ())
    monkeypatch.setattr(packages, "DEBIAN_WORDNET", tmp_path / "debian")
    monkeypatch.setattr(packages, "find_spec", lambda name: None)
    (site := tmp_path / "site").mkdir()
    for name, package in list(PACKAGES.items()):
        if name not in FILES:
            monkeypatch.delitem(PACKAGES, name)
            continue
        (site / package.url.rpartition("/")[2]).write_bytes(data := zipped(FILES[name]))
        monkeypatch.setitem(PACKAGES, name, replace(package, checksum=f"sha256:{hashlib.sha256(data).hexdigest()}"))
    handler = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("ENTAILS_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield site
        server.shutdown()


def test_a_download_reports_progress_and_is_kept(publisher):
    amounts = []
    with progress.listening(lambda *_: nullcontext(amounts.append)):
        folder = package_folder("rte")
    assert (folder / "README").read_text() == "pairs"
    assert sum(amounts) > 0
    assert (package_folder(PIPELINE) / "config.cfg").is_file()
    shutil.rmtree(publisher)
    assert package_folder("rte") == folder


def test_a_wrong_checksum_leaves_nothing(publisher):
    (publisher / "rte.zip").write_bytes(zipped({"rte/README": "changed"}))
    with pytest.raises(ResourceError, match="does not have the checksum"):
        package_folder("rte")
    assert [path.suffix for path in (cache_root() / "packages").iterdir()] in ([], [".lock"])


def test_a_failed_download_names_the_other_routes(publisher):
    shutil.rmtree(publisher)
    with pytest.raises(UnreachableError, match="entails setup --conda-forge"):
        package_folder("rte")


@pytest.mark.parametrize(
    "place",
    [
        "nltk_data/corpora/wordnet",
        "home/nltk_data/corpora/wordnet",
        "conda_prefix/lib/nltk_data/corpora/wordnet",
        "debian",
    ],
)
def test_a_copy_on_the_machine_comes_first_unless_it_is_another_version(tmp_path, place):
    (folder := tmp_path / place).mkdir(parents=True)
    (folder / "data.noun").write_text("  14 WordNet 3.0 Copyright 2006")
    assert package_folder("wordnet") == folder
    (folder / "data.noun").write_text("  14 WordNet 3.1 Copyright 2011")
    assert package_folder("wordnet") == cache_root() / "packages/wordnet"


def test_a_zip_that_nltk_left_packed_is_unpacked(tmp_path):
    (corpora := tmp_path / "nltk_data/corpora").mkdir(parents=True)
    (corpora / "rte.zip").write_bytes(b"cut short")
    with pytest.raises(ResourceError, match="not a whole copy"):
        package_folder("rte")
    (corpora / "rte.zip").write_bytes(zipped({"rte/README": "local"}))
    assert (package_folder("rte") / "README").read_text() == "local"


def test_setup_copies_from_a_folder_of_downloads(publisher, tmp_path, capsys):
    assert main(["setup", "data", "--from", str(tmp_path / "nowhere")]) == 2
    assert "holds none of the data" in capsys.readouterr().err
    assert main(["setup", "data", "--from", str(publisher.rename(tmp_path / "downloads"))]) == 0
    assert all((cache_root() / "packages" / name).is_dir() for name in FILES)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in client is a script with a #! line")
def test_setup_turns_to_conda_forge_only_when_asked(publisher, tmp_path, monkeypatch, capsys):
    downloads = publisher.rename(tmp_path / "downloads")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["setup", "data", "--conda-forge"]) == 2
    assert "needs one of micromamba" in capsys.readouterr().err
    script = f"import shutil, sys\nassert 'nltk_data' in sys.argv\nshutil.copytree({str(downloads)!r}, sys.argv[3])"
    (client := tmp_path / "micromamba").write_text(f"#!{sys.executable}\n{script}")
    client.chmod(0o755)
    assert main(["setup", "data"]) == 2
    assert main(["setup", "data", "--conda-forge"]) == 0
    assert (package_folder("rte") / "README").read_text() == "pairs"


def test_no_address_follows_a_branch():
    assert all(re.search(r"/[0-9a-f]{40}/|/releases/download/", package.url) for package in PUBLISHED)
