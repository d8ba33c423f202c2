"""The characters that the Symbol and Wingdings fonts show for their codes."""

import re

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
