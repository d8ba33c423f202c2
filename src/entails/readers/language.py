"""Telling that a text is clearly not English. In doubt, it is English."""

import re
from collections import Counter

from entails.errors import InputError

_ENGLISH = """
    the of and to is are was were be been has have had that this these those with for from by at it its not or as
    which who what when where how they their he she his her we our you your will would can may shall should than then
    there about into after before between said says means also but if all any each more only
"""
# Function words, less those that are also English words or common parts of names (die, van, de, la, per, con).
_FOREIGN = {
    "German": """und ist nicht das ein eine einen einem einer eines dem den des der auf für sich wird wurde werden sind
        auch nach bei aus zum zur im über oder aber wir sie ich dass seit hatte haben kann noch nur mit zu wieder""",
    "French": """le les des du une est et dans pour qui que sur avec sont été être pas aux au ce cette ces il elle ils
        nous vous ses leur mais ou où à par depuis très ont était un en ne se""",
    "Spanish": """el los las del que una un es está están por para en y se su sus como más pero fue fueron ha han
        este esta desde entre sobre también muy tiene hasta lo al""",
    "Portuguese": """os uma um não que para com em na nos nas da dos das é são foi foram ao à pelo pela mais como seu
        sua está também tem e se""",
    "Italian": """il gli che è della delle degli dei nel nella una un sono stato stata anche più alla dal dalla sul
        sulla questo questa ha hanno di e si le lo""",
    "Dutch": """het een en niet zijn voor op dat aan ook naar bij uit wordt werd worden heeft hebben deze maar om te
        ze wij zij nog sinds weer""",
    "Swedish, Danish or Norwegian": """och og att är er på som för av af ett det den inte ikke ikkje har med til från
        fra var blev ble och också også en om""",
    "Polish, Czech or Slovak": """się nie jest są na że od przez dla oraz jak ale był była było który która w z je se
        jsou že byl byla pro jako který která také sa v""",
    "Finnish": "ja ei että oli ovat se hän mutta myös kun kuin joka tämä ole sekä tai olla sen jotka sitä tämän vain",
    "Turkish": "ve bir bu için ile olarak olan daha çok gibi sonra kadar ancak değil da her",
    "Indonesian": "yang dan di ini itu dengan untuk tidak dari dalam akan pada adalah ke oleh juga telah",
    "Romanian": "și şi în este sunt cu pe pentru din că nu fost mai să un",
    "Hungarian": "az és hogy nem egy meg volt csak még már vagy szerint után",
    "Vietnamese": "và của là có không được trong cho với các những một này đã người",
}
# English function words that are as common in these languages.
_SHARED = {
    "German": {"was", "will", "also", "her"},
    "Portuguese": {"as", "for"},
    "Dutch": {"is", "was", "of", "we", "had"},
    "Swedish, Danish or Norwegian": {"at", "for", "her", "have", "by", "all"},
    "Polish, Czech or Slovak": {"to", "by", "we"},
    "Hungarian": {"is"},
}
_ENGLISH_WORDS = frozenset(_ENGLISH.split())
_FOREIGN_WORDS = {language: frozenset(words.split()) for language, words in _FOREIGN.items()}
_WORD = re.compile(r"(?<![\w./@=-])[^\W\d_]+(?![\w/@=-]|\.\w)")
_OPENING_WORD = re.compile(r"(?:^|[.!?] )([A-Z][a-z]+) ")
_LETTER = re.compile(r"[^\W\d_]")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1cff\u1f00-\u1fff\u3040-\ud7ff]")
_WINDOWS, _WINDOW_SIZE = 16, 600


def foreign_language(text: str) -> str | None:
    """Describe the language of a text that is clearly not English, else return None.

    It takes evidence of another language, never just a lack of English, so that names, code and figures pass.

    >>> foreign_language("Die Fähre ist seit Montag wieder in Betrieb und fährt auf der alten Route.")
    'German'
    >>> foreign_language("Ursula von der Leyen, Rio de Janeiro, Les Misérables")
    """
    sample = _sample(text)
    if sum(map(sample.count, (" the ", " and ", " of "))) * 120 > len(sample):
        return None
    words = _WORD.findall(sample)
    english = sum(word.lower() in _ENGLISH_WORDS for word in words)
    other_script = len(_OTHER_SCRIPT.findall(sample))
    if other_script >= max(8, 0.6 * len(_LETTER.findall(sample)), 60 * english):
        return "a language in another script"
    return _by_function_words(sample, words, english)


def require_english(text: str, where: str) -> None:
    if language := foreign_language(text):
        raise InputError(f"{where}: the text is not English (it looks like {language}); translate it first")


def _by_function_words(sample: str, words: list[str], english: int) -> str | None:
    # A capital marks a name or an abbreviation, except where a sentence opens.
    counts = Counter(words) + Counter(word.lower() for word in _OPENING_WORD.findall(sample))
    found = {language: counts.keys() & known for language, known in _FOREIGN_WORDS.items()}
    totals = {language: sum(counts[word] for word in seen) for language, seen in found.items()}
    language = max(totals, key=totals.__getitem__)
    distinct = sum(len(word) > 1 or not word.isascii() for word in found[language])
    enough = distinct >= (3 if len(words) < 60 else 5) and totals[language] >= 0.1 * len(words)
    english -= sum(counts[word] for word in _SHARED.get(language, ()))
    return language if enough and totals[language] > 4 * english else None


def _sample(text: str) -> str:
    if len(text) <= _WINDOWS * _WINDOW_SIZE:
        return text
    step = len(text) // _WINDOWS
    return " ".join(text[index * step : index * step + _WINDOW_SIZE] for index in range(_WINDOWS))
