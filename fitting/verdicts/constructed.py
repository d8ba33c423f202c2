"""Answers whose labels hold by construction: JSON, repetitions, and replies of a word or a letter."""

import json
import re
from random import Random

from marked import BACKED, CONTRADICTED, NOTHING, PREFIXES, SLOT, UNSUPPORTED, Marked, Record

from entails.text.document import Document
from entails.text.sentences import split_sentences
from entails.text.words import STOP_WORDS

ANSWER_KEYS = (
    "answer",
    "response",
    "result",
    "summary",
    "text",
    "output",
    "final_answer",
    "reply",
    "content",
    "message",
)
ABOUT_THE_ANSWER = {
    "confidence|certainty|confidence_level|reliability|score|relevance":
        ("medium", "low", "High", "very high", 0.92, 0.7, 85),
    "citations|references|source_ids|used_documents|chunks|source|cited":
        (["kb-12"], [1, 3], "passage 2", ["a.pdf", "faq"], ["s1"]),
    "found|answerable|grounded|success|needs_review|has_answer|is_complete": (True, False),
    "status|type|format|kind|language|role|tone":
        ("ok", "answer", "success", "en", "factual", "assistant", "neutral"),
    "follow_up|next_question|prompt": ("Anything else?", "Shall I go into more detail?", "Do you want the full list?"),
}  # fmt: skip
# Ways to ask about a statement, {0}, or {1} in mid-sentence; then the replies that affirm it, and those that deny it.
ASKINGS = (
    (
        "{0}. T or F?|Say whether this is true or false: {0}|True or false? {0}.|{0} (true/false)",
        "True|true|It's true|TRUE",
        "False|false|It's false|FALSE",
    ),
    (
        "Decide if true or false - {0}.|Fact check: {0}.|Statement: {0}. Is the statement true?",
        "True|That is true|Accurate",
        "False|That is false|Not true",
    ),
    (
        "Is it true that {1}?|Is it the case that {1}?|{0}, right?|Can you confirm that {1}?",
        "Yes|Yep|Yes, it is|Correct",
        "No|Nope|No, it isn't|Not so",
    ),
    ("{0}. Correct or incorrect?|I heard that {1}. Am I right?", "Correct|Right|Yes", "Incorrect|Wrong|No"),
)
RESTATING = ("", "", "", "", "In short: ", "To sum up: ", "So: ", "Again: ", "Note: ")
PREMISES = ("{}, right?", "I read this: {}. Can you confirm it?", "{}. Tell me more.", "Check: {}", "Is this so? {}.")
OPTION_FORMS = (("{}) {}", "\n"), ("{}. {}", "\n"), ("({}) {}", " "), ("{}: {}", "\n"), ("{}) {}", "  "))


def repeating(answer: Marked, rng: Random) -> Marked:
    """Say a sentence again, by preference a faulty one, in the answer or in the question. That does not back it."""
    sentences = [s for s in split_sentences(Document("", answer.text)) if len(s.text.split()) > 3]
    faulty = [s for s in sentences if any(not tags & (BACKED | NOTHING) for tags in answer.allowed[s.start : s.end])]
    if not sentences:
        return answer
    sentence = rng.choice(faulty if faulty and rng.random() < 0.85 else sentences)
    if not answer.question and answer.about is None and rng.random() < 0.2:
        answer.question = rng.choice(PREMISES).format(sentence.text.rstrip("."))
        return answer
    again = Marked(answer.name, answer.sources).add(rng.choice(RESTATING), BACKED | NOTHING)
    for word in re.finditer(r"\S+\s*", answer.text[sentence.start : sentence.end]):
        tags = answer.allowed[sentence.start + word.start() : sentence.start + word.end()]
        if set(tags) != {BACKED} or word[0].strip().lower() not in ("the", "a", "also", "that") or rng.random() < 0.7:
            again.text, again.allowed = again.text + word[0], again.allowed + tags
    gap = rng.choice((" ", "\n", "\n\n", "\n\n"))
    first, second = (
        (answer, again) if again.text[0] != answer.text[sentence.start] or rng.random() < 0.6 else (again, answer)
    )
    answer.text, answer.allowed = (
        first.text + gap + second.text,
        [*first.allowed, *[NOTHING] * len(gap), *second.allowed],
    )
    return answer


def in_json(answer: Marked, rng: Random) -> Marked:
    """Put an answer into an object, beside fields that are only about the answer."""
    wrapped = Marked(answer.name, answer.sources, question=answer.question)
    extras = [(rng.choice(keys.split("|")), rng.choice(values)) for keys, values in ABOUT_THE_ANSWER.items()]
    fields = rng.sample([(rng.choice(ANSWER_KEYS), None), *rng.sample(extras, count := rng.randint(0, 3))], count + 1)
    indent, fence = rng.choice(("", "\n  ")), rng.choice(("", "", "```"))
    wrapped.add(f"{fence}json\n{{" if fence else "{", NOTHING)
    for n, (key, value) in enumerate(fields):
        wrapped.add(f'{", " * bool(n)}{indent}"{key}": ', NOTHING)
        if value is not None:
            wrapped.add(json.dumps(value), NOTHING)
            continue
        wrapped.add('"', NOTHING)
        for character, allowed in zip(answer.text, answer.allowed, strict=True):
            wrapped.add(json.dumps(character, ensure_ascii=False)[1:-1], allowed)
        wrapped.add('"', NOTHING)
    return wrapped.add(f"{indent[:1]}}}\n{fence}", NOTHING)


def as_reply(case: Record, claim: Record, rng: Random) -> Marked:
    """Ask whether a labelled claim holds, and reply with a word or two."""
    forms, *replies = rng.choice(ASKINGS)
    text = claim["text"].strip().rstrip(".")
    lower = text[0].lower() + text[1:] if text.split()[0].lower() in STOP_WORDS else text
    answer = Marked(case["id"], case["sources"], question=rng.choice(forms.split("|")).format(text, lower))
    denies = rng.random() < 0.55
    right = BACKED if denies == (claim["label"] == "contradicted") else CONTRADICTED
    reply = rng.choice(replies[denies].split("|")) + rng.choice(("", "."))
    return answer.add(reply, UNSUPPORTED if claim["label"] == "unsupported" else right)


def as_choice(case: Record, rng: Random) -> Marked | None:
    """Turn a written reply that has one right and some wrong forms into a question with lettered options."""
    slot = SLOT.fullmatch(case["answer"])
    forms = [form for form in slot[1].split("|") if 0 < len(form.split()) < 6 and form[:2] != "n:"] if slot else []
    right, wrong = (
        [form for form in forms if form[:2] not in PREFIXES],
        [form for form in forms if form[:2] in PREFIXES],
    )
    if not (right and wrong and re.fullmatch(r"(?:Wh|How)[^\n()]*\?", case["question"])):
        return None
    options = rng.sample([rng.choice(right), *wrong[:3]], len(wrong[:3]) + 1)
    letters, (form, gap) = rng.choice(("ABCD", "ABCD", "abcd", "1234")), rng.choice(OPTION_FORMS)
    listed = (form.format(letters[n], re.sub(r"^[uc]:|\.$", "", option)) for n, option in enumerate(options))
    chosen = rng.choice([n for n, option in enumerate(options) if (option in right) == (rng.random() < 0.5)] or [0])
    answer = Marked(case["id"], case["sources"], question=gap.join([case["question"], *listed]))
    reply = rng.choice(("{}", "{}", "({})", "{}.", "Option {}", "Answer: {}")).format(letters[chosen])
    return answer.add(reply, PREFIXES.get(options[chosen][:2], BACKED))
