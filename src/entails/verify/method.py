"""The default method: a reader tags each word, and a judge takes a second look at whatever that leaves open."""

import re
from collections import defaultdict
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from entails.encoder.model import compile_model
from entails.encoder.spec import VECTOR_MODEL, Spec
from entails.errors import InputError
from entails.options import Options, Scorer, threshold_of
from entails.results import Finding
from entails.statements import Query, less_figures
from entails.text.comparison import compare
from entails.text.rows import names_another_cell
from entails.text.words import stems
from entails.verify.assessment import (
    Assessment,
    Candidate,
    JudgedPair,
    contradiction,
    differs_in_amount,
    entailment,
    relevance,
    signals,
    surely_contradicts,
    surely_entails,
)
from entails.verify.context import Excerpt, is_label, premise, read, with_needs
from entails.verify.decision import load_decision, logistic
from entails.verify.exact import derived, unfounded, worked_out
from entails.verify.findings import explain, to_finding
from entails.verify.judge import NEUTRAL, NeuralJudge, ScorerJudge
from entails.verify.reader import Reader, Tags
from entails.verify.retrieval import (
    AT_A_LOSS,
    Page,
    Ranker,
    Ranking,
    choose_together,
    covering,
    for_window,
    in_context,
    may_be_reworded,
    shortlist,
)

WEIGHTS = Path(__file__).with_name("weights")
THRESHOLD = 0.5

# The reader's log-odds that a claim is backed:
SURELY_BACKED = 2.0  # from which a sentence of an answer, or a claim of several, needs no judge
SURELY_NEW = -2.5  # below which no claim does, unless it may be contradicted
LIKELY_NEW = 0.0  # the same for a story, since the judge would take other stories' sentences for evidence
SETTLED = 2.5  # the size from which judging its sentences together would change nothing
COVERED = 0.6  # the share of a surely backed sentence's words from which its evidence needs no ranker
RIVAL = 0.6  # the share with which another sentence may dispute that evidence
# On unfamiliar text the ranker's order holds up better than its scale, so the best few are judged whatever they score.
FEWEST_ALONE = 2
MOST_ALONE = 6
LONG_CLAIM = 200  # characters, from which one sentence seldom settles it; nor does a row that is not among the best
RELEVANT = -0.5  # the ranker's log-odds from which a further sentence is judged alone
FAR_BEHIND = 4.0  # unless it trails the best by this much
LEADERS = 4
OPEN = 0.3  # the entailment, or half the contradiction, below which the best sentences leave nothing to follow up
UNRELATED = 0.97  # the probability of neutral from which a differing amount is not looked into
SCATTERED = 3  # documents among the leaders, from which none stands out
TELLING = 0.25  # the share of a claim's words above which a title speaks for the sentences under it
FAINT = 0.2  # the relevance, or twice the entailment, below which a sentence is beside the point

_NAME = re.compile(r"[a-z] [A-Z][a-z]")

Asking = Generator[Sequence[tuple[str, str]] | Page, Any, None]
"""Yields pairs for the judge or a page for the reader, and is sent what they make of it."""


class DefaultMethod:
    """Another model, or a user's scorer, has no tags. It takes the second look alone, under a decision of its own."""

    def __init__(self, options: Options, scorer: Scorer | None = None) -> None:
        model, calibration = options.get("model"), options.get("calibration")
        default = load_decision(WEIGHTS / ("stock.json" if model or scorer else "adapted.json"))
        self.decision = load_decision(calibration, default) if calibration else default
        if calibration and self.decision.model != model:
            remedy = f"--model {self.decision.model}" if self.decision.model else "no --model"
            raise InputError(f"{calibration}: fitted for another model; use it with {remedy}, or calibrate again")
        threshold = threshold_of(options)
        self.threshold = THRESHOLD if threshold is None else threshold
        self.explains = options.get("explain", False)
        adapters = () if model or scorer else (WEIGHTS / "judge.safetensors", WEIGHTS / "reader.safetensors")
        self.reader = Reader(adapters, options.get("precision", "int8")) if adapters else None
        self.judge = ScorerJudge(scorer) if scorer else NeuralJudge(options, *adapters[:1])
        self.ranker = Ranker(WEIGHTS / "ranker.safetensors")
        compile_model(Spec(VECTOR_MODEL, "tokens"))  # only larger sources load it

    def assess(self, queries: Sequence[Query]) -> list[Assessment]:
        """Assess each claim. They share each round of model calls, and do not influence one another."""
        assessments = [Assessment(query) for query in queries]
        ranker, judge, reader = self.ranker, self.judge, self.reader
        if reader:
            _read_answers(assessments, reader)
        unsettled = [one for one in assessments if not one.is_skipped and not one.nearest]
        unsettled = _less_plain_news(unsettled)
        shortlists = zip(unsettled, shortlist([one.query for one in unsettled], ranker), strict=True)
        replies: dict[Asking, Any] = {
            _SecondLook(one, *found, bool(reader)).run(): None for one, found in shortlists if found.ranking
        }
        while asked := {look: question for look, reply in replies.items() if (question := _resumed(look, reply))}:
            pages = [page for page in asked.values() if isinstance(page, Page)]
            pairs = [pair for pairs in asked.values() if not isinstance(pairs, Page) for pair in pairs]
            tags, rows = iter(reader.read(pages) if reader else ()), iter(judge.probabilities(pairs))
            replies = {
                look: next(tags) if isinstance(q, Page) else [next(rows) for _ in q] for look, q in asked.items()
            }
        return assessments

    def check(self, queries: Sequence[Query]) -> list[Finding]:
        return [self.decide(assessment) for assessment in self.assess(queries)]

    def decide(self, assessment: Assessment) -> Finding:
        if assessment.is_skipped:
            return Finding("skipped", None, reasons=("It asserts nothing.",))
        if not assessment.is_decidable:
            return to_finding(assessment, 0.0, 0.0, self.threshold, ())
        found = signals(assessment)
        support, conflict = self.decision.probabilities(assessment.query.claim, found)
        working = explain(assessment, found) if self.explains else ()
        return to_finding(assessment, support, conflict, self.threshold, working)


def _resumed(look: Asking, reply: object) -> Sequence[tuple[str, str]] | Page | None:
    try:
        return look.send(reply)
    except StopIteration:
        return None


def _read_answers(assessments: Sequence[Assessment], reader: Reader) -> None:
    """Tag each window of an answer, or of a claim of several sentences. Other claims wait for the ranker's passages."""
    waiting = defaultdict(list)
    for one in assessments:
        wording = one.query.wording
        if wording and wording.is_read_whole:
            for window in wording.windows:
                waiting[one.query.index, window].append((one, wording))
    pages = [for_window(*place) for place in waiting]
    for page, tags, sentences in zip(pages, reader.read(pages), waiting.values(), strict=True):
        for one, wording in sentences:
            one.tags = tags.within(wording.words).after(one.tags)
            one.read = [*one.read, *page.passages]
            own = [one.query.claim] if wording.in_answer else page.workings
            one.workings = [*one.workings, *(working for claim in own for working in page.workings.get(claim, ()))]
    for one in assessments:
        if one.tags and not one.is_skipped:
            _check_figures(one)
        if not one.is_skipped and not one.query.is_reply and _is_surely_backed(one):
            words = set(stems(one.query.claim))
            cover = {n: supplied for n, supplied in covering(one.query.index, one.read, words) if len(supplied) > 1}
            if sum(map(len, cover.values())) >= COVERED * len(words) and not _has_rival(one, list(cover)):
                one.nearest = dict.fromkeys(cover, logistic(one.backed))


def _less_plain_news(assessments: list[Assessment]) -> list[Assessment]:
    """Most of a feed is new. What is surely so is ranked only if its meaning finds what its words did not."""
    new = [one for one in assessments if one.query.in_archive and _is_surely_new(one)]
    for one, is_open in zip(new, may_be_reworded([one.query for one in new], [one.read for one in new]), strict=True):
        if not is_open:
            one.nearest = dict.fromkeys(one.read[:1], 0.0)
    return [one for one in assessments if not one.nearest]


def _is_surely_new(found: Assessment) -> bool:
    least = LIKELY_NEW if found.query.in_archive else SURELY_NEW
    return bool(found.tags and found.backed < least and found.tags.conflict < least / 2)


def _check_figures(found: Assessment) -> None:
    """Code has the last word on a figure that it has worked out. A page number in a citation is no figure."""
    if wording := found.query.wording:
        if found.tags:
            found.tags = found.tags.without(derived(wording, found.workings)) or found.tags
        places = unfounded(found.query.index, wording, found.read, found.workings)
        found.unfounded = [
            p for p in places if not (found.tags and (own := found.tags.within([p])) and own.asserts < 0)
        ]


def _is_surely_backed(found: Assessment) -> bool:
    fits = not found.unfounded and all(working.holds is not False for working in found.workings)
    return found.query.is_read_whole and fits and found.backed >= SURELY_BACKED and not _in_row_of_figures(found)


def _in_row_of_figures(found: Assessment) -> bool:
    """Whether the claim may have taken a figure from the wrong column of a row that was read."""
    sentences = (found.query.index.passages[number].sentence for number in found.read)
    return any(s.kind == "row" and names_another_cell(s.text, found.query.claim) for s in sentences)


def _has_rival(found: Assessment, evidence: Sequence[int]) -> bool:
    """Whether another of the sentences that were read has most of the claim's words."""
    words, others = set(stems(found.query.claim)), [number for number in found.read if number not in evidence]
    _, supplied = next(covering(found.query.index, others, words), (0, set()))
    return len(supplied) >= RIVAL * len(words)


class _SecondLook:
    """One claim's questions. It asks no more than the answers so far leave open."""

    def __init__(self, assessment: Assessment, ranking: Ranking, reworded: Sequence[int], has_reader: bool) -> None:
        self.found, self.has_reader = assessment, has_reader
        self.claim, self.index = assessment.query.claim, assessment.query.index
        self.words = set(stems(self.claim))
        ranking = [hit for hit in ranking if not is_label(self.index, hit[0], self.words)] or ranking
        # A stray from another document would fill a free place, and sway the judge.
        home = self._document(ranking[0][0])
        self.ranking = [(n, odds) for n, odds in ranking if odds > AT_A_LOSS or self._document(n) == home]
        if assessment.query.in_archive:  # stories are not pieced together
            homes = {home} if _is_surely_new(assessment) else set(map(self._document, assessment.read))
            self.ranking = [hit for hit in ranking if self._document(hit[0]) in homes] or ranking[:1]
        self.ranked = [number for number, _ in self.ranking]
        odds = {} if assessment.query.in_archive else dict(ranking)
        self.reworded = [(number, odds[number]) for number in reworded if number in odds]

    def run(self) -> Asking:
        found, (best, rank_odds) = self.found, self.ranking[0]
        if not found.tags and not found.query.is_reply and self._is_scattered():
            yield from self._likeliest()
            if all(max(relevance(c), 2 * entailment(c.pair)) < FAINT for c in found.alone):
                return
        found.chosen = choose_together(self.index, self.ranked, LEADERS, self.claim)
        if best not in found.read and not _is_surely_backed(found):
            yield from self._read()
        if not found.query.in_archive and _is_surely_new(found) and self._names_its_subject(best):
            yield from self._read_bare()
        if self._needs_no_judge():
            found.alone, found.nearest = [], {best: logistic(rank_odds)}
            return

        yield from self._likeliest()
        yield from self._read_apart()
        if self._is_in_doubt():
            found.together = self._pair(found.chosen, [working.statement for working in found.workings])
            [found.together.judged] = yield [(found.together.comparison.harmonised, self.claim)]
        if self._is_open():
            further = [hit for hit in self.ranking if hit[1] > max(RELEVANT, rank_odds - FAR_BEHIND)]
            is_long = found.query.is_read_whole and len(self.claim) > LONG_CLAIM
            is_dear = is_long or self.index.passages[best].sentence.kind == "row"
            yield from self._each_alone(further[: FEWEST_ALONE + 1 if is_dear else MOST_ALONE])
            if all(entailment(candidate.pair) >= 0.5 for candidate in found.alone):  # one more may yet dissent
                yield from self._each_alone([*further, *self._next_on_subject(further)])
            yield from self._each_alone(self._lenders())
            yield from self._check_dissent()
            yield from self._without_titles()

    def _likeliest(self) -> Asking:
        """Judge the best few. If they settle nothing, go on to those that may say it in other words."""
        yield from self._each_alone(self.ranking[:FEWEST_ALONE])
        if not any(surely_entails(c) or surely_contradicts(c) for c in self.found.alone):
            yield from self._each_alone(self.reworded)

    def _is_scattered(self) -> bool:
        """No document stands out, so the claim is likely new, which two short questions can settle."""
        return len(set(map(self._document, self.ranked[:LEADERS]))) >= SCATTERED

    def _read(self) -> Asking:
        """Tag the claim on its own best passages. Any earlier tags lacked the best one, so the kinder tags count."""
        found, wording = self.found, self.found.query.wording
        passages = in_context(self.index, found.chosen, self.claim)
        found.workings = found.workings or worked_out(self.index, self.claim, self.ranked)
        found.read = [*found.read, *passages]
        if wording and self.has_reader and len(wording.alone) == 1:
            tags: Tags = yield Page(wording.alone[0], self.index, passages, {self.claim: found.workings})
            if (own := tags.within(wording.words)) and (not found.tags or own.backed > found.backed):
                found.tags = own
        _check_figures(found)

    def _read_apart(self) -> Asking:
        """Other documents that have the claim's words can hide a sentence that says it in its own, or a headline."""
        found = self.found
        best = max(found.alone, key=lambda candidate: entailment(candidate.pair))
        is_hidden = self._has_strays() or best.excerpt.number not in found.read
        if surely_entails(best) and found.backed < SURELY_BACKED and is_hidden and not self._dissenters():
            home = self._document(best.excerpt.number)
            ranked = dict.fromkeys(n for n in [best.excerpt.number, *self.ranked] if self._document(n) == home)
            found.chosen = choose_together(self.index, list(ranked), LEADERS, self.claim)
            yield from self._read()

    def _has_strays(self) -> bool:
        return not self.found.query.in_archive and len(set(map(self._document, self.found.read))) > 1

    def _names_its_subject(self, number: int) -> bool:
        """Whether a sentence has the claim's words, a name among them, but another figure."""
        rest, text = " , ".join(less_figures(self.claim)), self._text(number)
        has_words = set(stems(rest)).issubset(stems(text))
        return has_words and bool(_NAME.search(rest) and compare(self.claim, text).conflicting)

    def _read_bare(self) -> Asking:
        """Such a claim does not depend on its text, which the reader may have taken for another story."""
        if (wording := self.found.query.wording) and wording.in_answer and not wording.question:
            passages = in_context(self.index, self.found.chosen[:1], self.claim)
            tags: Tags = yield Page(replace(wording.alone[0], context=""), self.index, passages, {})
            if (own := tags.within(wording.words)) and own.backed < 0 < own.conflict:
                self.found.tags = own

    def _needs_no_judge(self) -> bool:
        """The judge cannot tell what "No." or "B" says, and adds little where the reader is sure."""
        found, (best, rank_odds) = self.found, self.ranking[0]
        if not found.tags or found.query.is_reply:
            return bool(found.tags)
        if _is_surely_new(found):
            return not (self.reworded or self._has_strays())
        return _is_surely_backed(found) and rank_odds > RELEVANT and not _has_rival(found, [best])

    def _is_in_doubt(self) -> bool:
        """The reader is unsure, or takes for false what one sentence entails."""
        found = self.found
        return abs(found.backed) < SETTLED or (found.backed < 0 and any(map(surely_entails, found.alone)))

    def _is_open(self) -> bool:
        found = self.found
        against = [contradiction(c.pair) * relevance(c) for c in found.alone]
        against += [contradiction(found.together)] if found.together else []
        leaning = max(max(against) / 2, *map(entailment, found.pairs))
        return leaning >= OPEN or bool(found.tags and max(found.backed, found.tags.conflict) > 0)

    def _next_on_subject(self, taken: Ranking) -> Ranking:
        """Beside a sentence in the claim's own words, the ranker thinks little of one that denies it in others."""
        shared = ((hit, self.words.intersection(stems(self._text(hit[0])))) for hit in self.ranking if hit not in taken)
        return [(n, max(odds, 0.0)) for (n, odds), words in shared if len(words) >= RIVAL * len(self.words)][:1]

    def _lenders(self) -> Ranking:
        """Return the sentences that a candidate was read with, and may owe its stance to."""
        decided = (c for c in self.found.alone if c.excerpt.is_borrowed and c.pair.judged[NEUTRAL] < 0.5)
        return list({number: c.rank_odds for c in decided for number in sorted(c.excerpt.needs)}.items())

    def _dissenters(self) -> list[Candidate]:
        return [c for c in self.found.alone if contradiction(c.pair) >= 0.5 and relevance(c) >= FAINT]

    def _check_dissent(self) -> Asking:
        """The judge sees little of a story, so the reader checks that a dissenting sentence is not about another."""
        found, wording = self.found, self.found.query.wording
        if not (found.tags and wording and len(wording.alone) == 1 and any(map(surely_entails, found.alone))):
            return
        agreeing = {candidate.excerpt.number for candidate in filter(surely_entails, found.alone)}
        for candidate in self._dissenters():
            passages = in_context(self.index, [candidate.excerpt], self.claim, opening_only=True)
            passages = {number: text for number, text in passages.items() if number not in agreeing}
            tags: Tags = yield Page(wording.alone[0], self.index, passages, {})
            if own := tags.within(wording.words):
                most = 0 if surely_contradicts(candidate) else SURELY_NEW
                found.dissents[candidate.excerpt.number] = own.backed < most and own.conflict > SURELY_NEW

    def _without_titles(self) -> Asking:
        """Under a title that has much of the claim, any sentence seems to be evidence. See what each says by itself."""
        relevant = [candidate.excerpt for candidate in self.found.alone if relevance(candidate) >= FAINT]
        shared = ((one, self.words.intersection(stems(self.index.passages[one.number].title))) for one in relevant)
        titled = [excerpt for excerpt, words in shared if len(words) > TELLING * len(self.words)]
        if len(titled) > 1:
            self.found.untitled = pairs = {one.number: self._pair([one], titled=False) for one in titled}
            rows = yield [(pair.comparison.harmonised, self.claim) for pair in pairs.values()]
            for pair, row in zip(pairs.values(), rows, strict=True):
                pair.judged = row

    def _each_alone(self, hits: Ranking) -> Asking:
        """Judge each sentence once. Where its amount differs, ask whether the claim's amount would settle it."""
        judged = {candidate.excerpt.number for candidate in self.found.alone}
        excerpts = [(read(self.index, number, self.claim), odds) for number, odds in hits if number not in judged]
        self.found.alone += (alone := [Candidate(excerpt, odds, self._pair([excerpt])) for excerpt, odds in excerpts])
        if pairs := [candidate.pair for candidate in alone]:
            rows = yield [(pair.comparison.harmonised, self.claim) for pair in pairs]
            for pair, row in zip(pairs, rows, strict=True):
                pair.judged = row
        if pairs := [pair for pair in pairs if differs_in_amount(pair) and pair.judged[NEUTRAL] < UNRELATED]:
            rows = yield [(pair.comparison.corrected, self.claim) for pair in pairs]
            for pair, row in zip(pairs, rows, strict=True):
                pair.corrected = row

    def _pair(self, excerpts: list[Excerpt], workings: Sequence[str] = (), *, titled: bool = True) -> JudgedPair:
        text = " ".join([premise(self.index, with_needs(self.index, excerpts), self.words, titled=titled), *workings])
        return JudgedPair(self.claim, compare(self.claim, text))

    def _text(self, number: int) -> str:
        return self.index.passages[number].sentence.text

    def _document(self, number: int) -> str:
        return self.index.passages[number].document
