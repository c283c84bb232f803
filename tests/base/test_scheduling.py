import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from kuberepro.base.scheduling import Once, Slots, Turns
from support.commands import eventually

pytestmark = pytest.mark.unit


def test_the_highest_priority_gets_the_next_slot():
    slots, order = Slots(1), []

    def work(priority):
        with slots.hold(priority):
            order.append(priority)

    with ThreadPoolExecutor(4) as threads, slots.hold():
        for priority in (1, 3, 0, 2):
            threads.submit(work, priority)
        eventually(lambda: len(slots._queue) == 4)
        assert order == []
    assert order == [3, 2, 1, 0]


def test_only_those_with_a_name_in_common_take_turns():
    turns = Turns()

    def take(*names):
        with turns.hold(set(names)):
            return True

    with ThreadPoolExecutor(2) as threads:
        with turns.hold({"a", "b"}):
            waiting = threads.submit(take, "b", "c")
            assert threads.submit(take, "c").result(10)
            assert not waiting.done()
        assert waiting.result(10)


def test_work_is_done_once_and_all_get_its_value_or_its_error():
    once, calls, barrier = Once(), [], threading.Barrier(8)

    def ask(_):
        barrier.wait()
        return once.get("key", lambda: calls.append(1) or 7)

    with ThreadPoolExecutor(8) as threads:
        assert (list(threads.map(ask, range(8))), calls) == ([7] * 8, [1])
    for make in (lambda: 1 / 0, lambda: 1):
        with pytest.raises(ZeroDivisionError):
            once.get("failing", make)
