import pytest

from entails.readers import foreign_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Le ferry est de retour depuis lundi et il transporte des passagers.", "French"),
        ("El transbordador ha vuelto al servicio y lleva a los pasajeros por la bahía.", "Spanish"),
        ("Het veer is sinds maandag weer in de vaart.", "Dutch"),
        ("Паром снова ходит с понедельника.", "Russian"),
        ("渡轮已于周一恢复运营。", "Chinese"),
    ],
)
def test_other_languages_are_named(text, language):
    assert foreign_language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Yes.",
        "α-synuclein, β-catenin, γ-secretase: ΔΔG = 2 μM",
        "Name,City\nJan van der Berg,Los Angeles\nMaria de los Santos,Rio de Janeiro\nLuis del Río,Las Vegas",
        "Smith et al. 2020; Lee et al. 2021; Wu et al. 2022",
        "Locales: en es de fr se da el it",
        "EST, MIT, DES, UN, EL, SE, DA",
        "The sign says 渡轮已于周一恢复运营.",
        "x = y + z; w = e * v",
        "He wrote “il est dans la maison” in the margin, and that was all.",
    ],
)
def test_short_technical_and_tabular_english_passes(text):
    assert foreign_language(text) is None
