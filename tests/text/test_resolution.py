import pytest

from entails.text.coreference import resolve, reword


@pytest.mark.parametrize(
    ("before", "sentence", "expected"),
    [
        (["Ivo Brandt joined Tessel in 2001."], "He left in May.", "Ivo Brandt left in May."),
        (["Ivo Brandt paints.", "His sister Ada Kohl sings."], "She won.", "Ada Kohl won."),
        (["Mr Brandt met Ms Kohl."], "She left.", "Ms Kohl left."),
        (["The old mill closed."], "Its wheel was sold.", "The old mill's wheel was sold."),
        (["The Rail Safety Board (RSB) met."], "The RSB agreed.", "The Rail Safety Board (RSB) agreed."),
        (["Ada Kohl sings."], "Kohl also acts.", "Ada Kohl also acts."),
        (["Tessel opened a plant."], "The firm is growing.", "The firm Tessel is growing."),
        (["The mill closed."], "It is likely that prices rise.", "It is likely that prices rise."),
        (["Peru grew.", "Peru Airlines flew."], "Peru voted.", "Peru voted."),
    ],
)
def test_rewording(before, sentence, expected):
    assert reword(sentence, resolve([*before, sentence])[-1]) == expected
