import numpy as np

from entails.encoder.static import query_vector, static_vectors


def test_a_vector_follows_meaning_and_reads_to_the_end():
    texts = ["A doctor came.", "A physician arrived.", "It snowed.", f"{'the ' * 5000}doctor came", "Is it \ud800?"]
    doctor, physician, snow, long, empty = static_vectors(texts)
    assert doctor @ physician > 0.6 > 0.3 > doctor @ snow
    assert long.tolist() == doctor.tolist()
    assert not empty.any()
    assert query_vector("The medic showed up.") @ (physician - snow) > 0.1


def test_a_sum_comes_near_the_encoders_own_vector():
    texts = [
        "The harbour board approved a new timetable for the winter crossings.",
        "Patients who took the drug slept longer than those on the placebo.",
        "The tenant must give two months' notice in writing.",
    ]
    cosines = static_vectors(texts) @ np.array([query_vector(text) for text in texts]).T
    assert cosines.diagonal().min() > 0.75
