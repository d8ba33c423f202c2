"""Rebuild the default method's weights, and print their cross-validated scores.

    python fitting/verdicts/fit.py DATA RTE WORK

DATA holds scifact.jsonl, contractnli.jsonl, wice.jsonl and qags.jsonl as labelled cases. RTE holds the development
files of RTE-1 to RTE-3. WORK keeps each run's adapters, so that an interrupted fit goes on where it stopped.
Needs torch and transformers. A run takes minutes on a GPU and hours on a CPU, and there are nine.
"""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path

from claims import load_items
from decisions import decide, report
from runs import FINAL_RUN, FOLD_RUNS, SET_RUNS, assess_run, fit_run

from entails.corpus.neural import WEIGHTS
from examples import make_examples

INVENTED_CASES = 450  # enough for the decision


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("data", "rte", "work"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    items = load_items(arguments.data, arguments.rte)
    examples = make_examples(items)
    for run in (*FOLD_RUNS, *SET_RUNS, FINAL_RUN):
        fit_run(arguments.work / run, examples)
    items = [i for i in items if i.source != "rte" and (i.source != "invented" or int(i.case) < INVENTED_CASES)]

    def assessed(runs: tuple[str, ...], *, stock: bool = False) -> list:
        found = {n: a for run in runs for n, a in assess_run(arguments.work / run, items, stock=stock).items()}
        return [(items[n], replace(assessment, query=items[n].query)) for n, assessment in found.items()]

    adapted, stock = assessed(FOLD_RUNS), assessed(FOLD_RUNS, stock=True)
    report(adapted, stock, assessed(SET_RUNS))
    for name, rows in (("adapted", adapted), ("stock", stock)):
        (WEIGHTS / f"{name}.json").write_text(decide(rows).to_json(), encoding="utf-8")
    for adapter in (arguments.work / FINAL_RUN).glob("*.safetensors"):
        shutil.copy(adapter, WEIGHTS)


if __name__ == "__main__":
    main()
