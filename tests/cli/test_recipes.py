"""Each recipe is short, and does what it says."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")
RECIPES = re.findall(r"^```(python|sh)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(("language", "recipe"), RECIPES, ids=range(len(RECIPES)))
def test_a_recipe_runs(run, tmp_path, monkeypatch, language, recipe):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    assert len(recipe.splitlines()) < 15
    if language == "python":
        assert "assert" in recipe
        exec(recipe, {})
        return
    for line in recipe.splitlines():
        command, _, status = line.partition("  # exits with ")
        assert run(*shlex.split(command)[1:]).status == int(status or 0)
        assert "lighthouse" in Path(command.split()[-1]).read_text(encoding="utf-8")
