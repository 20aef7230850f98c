import asyncio

import pytest

from parlour._system.batches import AT_ONCE, in_batches


async def test_a_failure_lets_its_own_batch_finish_and_no_other_begin():
    done = []

    async def call(number):
        if number == AT_ONCE + 1:
            raise ValueError(number)
        await asyncio.sleep(0.01)
        done.append(number)

    with pytest.raises(ValueError, match=str(AT_ONCE + 1)):
        await in_batches(call, range(3 * AT_ONCE))
    assert set(done) == set(range(2 * AT_ONCE)) - {AT_ONCE + 1}


async def test_so_does_a_cancellation():
    done, has_begun = [], asyncio.Event()

    async def call(number):
        has_begun.set()
        await asyncio.sleep(0.01)
        done.append(number)

    task = asyncio.create_task(in_batches(call, range(3 * AT_ONCE)))
    await has_begun.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert sorted(done) == list(range(AT_ONCE))
