"""Every data package that entails may download: its publisher's address, size, checksum and licence."""

from dataclasses import dataclass

_NLTK_COMMIT = "5db857e6f7df11eabb5e5665836db9ec8df07e28"  # on its branch, a package may be replaced under its name
_NLTK = f"https://raw.githubusercontent.com/nltk/nltk_data/{_NLTK_COMMIT}/packages/corpora"
_SPACY = "https://github.com/explosion/spacy-models/releases/download/en_core_web_sm-3.8.0"

PIPELINE = "en_core_web_sm"


@dataclass(frozen=True, slots=True)
class Package:
    """A zip archive that holds one folder of data."""

    name: str
    url: str
    checksum: str
    size: int | None
    licence: str
    marker: str
    """A file of the folder. A folder without it is not a copy of the package."""


def _corpus(name: str, md5: str, size: int, licence: str, marker: str = "README") -> Package:
    """The checksum and size are those of NLTK's own index, which gives MD5."""
    return Package(name, f"{_NLTK}/{name}.zip", f"md5:{md5}", size, licence, marker)


PACKAGES = {
    package.name: package
    for package in (
        _corpus("wordnet", "b3f38606f626e54c6f060548546f71f0", 10775600, "WordNet 3.0 licence", "data.noun"),
        _corpus("wordnet_ic", "25f0185b31693fa11ea898e4feda528c", 12056682, "not stated"),
        _corpus("semcor", "46c095f0ab7090132567f87252af724f", 4397021, "Princeton's SemCor licence"),
        _corpus("rte", "ca21663daa326a3bb53001c3d82e62d6", 386303, "not stated"),
        _corpus("abc", "ffb36b67ff24cbf7daaf171c897eb904", 1487851, "not stated"),
        _corpus("brown", "a0a8630959d3d937873b1265b0a05497", 3314357, "non-commercial use"),
        _corpus("europarl_raw", "7621d5675990b1decc012c823716ee76", 12594977, "not stated"),
        _corpus("gutenberg", "48c9c8605cd70b0230687557ee543633", 4251829, "public domain"),
        _corpus("movie_reviews", "155de2b77c6834dd8eea7cbe88e93acb", 4004848, "CC BY 4.0"),
        _corpus("reuters", "c2acb24d5cccf8035e0fe8d29f440a68", 6378691, "research use"),
        _corpus("state_union", "044f2d20c592b17a26ac0102111833c9", 808757, "public domain"),
        _corpus("webtext", "6c7680030aae5c997b1370f832545c6a", 646297, "not stated"),
        Package(
            PIPELINE,
            f"{_SPACY}/en_core_web_sm-3.8.0-py3-none-any.whl",
            "sha256:1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85",
            None,
            "MIT",
            "config.cfg",
        ),
    )
}
