"""Know a report that entails wrote. It repeats the claims that were checked, so as a source it would support them.

The patterns are ASCII, so that they hold in whichever encoding a shell saved the report.
"""

import re
from pathlib import Path

from entails.saving import StrPath

HEAD_BYTES = 16_384

_OUTCOME = r"(?:supported|contradicted|disputed|unsupported|skipped|repeated|conflicting|new|error)"
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_STRUCTURED = re.compile(
    rf"""(?:[^\x20-\x7e]|entails:\ [^\n]*+\n)*+  # a byte order mark, and notes from standard error
    (?: (?:case,)?id,claim,verdict,support,evidence_for,
      | case,verdict,support,supported,
      | <\?xml[^\n]*+\n<testsuites\ name="entails"
      | document,start,end,line,page,text,status,support,
      | document,[^\n]*+\n(?:"[^\n"]*+"|[^\n,]*+),{_OUTCOME}[,\n]
      | (?:\{{"case":[^\n]*?"error":[^\n]*+\n)*+  # any bad cases before the first result
        \{{"(?:case|id|document)":[^\n]*?"(?:verdict|status)":\ "{_OUTCOME}",\ "support":
      | [\da-f]{{32}}\ \[\{{"\$":"  # the journal of a batch
      | <!doctype\ html>\n(?:<[^\n]*+\n)*?<title>[\w ]+[^\w\n]+entails</title>\n<style>
    )""",
    re.VERBOSE | re.ASCII,
)
_VERDICT_LINE = re.compile(rf".{{1,9}}? {_OUTCOME}(?:\? +|  +)\S|\+ |  was  ")
_OWN_LINE = re.compile(
    rf"""\ +(?:for|against|why|closest|unbacked|cites|miscited|was|left\ out|fixed|{_OUTCOME})\ \ \S
    | [\d,]+\ (?:claims?|sentences?|cases?,\ by\ worst\ verdict|documents?\ [^:]+\ claims?):\ [\d,]+\ {_OUTCOME}
    | [\d,]+\ new\ sentences?,\ [\d,]+\ correction
    | .*\ \(\d+%\ news\)$""",
    re.VERBOSE,
)
_OTHER_LINE = re.compile(r" *\d+  | {16}|[^\x20-\x7e].{0,8}? |\?  |Case |Against the baseline|entails: ")


def is_report(path: StrPath) -> bool:
    """Say whether a file is a report of `check` or `novel`, in any format. A page that only quotes one is not."""
    try:
        if not Path(path).is_file():  # a pipe can be read only once
            return False
        with Path(path).open("rb") as file:
            return opens_as_report(file.read(HEAD_BYTES))
    except (OSError, ValueError):
        return False  # its reader will say what is wrong


def opens_as_report(content: bytes) -> bool:
    """As `is_report`, for a file's bytes."""
    head = _COLOUR.sub("", content[:HEAD_BYTES].translate(None, b"\0\r").decode("latin-1"))
    return bool(_STRUCTURED.match(head)) or _is_text_report([line for line in head.split("\n") if line.strip()])


def _is_text_report(lines: list[str]) -> bool:
    if not (any(map(_VERDICT_LINE.match, lines)) and any(map(_OWN_LINE.match, lines))):
        return False
    patterns = (_VERDICT_LINE, _OWN_LINE, _OTHER_LINE)
    return 2 * sum(any(pattern.match(line) for pattern in patterns) for line in lines) > len(lines)
