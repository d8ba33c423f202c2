"""Ways to judge whether a text entails a hypothesis."""

from entails.judges.judgement import Judge, Judgement, Options
from entails.judges.table import JUDGES, judge, judge_pairs, load_judge

__all__ = ["JUDGES", "Judge", "Judgement", "Options", "judge", "judge_pairs", "load_judge"]
