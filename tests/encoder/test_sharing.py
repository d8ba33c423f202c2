import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from entails.encoder.sharing import Batch, SharedCalls


def queued(*callers):
    """Let each caller hand in its batches, in order, while the one core is busy. Return the calls and the outcomes."""
    shared, calls = SharedCalls(1), []
    free, handed_in = threading.Event(), threading.Semaphore(0)

    def double(inputs):
        calls.append(list(inputs))
        return [2 * int(item) for item in inputs]

    def signalling(batches):
        yield from batches
        handed_in.release()

    with ThreadPoolExecutor(len(callers) + 1) as pool:
        pool.submit(shared.map, lambda inputs: free.wait() and inputs, signalling([Batch("busy", [0], 1)]))
        outcomes = []
        for batches in callers:
            handed_in.acquire()
            outcomes.append(pool.submit(shared.map, double, signalling(batches)))
        handed_in.acquire()
        free.set()
    return calls, outcomes


def test_waiting_batches_of_one_kind_share_a_call_while_there_is_room():
    calls, outcomes = queued([Batch("a", [1], 3)], [Batch("b", [2], 3)], [Batch("a", [3, 4], 3)], [Batch("a", [5], 3)])
    assert calls == [[1, 3, 4], [2], [5]]
    assert [outcome.result() for outcome in outcomes] == [[[2]], [[4]], [[6, 8]], [[10]]]


def test_a_callers_own_batches_stay_apart():
    assert queued([Batch("a", [1], 9), Batch("a", [2], 9)])[0] == [[1], [2]]


def test_a_bad_input_fails_only_its_own_caller():
    calls, (before, bad, after) = queued(*([Batch("a", [item], 9)] for item in (1, "x", 3)))
    assert (calls[0], before.result(), after.result()) == ([1, "x", 3], [[2]], [[6]])
    with pytest.raises(ValueError, match="'x'"):
        bad.result()
