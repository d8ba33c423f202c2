"""A source that comes as a string is read as the same text in a file would be."""

import re
from dataclasses import replace

from entails.readers.json_layout import json_blocks, json_fields
from entails.readers.markdown import markdown_document
from entails.readers.subtitles import is_transcript, transcript
from entails.text.document import Document

# A table's rule, a fence, bold type or a link. Plain text has headings and lists too, and keeps its line breaks.
_MARKDOWN = re.compile(
    r"^[ \t>]*+(?:```|~~~|\|?[ :]*+-++[ :]*+\|[-|: \r]*+$)|(?<![\w*])\*\*\w[^*\n]{0,200}+\*\*|\]\(https?://",
    re.MULTILINE,
)


def laid_out(document: Document) -> Document:
    r"""Give a document without blocks those of its JSON, Markdown or cues. Its text, and so every offset, is unchanged.

    >>> laid_out(Document("0", "| Plan | Seats |\n|---|---|\n| Team | 5 |")).blocks[0].kind
    'row'
    """
    if document.blocks is not None:
        return document
    if (fields := json_fields(document.text)) is not None:
        return replace(document, blocks=json_blocks(document.text, fields))
    if is_transcript(document.text):
        return transcript(document)
    if _MARKDOWN.search(document.text):
        marked = markdown_document(document.text, document.id)
        return replace(document, title=document.title or marked.title, blocks=marked.blocks, hidden=marked.hidden)
    return document
