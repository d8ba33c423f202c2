"""spaCy's English pipeline: tags, lemmas, dependencies and named entities."""

from functools import cache
from typing import TYPE_CHECKING

from entails.errors import ResourceError
from entails.resources.manifest import PIPELINE
from entails.resources.packages import package_folder

if TYPE_CHECKING:
    from spacy.language import Language


@cache
def load_pipeline() -> "Language":
    """Return `en_core_web_sm`, loaded once per process. It is shared, so skip steps with `pipe(disable=...)`."""
    folder = package_folder(PIPELINE)
    import spacy

    try:
        return spacy.load(folder)
    except (OSError, ValueError) as error:
        raise ResourceError(f"spaCy cannot load {folder}; delete that folder and run `entails setup`") from error
