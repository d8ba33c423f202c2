"""The cases that DeepEval saves. In CSV and JSONL it joins the passages of a case with bars."""

import re
from collections.abc import Mapping

from entails.readers.fields import Column

_CONTEXTS = ("retrieval_context", "context")
DEEPEVAL_COLUMNS = tuple(Column(name, required=False) for name in (*_CONTEXTS, "actual_output"))

_NAMED = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)
_LIST_OR_TABLE = re.compile(r"""\A\[\s*['"{\]]|-\s*:?\s*\|\s*:?\s*-|\|[ :]*--""")


def from_deepeval(record: Mapping[str, object]) -> Mapping[str, object]:
    """Give a record of DeepEval's its sources: what was retrieved, or else its `context`. Any other is unchanged.

    >>> from_deepeval({"actual_output": "Yes.", "retrieval_context": "", "context": "One.|Two."})["sources"]
    ['One.', 'Two.']
    """
    passages = next(filter(None, map(record.get, _CONTEXTS)), None)
    if "actual_output" not in record or not passages or record.get("sources") not in (None, "", passages):
        return record
    if isinstance(passages, str) and not _LIST_OR_TABLE.search(passages):
        passages = passages.split("|")
    return {**record, "sources": list(map(_source, passages)) if isinstance(passages, list) else passages}


def _source(passage: object) -> object:
    named = _NAMED.fullmatch(passage) if isinstance(passage, str) else None
    return {"title": named[1], "text": named[2]} if named else passage
