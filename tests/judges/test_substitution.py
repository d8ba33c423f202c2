from entails.judges.parses import parse_sentences
from entails.judges.sagan.substitution import substitute


def rewritten(*sentences):
    found = substitute(parse_sentences(sentences), range(len(sentences)))
    return [" ".join(word.text for word in sentence.words if word.tag != "PUNCT") for sentence in found]


def test_mentions_come_from_entities_and_the_parse():
    [parse] = parse_sentences(["Maria Lopez sold the old mill to her neighbours."])
    assert [(m.text, m.kind, m.role) for m in parse.mentions] == [
        ("Maria Lopez", "name", "subject"),
        ("the old mill", "nominal", "object"),
        ("her", "pronoun", "other"),
        ("neighbours", "nominal", "other"),
    ]


def test_a_pronoun_and_a_surname_become_the_full_name():
    found = rewritten("Maria Lopez runs a bakery.", "She won a prize.", "Lopez is a baker.")
    assert found == ["Maria Lopez runs a bakery", "Maria Lopez won a prize", "Maria Lopez is a baker"]


def test_an_apposition_is_one_reference_as_in_the_paper():
    found = rewritten("Bobby Fischer, the chess champion, lives in Iceland.", "Fischer is a master.")
    assert found[1] == "Bobby Fischer the chess champion is a master"


def test_the_appended_hypothesis_can_supply_the_longest_reference():
    assert rewritten("Ana Ruiz sang.", "Ana Ruiz, a nurse, sang well.")[0] == "Ana Ruiz a nurse sang"


def test_of_two_references_of_one_length_the_first_wins():
    assert rewritten("A UK firm failed.", "This firm was old.") == ["A UK firm failed", "A UK firm was old"]
