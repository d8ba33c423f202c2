"""XML parsing that fetches nothing and expands entities only within libxml2's bound."""

from typing import TYPE_CHECKING

from entails.errors import InputError, LimitError
from entails.readers import limits
from entails.readers.files import place

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


def parse_xml(data: bytes, name: str) -> "Element":
    """Return the root element, without comments. No DTD is loaded, and entity references stay in the tree."""
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        where, cause = place(name, error.lineno or None), str(error.msg).split(", line ")[0].strip()
        if "Excessive depth" in cause:
            raise limits.too_deep(where) from error
        if "amplification" in cause or "entity nesting" in cause:
            raise LimitError(f"{where}: XML entities expand past the limit; write their text out") from error
        raise InputError(f"{where}: not well-formed XML ({cause}); correct it or export it again") from error


def element_text(element: "Element", name: str) -> str:
    """Return all the text in an element. Entities with HTML's names, such as `&mdash;`, become their characters."""
    from html.entities import html5

    from lxml import etree

    parts = [element.text or ""]
    for child in element:
        if not isinstance(child, etree._Entity):
            parts.append(element_text(child, name))
        elif (character := html5.get(str(child.text)[1:])) is not None:
            parts.append(character)
        else:
            where = place(name, line_of(element))
            raise InputError(f"{where}: the entity {child.text} is not expanded; write its text in its place")
        parts.append(child.tail or "")
    return "".join(parts)


def local_name(element: "Element") -> str:
    """Return an element's tag without its namespace, or "" for a node that is not an element."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def line_of(element: "Element") -> int | None:
    line: object = element.sourceline
    return line if isinstance(line, int) else None
