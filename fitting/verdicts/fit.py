"""Rebuild the default method's weights. Each stage starts from what the one before it left in the package.

    judge      the adapters of the judge and the ranker: an hour on 2 cores with bf16 instructions
    reader     the reader's adapter, on top of the judge's: 75 minutes
    decision   the two regressions, on sources that the adapters have not seen: a quarter of an hour
    fold       `judge` again without some of its claims, into a copy of the package. To measure on those claims:
               PYTHONPATH=WORK/fold python -m entails eval check WORK/fold/scifact.jsonl

DATA holds the public sets as files of cases, in the folders check, answers and tables. WORK keeps what an interrupted
stage needs to go on. All stages but `decision` need torch.
"""

import argparse
import shutil
from pathlib import Path

from entails.verify.method import WEIGHTS


def judge(data: Path, work: Path) -> None:
    _fit_judge(data / "check", work, WEIGHTS)


def fold(data: Path, work: Path) -> None:
    from fold import split

    split(data, work := work / "fold", work / "rest")
    package = WEIGHTS.parents[1]
    copy = shutil.copytree(package, work / package.name, dirs_exist_ok=True)
    _fit_judge(work / "rest", work, copy / WEIGHTS.relative_to(package))


def _fit_judge(sets: Path, work: Path, weights: Path) -> None:
    from adapters import RECIPES, fit_adapter
    from claims import load_items

    from examples import make_examples

    examples = make_examples(load_items(sets))
    for part, recipe in RECIPES.items():
        fit_adapter(recipe, examples[part], path := work / f"{part}.safetensors")
        shutil.copy(path, weights)


def reader(data: Path, work: Path) -> None:
    from reader import fit_reader, fitted_answers

    shutil.copy(fit_reader(data, work), WEIGHTS)
    Path(__file__).with_name("ragtruth-ids.txt").write_text("\n".join([*fitted_answers(work), ""]), encoding="utf-8")


def decision(data: Path, work: Path) -> None:
    from decisions import fit_decisions
    from lessons import marked_texts

    ids = sorted(answer.name for answer in marked_texts(data, "ragtruth", held_out=True))
    Path(__file__).with_name("ragtruth-decision-ids.txt").write_text("\n".join([*ids, ""]), encoding="utf-8")
    for name, fitted in fit_decisions(data):
        (WEIGHTS / f"{name}.json").write_text(fitted.to_json(), encoding="utf-8")


def main() -> None:
    stages = {stage.__name__: stage for stage in (judge, reader, decision, fold)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("stages", nargs="+", choices=stages, metavar="STAGE")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for name in arguments.stages:
        stages[name](arguments.data, arguments.work)


if __name__ == "__main__":
    main()
