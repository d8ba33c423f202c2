"""Generate texts in which a fact belongs to one heading, speaker or ticked box, with answers that may misplace it."""

from collections.abc import Iterator
from random import Random

from facts import KINDS, Attribute, coined, person
from marked import AT_FAULT, BACKED, CONTRADICTED, NOTHING, UNSUPPORTED, Marked

ROLES = (
    "Landlord|Renter", "Nurse|Visitor", "Agent|Caller", "Teacher|Parent", "Host|Guest", "Mechanic|Driver",
    "Lawyer|Witness", "Coach|Player", "Adviser|Client", "Manager|Trainee", "Officer|Resident", "Buyer|Seller",
)  # fmt: skip
DEEDS = (
    "moved to {place} last spring|broke a wrist in {month}|paid {n}0 euros for it|lost the keys on Monday|sold a car"
    "|lived in {place} for {n} years|ran a marathon in {month}|had a cold yesterday|called twice this morning"
    "|will send the papers tomorrow|missed the train|quit smoking in {month}|booked a room in {place}"
    "|waited {n} hours|signed the form already|can come on Friday|worked for {place} Ltd"
    "|bought a new phone|adopted a dog|studied in {place}"
)
ASIDES = ("I {}.", "I {}.", "I {} myself.", "Well, I {}.", "You know, I {}.", "Funny, I {}.", "As for me, I {}.")
FILLERS = "How can I help?|Go on.|I see.|Thanks for coming in.|Anything else?|Right.|Tell me more.|Sure."
TASKS = (
    "the alarm|tested", "the invoice|paid", "the lease|renewed", "the budget|approved", "the logs|archived",
    "the deposit|returned", "the staff|trained", "the permit|issued", "the keys|handed over", "the data|encrypted",
    "the brakes|checked", "the venue|booked", "the references|verified", "the firewall|configured",
)  # fmt: skip
SECTIONS = (
    ("## {}\n", "- {}\n"),
    ("**{}**\n", "* {}\n"),
    ("### {}\n\n", "{}\n\n"),
    ("{}:\n", "- {}\n"),
    ("1. **{}**\n", "   - {}\n"),
    ("# {}\n", "{}\n"),
)
OF_ANY_PLACE = (
    "pool|sauna|wifi|laundry|gym|shuttle|delivery|coffee|storage|tuition|entry|insurance",
    "is free|is included|costs extra|is available|is open all year|must be booked|is provided|is closed in winter",
)


def scoped(rng: Random) -> Iterator[Marked]:
    while True:
        yield rng.choices((sections, dialogue, form), (3, 2, 1))[0](rng)


def _pick(rng: Random, choices: str) -> str:
    return rng.choice(choices.split("|"))


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def sections(rng: Random) -> Marked:
    """The source names each fact's subject. The answer leaves that to its headings."""
    kind, has_places = rng.choice(KINDS), rng.random() < 0.4
    places = (f"{coined(rng)} {_pick(rng, 'Lodge|Club|Campus|Park|House')}" for _ in range(3))
    names = list(dict.fromkeys(places if has_places else (kind.name(rng) for _ in range(3))))[: rng.randint(2, 3)]
    attributes: list[Attribute] = [attribute for attribute in kind.attributes if not attribute.yearly]
    things = rng.sample(OF_ANY_PLACE[0].split("|") if has_places else attributes, len(names))
    told, facts = [], []
    for name, thing in zip(names, things, strict=True):
        if isinstance(thing, str):
            facts.append(f"{_pick(rng, '|the ')}{thing} {_pick(rng, OF_ANY_PLACE[1])}")
            told.append(_sentence(rng.choice((f"{facts[-1]} at {name}", f"at {name}, {facts[-1]}"))))
        else:
            value = thing.value(rng)
            facts.append(rng.choice(("", f"{kind.pronoun} ")) + _pick(rng, thing.wordings).format(value))
            told.append(f"{name} {_pick(rng, thing.wordings).format(value)}.")
    answer, (heading, line) = Marked("sections", rng.choice((told, [" ".join(told)]))), rng.choice(SECTIONS)
    shift = rng.random() < 0.5
    for n in rng.sample(range(len(names)), len(names)):
        answer.add(heading.format(names[n]), BACKED | NOTHING)
        answer.add(f"{line.format(_sentence(facts[n - shift]))}\n", AT_FAULT if shift and len(names) > 1 else BACKED)
    return answer


def dialogue(rng: Random) -> Marked:
    is_named = rng.random() < 0.25
    speakers = [person(rng).split()[0] + f" {coined(rng)}" for _ in "12"] if is_named else rng.choice(ROLES).split("|")
    details = {"place": coined(rng), "month": _pick(rng, "March|June|October"), "n": rng.randint(2, 9)}
    deeds = [(rng.randrange(2), deed.format(**details)) for deed in rng.sample(DEEDS.split("|"), rng.randint(2, 3))]
    turns = []
    for who, deed in deeds:
        turns += [f"{speakers[1 - who]}: {_pick(rng, FILLERS)}"] * (rng.random() < 0.5)
        turns.append(f"{speakers[who]}: {rng.choice(('', 'Yes. ', 'OK. '))}{rng.choice(ASIDES).format(deed)}")
    (who, deed), is_right = rng.choice(deeds), rng.random() < 0.45
    subject = speakers[who if is_right else 1 - who]
    label = rng.choice((None, BACKED if is_right else UNSUPPORTED))
    answer = Marked("dialogue", ["\n".join(turns)], label=label).add("" if is_named else "The ", BACKED)
    return answer.add(subject if is_named else subject.lower(), BACKED if is_right else UNSUPPORTED).add(
        f" {deed}.", BACKED
    )


def form(rng: Random) -> Marked:
    tasks = [(*task.split("|"), rng.random() < 0.5) for task in rng.sample(TASKS, rng.randint(2, 4))]
    tick, blank = rng.choice((("☒", "☐"), ("☑", "☐"), ("[x]", "[ ]")))
    wording = _pick(rng, "{thing} {done}|{thing} {has} been {done}")
    layout = _pick(
        rng, "- {box} {task}|{box} {task}|{task} {box}|{task}: {box} Yes {other} No|{task}? Yes {box} No {other}"
    )

    def said(thing: str, done: str, wording: str) -> str:
        return _sentence(wording.format(thing=thing, done=done, has="have" if thing.endswith("s") else "has"))

    lines = [
        layout.format(task=said(thing, done, wording)[:-1], box=(blank, tick)[ticked], other=(tick, blank)[ticked])
        for thing, done, ticked in tasks
    ]
    thing, done, ticked = rng.choice(tasks)
    affirms = rng.random() < 0.75
    claim = said(thing, done, "{thing} {has} been {done}" if affirms else "{thing} {has} not been {done}")
    answer = Marked("form", ["\n".join([_pick(rng, "Handover|Sign-off sheet|Status"), "", *lines])])
    return answer.add(claim, BACKED if affirms == ticked else BACKED | CONTRADICTED)
