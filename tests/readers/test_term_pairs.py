import csv

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from entails.errors import InputError
from entails.wordnet.term_pairs import read_term_pairs

terms = st.from_regex(r"[c-e][c-e.%:,\"é ]{0,4}[c-e]", fullmatch=True)


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(terms, terms), min_size=1, max_size=3), st.sampled_from(",\t"), st.sampled_from(["\n", "\r\n"])
)
def test_bare_and_quoted_tables_give_the_same_pairs_and_lines(tmp_path, pairs, separator, ending):
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
        with (path := tmp_path / "pairs.csv").open(
            "w", encoding="utf-8-sig" if quoting else "utf-8", newline=""
        ) as file:
            csv.writer(file, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(
                [("a", "b"), *pairs]
            )
        found = read_term_pairs(path)
        assert list(zip(found.a, found.b, strict=True)) == pairs
        assert found.where(len(pairs) - 1).endswith(f"line {len(pairs) + 1}")


@pytest.mark.parametrize(
    ("text", "message"), [("a,b\n", "no pairs"), ("a,b\ncar,\n", "line 2"), ("car,bus\n", "no header")]
)
def test_a_bad_table_is_refused(tmp_path, text, message):
    (path := tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_term_pairs(path)
