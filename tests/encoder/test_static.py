import numpy as np

from entails.encoder import static
from entails.encoder.static import projection, query_vector, static_vectors


def test_a_vector_follows_meaning_and_reads_to_the_end():
    texts = ["A doctor came.", "A physician arrived.", "It snowed.", f"{'the ' * 5000}doctor came", "Is it \ud800?"]
    doctor, physician, snow, long, empty = static_vectors(texts)
    assert doctor @ physician > 0.6 > 0.3 > doctor @ snow
    assert long.tolist() == doctor.tolist()
    assert not empty.any()
    assert query_vector("The medic showed up.") @ (physician - snow) > 0.1


def test_a_table_made_with_other_rounding_has_the_same_axes(monkeypatch):
    """The components come in pairs of one variance, which the least noise turns at will."""
    monkeypatch.setattr(static, "DIMENSIONS", 8)
    chance = np.random.default_rng(0)
    rows, turn = (np.linalg.qr(chance.normal(size=(size, 16)))[0] for size in (500, 16))
    vectors = rows * np.repeat(np.arange(1, 9), 2) @ turn
    one, other = (projection(vectors + chance.normal(0, 1e-3, rows.shape)) for _ in range(2))
    assert np.linalg.norm(one - other) < 0.02 * np.linalg.norm(one)
