"""Generate tables and records, with answers that read the right cell, the wrong row or the wrong column."""

import json
import re
from collections.abc import Iterator, Sequence
from random import Random

from facts import KINDS, coined
from marked import BACKED, CONTRADICTED, UNSUPPORTED, Marked

ITEMS = (
    "Turnover|Sales|Total revenue|Gross profit|Operating profit|Profit before tax|Net earnings|Interest expense|Payroll"
    "|Research spending|Marketing costs|Cash flow|Exports|Inventory|Total debt|Capital expenditure|Fee income|Grants"
)
PERIODS = ("{}", "FY{}", "Q2 {}", "First half {}", "December {}")
SCALES = {"in millions": 1e6, "in thousands": 1e3, "amounts in millions": 1e6, "figures in thousands": 1e3, "": 1}
LEVELS = (
    "{item} came to {value} in {period}.|In {period}, {item} stood at {value}.|{name} reported {item} of {value} for "
    "{period}.|{period} {item} totalled {value}."
    "|For {period} the figure for {item} is {value}.|{item} was {value} in {period}."
)
UP, DOWN = "rose|grew|increased|was up|jumped|went up", "fell|declined|decreased|was down|dropped|slipped"
MATRICES = (
    (
        "Plan",
        "Free|Solo|Team|Studio|Campus",
        "exports|single sign-on|audit logs|live chat|backups|API access",
        "The {0} plan includes {1}.|You get {1} with {0}.|{0} comes with {1}.",
        "The {0} plan lacks {1}.|There is no {1} on {0}.|{0} does not include {1}.",
    ),
    (
        "Dish",
        "Risotto|Laksa|Falafel|Paella|Gnocchi",
        "nuts|dairy|gluten|egg|soy|shellfish",
        "The {0} contains {1}.|There is {1} in the {0}.",
        "The {0} is free of {1}.|The {0} has no {1}.|The {0} doesn't contain {1}.",
    ),
    (
        "Driver",
        "Driver 2|Driver 3|Driver 4|Driver 10",
        "Kernel 5|Kernel 6|Kernel 7|Kernel 11",
        "{0} is compatible with {1}.|{1} can be used with {0}.|{0} runs under {1}.",
        "{0} is incompatible with {1}.|{1} cannot be used with {0}.|{0} won't run under {1}.",
    ),
    (
        "Role",
        "Guest|Editor|Auditor|Owner|Member",
        "invite|publish|delete|comment|export",
        "The {0} role can {1}.|Anyone with the {0} role may {1}.",
        "The {0} role cannot {1}.|The {0} role isn't allowed to {1}.",
    ),
    (
        "Branch",
        "Northgate|Quayside|Airport|Old Town",
        "Friday|Saturday|Sunday|Monday",
        "The {0} branch is open on {1}.|On {1} you can visit {0}.",
        "The {0} branch is closed on {1}.|{0} does not open on {1}.",
    ),
    (
        "Lens",
        "Lens 35|Lens 50|Lens 85|Lens 200",
        "Mount A|Mount E|Mount RF|Mount Z",
        "{0} fits {1}.|{1} accepts {0}.",
        "{0} does not fit {1}.|{1} won't take {0}.",
    ),
)
TICKS = (("✓", "✗"), ("Yes", "No"), ("✅", "❌"), ("Y", "N"), ("true", "false"))
UNIT_KEYS = {"$": "usd", "€": "eur", "£": "gbp"}


def generated(rng: Random, maker: str) -> Iterator[Marked]:
    while True:
        yield {"records": records, "accounts": accounts, "matrices": matrix}[maker](rng)


def _pick(rng: Random, choices: str) -> str:
    return rng.choice(choices.split("|"))


def _markdown(rows: Sequence[Sequence[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _say(answer: Marked, sentence: str, word: str, tag: int) -> None:
    """Add a sentence in which `word` has `tag`."""
    start = len(answer.text) + sentence.lower().rindex(word.lower())
    answer.add(f"{sentence[0].upper()}{sentence[1:]} ", BACKED).mark(start, start + len(word), tag)


def records(rng: Random) -> Marked:
    """Things of one kind, as a table or as a tool's output. Some values are missing."""
    kind = rng.choice(KINDS)
    attributes = rng.sample([a for a in kind.attributes if not a.yearly], rng.randint(2, 3))
    stem = f"{rng.choice(('Item', 'Ticket', 'Unit', 'Lot', 'Account'))} {rng.randint(10, 900)}"
    coded = rng.random() < 0.3 and kind.pronoun == "It"
    absent, *names = dict.fromkeys(f"{stem}{n}" if coded else kind.name(rng) for n in rng.sample(range(10), 6))
    names = names[: rng.randint(2, 4)]
    values = {(name, a): a.value(rng) if rng.random() < 0.9 else None for name in names for a in attributes}
    if rng.random() < 0.5:
        rows = [[name, *(values[name, a] or "" for a in attributes)] for name in names]
        source = _markdown([["Name", *(a.label for a in attributes)], *rows])
    else:
        rows = [{"name": name} | dict(_field(a.label, values[name, a], rng) for a in attributes) for name in names]
        source = json.dumps(rng.choice((rows, {_pick(rng, "results|data|hits"): rows})), indent=rng.choice((None, 2)))
    answer = Marked("records", [source])
    for name, attribute in rng.sample(list(values), rng.randint(1, 2)):
        own, other = values[name, attribute], values[rng.choice(names), attribute] or attribute.value(rng)
        value = own if own and rng.random() < 0.45 else other
        wrong = CONTRADICTED if own and attribute.exclusive else UNSUPPORTED
        subject = absent if rng.random() < 0.08 else name
        sentence = f"{subject} {_pick(rng, attribute.wordings).format(value)}."
        _say(
            answer,
            sentence,
            *((subject, UNSUPPORTED) if subject == absent else (value, BACKED if value == own else wrong)),
        )
    return answer


def _field(label: str, value: str | None, rng: Random) -> tuple[str, object]:
    """A record often has the unit in its key, and a bare number for a value."""
    key = label.lower().replace(" ", "_")
    if value and (found := re.fullmatch(r"([$€£])?([\d,.]+)(?: (\w+))?", value)) and not (found[1] and found[3]):
        unit = UNIT_KEYS.get(found[1], found[3])
        return f"{key}_{unit}".lower() if unit else key, json.loads(found[2].replace(",", ""))
    return key, value


def accounts(rng: Random) -> Marked:
    name, year, sign = (
        f"{coined(rng)} {_pick(rng, 'plc|Inc|Holdings|Trust')}",
        rng.randint(2005, 2029),
        rng.choice("$€£"),
    )
    caption, form = rng.choice(list(SCALES)), rng.choice(PERIODS)
    periods = [form.format(year - n) for n in range(rng.randint(2, 3))]
    items = rng.sample(ITEMS.split("|"), rng.randint(2, 4))
    sizes = {item: rng.randint(150, 60_000) for item in items}
    cells = {(item, period): round(sizes[item] * rng.uniform(0.6, 1.4)) for item in items for period in periods}
    change = {item: round(100 * cells[item, periods[0]] / cells[item, periods[1]] - 100) for item in items}
    columns, has_change = periods[:: rng.choice((1, -1))], rng.random() < 0.4
    rows = [
        [item, *(f"{sign}{cells[item, period]:,}" for period in columns)]
        + [f"{change[item]}%" if change[item] >= 0 else f"({-change[item]}%)"] * has_change
        for item in items
    ]
    table = _markdown([[_pick(rng, "|Item"), *columns, *["Change"] * has_change], *rows])
    answer = Marked("accounts", [f"{name}{f' ({caption})' if caption else ''}\n\n{table}"])

    def written(cell: int) -> str:
        value = cell * SCALES[caption]
        word, size = rng.choice(
            [("", 1), *((w, s) for w, s in ((" million", 1e6), (" billion", 1e9)) if value >= 2 * s)][-2:]
        )
        return f"{sign}{value / size:,.{1 if size > SCALES[caption] else 0}f}{word}"

    for item in rng.sample(items, rng.randint(1, 2)):
        if change[item] and rng.random() < 0.3:
            is_right = rng.random() < 0.55
            verb = _pick(rng, UP if (change[item] > 0) == is_right else DOWN)
            rest = rng.choice((f" by {abs(change[item])}%", f" {abs(change[item])}%", ""))
            rest += rng.choice((f" in {periods[0]}", f" to {written(cells[item, periods[0]])} in {periods[0]}"))
            _say(answer, f"{item} {verb}{rest}.", verb, BACKED if is_right else CONTRADICTED)
            continue
        period = rng.choice(periods)
        taken = rng.choice(((item, period),) * 3 + ((item, rng.choice(periods)),) * 3 + ((rng.choice(items), period),))
        if taken == (item, period) or abs(cells[taken] / cells[item, period] - 1) > 0.08:
            sentence = _pick(rng, LEVELS).format(
                item=item.lower(), value=(value := written(cells[taken])), period=period, name=name
            )
            _say(answer, sentence, value, BACKED if taken == (item, period) else CONTRADICTED)
    return answer


def matrix(rng: Random) -> Marked:
    corner, down, across, affirmed, denied = rng.choice(MATRICES)
    rows, columns = (rng.sample(names.split("|"), rng.randint(2, 4)) for names in (down, across))
    holds, (tick, cross) = {(row, column): rng.random() < 0.5 for row in rows for column in columns}, rng.choice(TICKS)
    grid = [
        [corner, *columns],
        *([row, *(tick if holds[row, column] else cross for column in columns)] for row in rows),
    ]
    grid = grid if rng.random() < 0.6 else [["", *rows], *list(zip(*grid, strict=True))[1:]]
    title = {"Dish": "Allergens", "Branch": "Days open", "Role": "Permissions"}.get(corner) or _pick(
        rng, "Support|Availability|Overview"
    )
    answer = Marked("matrices", [f"# {title}\n\n{_markdown(grid)}"])
    for row, column in rng.sample(list(holds), rng.randint(1, 2)):
        affirms = holds[row, column] == (rng.random() < 0.6)
        sentence = _pick(rng, affirmed if affirms else denied).format(row, column)
        answer.add(f"{sentence} ", BACKED if affirms == holds[row, column] else BACKED | CONTRADICTED)
    return answer
