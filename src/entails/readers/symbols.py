"""Symbols and equations of Word, PowerPoint, PDF and web pages, as plain characters on one line."""

import re
from typing import TYPE_CHECKING

from entails.readers.containers import local_name

_PRIVATE = 0xF000  # Windows keeps a symbol font's codes this far up
_SYMBOL = dict(
    zip(
        [*range(0x20, 0x7F), *range(0xA0, 0xE0)],
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
        "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
        strict=True,
    )
)
_MARKS = {
    "wingdings": {
        "☐": b"\x6f\x70\x71\x72\xa8",
        "☒": b"\x78\xfd\xfe",
        "✗": b"\xfb",
        "✓": b"\xfc",
        "•": b"ln\x76\x9f\xa7\xd8",
    },
    "wingdings2": {"☐": b"\xa3\x2a", "☒": b"QRST", "✗": b"O", "✓": b"P"},
}
_FONTS = {"symbol": _SYMBOL} | {
    font: {code: mark for mark, codes in marks.items() for code in codes} for font, marks in _MARKS.items()
}
_NAME = re.compile(r"(?:\w{6}\+)?(symbol|wingdings\d?)(?:mt|-.*|,.*)?")


def in_font(text: str, font: str) -> str:
    r"""Return the text as a font shows it. What the font itself has, such as "×", is taken as decoded already.

    >>> in_font("m\uf0b3×", "SymbolMT"), in_font("\uf0fe", "Wingdings"), in_font("m", "Segoe UI Symbol")
    ('µ≥×', '☒', 'm')
    """
    if not (name := _NAME.fullmatch(font.lower().replace(" ", ""))):
        return text
    codes = _FONTS.get(name[1], {})
    return "".join(c if c in codes.values() else codes.get(ord(c) - _PRIVATE) or codes.get(ord(c), c) for c in text)


if TYPE_CHECKING:
    from lxml.etree import _Element as Element

# Word's names and MathML's, each with what stands between its parts.
_JOINTS = {
    **dict.fromkeys(("f", "mfrac"), ("/",)),
    **dict.fromkeys(("sSup", "msup", "limUpp"), ("^",)),
    **dict.fromkeys(("sSub", "msub", "limLow"), ("_",)),
    **dict.fromkeys(("sSubSup", "msubsup"), ("_", "^")),
}
_LISTS = ("m", "mr", "eqArr", "mtable", "mtr", "oMathPara")
_UNREAD = ("del", "moveFrom", "annotation", "annotation-xml", "")


def equation_text(element: "Element") -> str:
    tag = local_name(element)
    if tag in ("t", "mi", "mn", "mo", "mtext"):
        return element.text or ""
    children = [child for child in element if local_name(child) not in _UNREAD and not local_name(child).endswith("Pr")]
    parts = list(map(equation_text, children))
    if tag in _JOINTS:
        return "".join(joint + _grouped(part) for joint, part in zip(("", *_JOINTS[tag]), parts, strict=False))
    if tag in ("rad", "msqrt", "mroot"):
        degree = parts.pop(0 if tag == "rad" else -1) if tag != "msqrt" and len(parts) > 1 else ""
        return f"({''.join(parts)})^(1/{degree})" if degree else f"√({''.join(parts)})"
    if tag == "d":
        return _setting(element, "begChr", "(") + ", ".join(parts) + _setting(element, "endChr", ")")
    if tag == "nary":
        limits = "".join(joint + _grouped(part) for joint, part in zip("_^", parts[:-1], strict=False) if part)
        return f"{_setting(element, 'chr', '∫')}{limits} {''.join(parts[-1:])}"
    # A whole number before a fraction is not its first digits.
    gaps = [" " * (local_name(child) in ("f", "mfrac") and n > 0) for n, child in enumerate(children)]
    return (", " if tag in _LISTS else "").join(map(str.__add__, gaps, parts))


def _grouped(part: str) -> str:
    return part if part.lstrip("-−").replace(".", "").isalnum() or part[:1] + part[-1:] == "()" else f"({part})"


def _setting(element: "Element", name: str, default: str) -> str:
    setting = element.find(f"*/{{*}}{name}")
    return default if setting is None else "".join(map(str, setting.values()))
