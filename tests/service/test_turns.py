import asyncio
from concurrent.futures import ThreadPoolExecutor

from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_gateway.turns import Turns
from redraft_jobs.access import Caller


class Callers:
    def __init__(self, turns):
        self.turns, self.inside, self.served, self.tasks = turns, [], [], []

    async def come(self, tenant, amount=1):
        async def call():
            async with self.turns.take(tenant, amount):
                self.inside.append(mine := (tenant, amount, asyncio.Event()))
                self.served.append(tenant)
                try:
                    await mine[2].wait()
                finally:
                    self.inside.remove(mine)

        self.tasks.append(asyncio.create_task(call()))
        await self.settle()

    async def settle(self):
        for _ in range(5):
            await asyncio.sleep(0)

    async def drain(self):
        while self.inside:
            self.inside[0][2].set()
            await self.settle()


def run(story):
    # In a thread, as the browser's tests keep an event loop running in this one.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, story()).result()


def test_tenants_alternate_and_a_newcomer_is_next():
    async def story():
        callers = Callers(Turns(1, 1))
        for tenant in "aaaabbc":
            await callers.come(tenant)
        await callers.drain()
        return "".join(callers.served)

    assert run(story) == "abcabaa"


def test_teachers_alternate_within_their_tenants_turns():
    async def story():
        callers = Callers(Turns(1, 1))
        for name in "AAABCzzz":
            await callers.come(Caller("school" if name.isupper() else "other", name))
        await callers.drain()
        return "".join(caller.teacher for caller in callers.served)

    assert run(story) == "AzBzCzAA"


STEPS = st.one_of(
    st.tuples(st.sampled_from("abc"), st.integers(1, 3)),
    st.tuples(st.sampled_from(["leave", "give up", "both"]), st.integers(0, 30)),
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(steps=st.lists(STEPS, max_size=30))
def test_no_history_passes_a_limit_loses_a_turn_or_leaves_a_caller_waiting(steps):
    async def story():
        callers = Callers(turns := Turns(5, 3))
        for step, number in steps:
            if step in "abc":
                await callers.come(step, number)
            if step in ("leave", "both") and callers.inside:
                callers.inside[number % len(callers.inside)][2].set()
            if step in ("give up", "both") and callers.tasks:
                callers.tasks[number % len(callers.tasks)].cancel()
            await callers.settle()
            held = [sum(n for who, n, _ in callers.inside if who == each) for each in "abc"]
            assert held == [turns.held[each] for each in "abc"]
            assert sum(held) <= 5 and max(held) <= 3
        await callers.drain()
        assert all(task.done() for task in callers.tasks) and not turns.held and not turns.waiting

    run(story)
