import pytest

from entails.text.rows import WIDE, narrow_row

ROW = "Site: Tarn; Kind: weir; " + "; ".join(f"Sensor {n}: {n * 7 % 200}" for n in range(1, 201))


@pytest.mark.parametrize("column", [2, 100, 197])
def test_any_column_of_a_wide_row_is_found_whatever_value_is_claimed(column):
    cells = narrow_row(ROW, f"At Tarn, sensor {column} read 35.").split("; ")
    assert cells[:2] == ["Site: Tarn", "Kind: weir"]
    assert f"Sensor {column}: {column * 7 % 200}" in cells
    assert len(cells) <= WIDE


def test_a_narrow_row_is_left_whole_and_a_claim_that_names_no_column_gets_the_first():
    assert narrow_row("Plan: Team; Price: $25", "It is free.") == "Plan: Team; Price: $25"
    assert narrow_row(ROW, "It is free.").split("; ") == ROW.split("; ")[:WIDE]
