"""Choose where a claim's operands come from: a whole table, or a few passages."""

import re
from collections.abc import Sequence
from dataclasses import replace

from entails.text.working.asking import Ask
from entails.text.working.operations import Working
from entails.text.working.over_passages import over_passages
from entails.text.working.over_rows import over_rows

MOST_WORKINGS = 3

_YEAR_COLUMN = re.compile(r"(?:19|20)\d\d: \W{0,3}\d")


def work_out(claim: str, passages: Sequence[str], table: Sequence[str] = ()) -> list[Working]:
    """Return the true results of the arithmetic that `claim` speaks of, whatever figures it gives for them.

    `passages` are the readings of the most relevant sentences or rows, best first. `table` has all the rows of the
    best row's table.

    >>> rows = ["Shop: Ely; Staff: 4", "Shop: Rye; Staff: 7"]
    >>> [(working.statement, working.shown) for working in work_out("They have 12 staff in total.", rows, rows)]
    [('The total of Staff is 11.', '4 + 7 = 11')]
    """
    ask = Ask(claim)
    # The rows of a table with a column for each year are often unlike, as in accounts, so named cells come first.
    if table and _YEAR_COLUMN.search(table[len(table) // 2]):
        found = over_passages(ask, passages) or over_rows(ask, table)
    else:
        found = over_rows(ask, table) or over_passages(ask, passages)
    if ask.cues("denial"):  # which part it denies is for a model to read
        found = [replace(working, holds=None) for working in found]
    return list({working.statement: working for working in found}.values())[:MOST_WORKINGS]
