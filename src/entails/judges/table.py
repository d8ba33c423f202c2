"""The methods by name, and the calls that judge pairs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, Unpack, cast

from entails.batching import chunks
from entails.errors import InputError, find_name, require_type
from entails.options import MethodEntry, Options, load_method
from entails.readers.records import Pair
from entails.results import Judgement

_MEASURE = ("model", "threshold", "explain")
_META = MethodEntry("entails.judges.meta:MetaJudge", ("model", "explain", "causes", "counts"))
JUDGES = {
    "neural": MethodEntry("entails.verify.judge:NeuralJudge", (*_MEASURE, "precision")),
    "sagan": MethodEntry("entails.judges.sagan.judge:SaganJudge", (*_MEASURE, "one_sense")),
    "causal": MethodEntry("entails.judges.causal:CausalJudge", ("explain", "causes")),
    "causal-threshold": MethodEntry("entails.judges.causal:CausalThresholdJudge", (*_MEASURE, "causes")),
    "meta": _META,
    "meta-threshold": _META,
    "cosine": MethodEntry("entails.judges.lexical:CosineJudge", _MEASURE),
    "bleu": MethodEntry("entails.judges.lexical:BleuJudge", _MEASURE),
    "levenshtein": MethodEntry("entails.judges.lexical:LevenshteinJudge", _MEASURE),
    "glickman": MethodEntry("entails.judges.lexical:GlickmanJudge", (*_MEASURE, "counts")),
    "corley": MethodEntry("entails.judges.corley:CorleyJudge", (*_MEASURE, "counts")),
    "tree-edit": MethodEntry("entails.judges.tree_edit:TreeEditJudge", _MEASURE),
}


_OWN_SEARCHES = {"sagan": "entails.judges.sagan.judge:SaganSearch"}
METHODS = {
    "neural": MethodEntry("entails.verify.method:DefaultMethod", (*JUDGES["neural"].options, "calibration")),
    **{
        name: MethodEntry(_OWN_SEARCHES.get(name, "entails.judges.search:JudgedSearch"), (*judge.options, "top"))
        for name, judge in JUDGES.items()
        if name != "neural"
    },
    "bm25": MethodEntry("entails.judges.search:Bm25Search", ("top", "threshold", "explain")),
    "entities": MethodEntry("entails.judges.sagan.entities:EntitySearch", ("top", "explain")),
}
"""The ways to check a claim against documents."""

_SETTINGS = ("causes", "counts", "one_sense")
TRAINABLE = {
    name: MethodEntry(judge.path, tuple(option for option in judge.options if option in _SETTINGS))
    for name, judge in JUDGES.items()
    if name != "neural" and "model" in judge.options
}
"""The methods that have something to fit, with the options that bear on it."""


def two_way(id: str, margin: float, scores: dict[str, float], reasons: Iterable[str] = ()) -> Judgement:
    """Return the judgement that a margin makes: entailment above zero."""
    return Judgement(id, "entailment" if margin > 0 else "no_entailment", {**scores, "margin": margin}, tuple(reasons))


class Judge(Protocol):
    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        """Judge each pair, in order. A pair's judgement does not depend on the others."""


def load_judge(options: Options, fitted: object = None) -> Judge:
    """Return the judge that `options` name. `fitted`, a `Fitted`, takes the place of a model file."""
    loaded: Judge = load_method(JUDGES, options, *([fitted] if fitted else []))
    return loaded


def options_for(method: str, options: Options) -> Options:
    """Return those of `options` that the judge `method` uses, for a caller that holds the options of several."""
    used = find_name("method", method, JUDGES).options
    return cast(Options, {"method": method} | {name: value for name, value in options.items() if name in used})


def judge(text: str, hypothesis: str, **options: Unpack[Options]) -> Judgement:
    """Judge whether `text` entails `hypothesis`."""
    return next(judge_pairs([(text, hypothesis)], **options))


def judge_pairs(pairs: Iterable[Pair | tuple[str, str]], **options: Unpack[Options]) -> Iterator[Judgement]:
    """Judge each (text, hypothesis) pair, in order, as a stream."""
    require_type("pairs", pairs, Iterable, "a list")
    loaded = None
    for chunk in chunks(map(_to_pair, enumerate(pairs)), first=256, largest=2048):
        loaded = loaded or load_judge(options)  # after the first pairs, so that a bad file costs no download
        yield from loaded.judge(chunk)


def _to_pair(numbered: tuple[int, Pair | tuple[str, str]]) -> Pair:
    n, item = numbered
    if not isinstance(item, Pair):
        if not isinstance(item, tuple | list) or len(item) != 2:
            raise InputError(f"pair {n} is not a pair; give a tuple of a text and a hypothesis")
        item = Pair(str(n), *item)
    for part, text in (("text", item.text), ("hypothesis", item.hypothesis)):
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"the {part} of pair {item.id} is empty or not a string; give some text")
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"the {part} of pair {item.id} is not valid Unicode; give it as UTF-8") from error
    return item
