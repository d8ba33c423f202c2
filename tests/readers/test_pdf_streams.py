import zlib

from hypothesis import given
from hypothesis import strategies as st

from entails.readers.containers import check_streams

PARTS = [b" obj<<", b">>", b"stream\n", b"endstream", b"/FlateDecode", b"/A85", b"~>", b"z", zlib.compress(b"BT ET")]


@given(st.lists(st.sampled_from(PARTS) | st.binary(max_size=4), max_size=30))
def test_small_streams_pass_however_malformed(parts):
    assert check_streams(b"".join(parts), "a.pdf") is None
