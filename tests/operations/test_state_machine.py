"""Any sequence of changes leaves the entities that a full resolve gives.

ENTRES_MACHINE_STEPS=2000 makes it the long run.
"""

import os
import random
from contextlib import ExitStack

import polars as pl
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from entres_neo4j import InputError
from tests import oracle
from tests.graphs import ids
from tests.people import noisy, people, person

STEPS = int(os.environ.get("ENTRES_MACHINE_STEPS", "80"))
BACKGROUND = people(150)[0]
CAST = [person(random.Random(f"cast {seed}")) for seed in range(4)]
NAMES = [f"n{at}" for at in range(14)]
picks = st.integers(0, 1000)


@st.composite
def rows(draw):
    """A copy of one of a few people; or a thin record, or a blend of two, which make bridges."""
    rng = random.Random(draw(picks))
    row, other = noisy(rng, rng.choice(CAST)), rng.choice(CAST)
    some = rng.sample(list(row), 2)
    return rng.choice([row, row, other, row | dict.fromkeys(some), row | {column: other[column] for column in some}])


class Project(RuleBasedStateMachine):
    steps = 0

    def __init__(self, new_resolver):
        super().__init__()
        self.stack = ExitStack()
        self.resolver = self.stack.enter_context(new_resolver())
        self.present, self.standing, self.retired, self.last = {}, [], set(), {}

    def teardown(self):
        self.stack.close()

    @initialize(
        link=st.booleans(),
        rule=st.sampled_from(["edgewise", "literal"]),
        start=st.lists(rows(), min_size=6, max_size=6),
    )
    def start(self, link, rule, start):
        self.present = dict(zip(NAMES, start, strict=False))
        background = BACKGROUND.with_columns(source=(pl.int_range(pl.len()) % 5).cast(pl.String))
        self.resolver.load(pl.concat([background, self.frame(self.present)], how="diagonal_relaxed"), link=link)
        self.resolver.resolve(rule=rule)

    def frame(self, named):
        return pl.DataFrame([{"id": name, "source": str(int(name[1:]) % 5)} | row for name, row in named.items()])

    def pick(self, number):
        return sorted(self.present)[number % len(self.present)]

    @precondition(lambda self: len(self.present) < len(NAMES))
    @rule(number=picks, row=rows())
    def add(self, number, row):
        absent = [name for name in NAMES if name not in self.present]
        name = absent[number % len(absent)]
        self.present[name] = row
        assert self.resolver.load(self.frame({name: row}))["added"] == 1

    @rule(number=picks, row=rows())
    def update(self, number, row):
        name = self.pick(number)
        assert self.resolver.load(self.frame({name: row}))["updated"] == (row != self.present[name])
        self.present[name] = row

    @precondition(lambda self: len(self.present) > 3)
    @rule(number=picks)
    def delete(self, number):
        name = self.pick(number)
        del self.present[name]
        self.resolver.delete(name)

    @rule(a=picks, b=picks)
    def link(self, a, b):
        if self.decide(self.resolver.link, self.pick(a), self.pick(b)):
            found = ids(self.resolver)
            assert found[self.pick(a)] == found[self.pick(b)]

    @rule(a=picks, b=st.none() | picks)
    def unlink(self, a, b):
        if made := self.decide(self.resolver.unlink, self.pick(a), None if b is None else self.pick(b)):
            found = ids(self.resolver)
            assert all(found[self.pick(a)] != found[key.partition(":")[2]] for key in made["others"])

    @precondition(lambda self: self.standing)
    @rule(number=picks)
    def undo(self, number):
        decision = self.standing[number % len(self.standing)]
        if self.decide(self.resolver.undo, decision):
            self.standing = [other for other in self.standing if other != decision]
            self.retired -= set(ids(self.resolver).values())

    def decide(self, method, *arguments):
        try:
            made = method(*arguments)
        except InputError as error:
            assert any(why in str(error) for why in ("cannot hold", "itself", "alone")), error
            assert ids(self.resolver) == self.last
            return None
        self.standing.append(made["id"])
        return made

    @invariant()
    def agrees_with_a_full_resolve(self):
        Project.steps += 1
        found = ids(self.resolver)
        assert set(found) == {*BACKGROUND["id"], *self.present}
        assert self.resolver.check() == []
        assert self.retired.isdisjoint(found.values())
        self.retired |= set(self.last.values()) - set(found.values())
        self.resolver.resolve(full=True)
        self.last = ids(self.resolver)
        assert oracle.partition(self.last) == oracle.partition(found)
        assert self.last == found


def test_any_sequence_of_changes_equals_a_full_resolve(new_resolver):
    length = 20 if STEPS < 500 else 50
    limits = settings(max_examples=STEPS * 5 // 4 // length + 1, stateful_step_count=length, phases=[Phase.generate])
    run_state_machine_as_test(lambda: Project(new_resolver), settings=limits)
    print(f"{Project.steps} steps")
    assert Project.steps >= STEPS
