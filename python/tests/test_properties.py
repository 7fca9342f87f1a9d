"""The project's own properties, on what its strategies draw."""

import pickle
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, find, given, settings
from hypothesis import strategies as st

import samestep
from samestep import Case, bits, strategies

STORAGE_OPS = "find_touching,find_walkable,time_of_impact,find_collisions,transition,placement,trajectory"
FAULTS = st.sampled_from(["fault:reverse-leaf-order", "fault:decimal-round-trip", "fault:swap-children"])
FEW = settings(max_examples=settings().max_examples // 5)


@given(strategies.worlds(), st.data())
def test_graph_equals_flat_on_any_world(world, data):
    samestep.assert_same(data.draw(strategies.cases(STORAGE_OPS, world)), world=world)
    report = samestep.sweep(world, ops="trees", cases=200, threads=1)
    assert report, str(report)


@given(strategies.cases("trees,transitions,placements,trajectories"))
def test_graph_equals_flat_on_any_case(case):
    samestep.assert_same(case)


@settings(max_examples=settings().max_examples * 3)
@given(strategies.cases())
def test_cases_round_trip(case):
    [outcome] = samestep.Runner().run_all([case])
    if isinstance(outcome, samestep.Refusal):
        case.refused = str(outcome)
    else:
        case.output = outcome
    assert Case.from_json(case.to_json()) == case
    assert pickle.loads(pickle.dumps(case)) == case


def first_mismatch(fault, op, seed):
    found = samestep.Trial(candidate=fault).mismatches(samestep.generate(op, 200, seed=seed))
    assume(found)
    return found[0]


@FEW
@given(FAULTS, st.sampled_from(["find_walkable", "find_collisions", "transition"]), st.integers(0, 1000))
def test_a_shrunk_case_still_fails_and_its_artifact_round_trips(fault, op, seed):
    found = first_mismatch(fault, op, seed)
    shrunk = samestep.shrink(found)
    assert shrunk.cause == found.cause
    with pytest.raises(AssertionError):
        samestep.assert_same(shrunk.case, candidate=fault, world=shrunk.world)

    with tempfile.TemporaryDirectory() as folder:
        file = shrunk.save(Path(folder, "a.json"))
        loaded = samestep.load_artifact(file)
        assert (loaded.case, loaded.outputs, str(loaded)) == (shrunk.case, shrunk.outputs, str(shrunk))
        assert loaded.save(Path(folder, "b.json")).read_bytes() == file.read_bytes()


def test_the_strategies_find_a_planted_fault():
    trial = samestep.Trial(candidate="fault:reverse-leaf-order")
    patient = settings(max_examples=1000, phases=["generate"])
    assert find(strategies.cases("find_touching"), lambda case: trial.mismatches([case]), settings=patient)


@pytest.mark.parametrize(
    "is_wanted",
    [
        lambda value: bits(value) == 0x80000000,
        lambda value: 0 < abs(bits(abs(value)) - bits(0.0002)) <= 3,
        lambda value: np.isnan(value) and bits(value) & 0x3FFFFF,
    ],
    ids=["negative zero", "beside the tolerance", "a NaN with a payload"],
)
def test_floats_reach_the_boundaries(is_wanted):
    assert is_wanted(find(strategies.floats(), is_wanted, settings=settings(max_examples=2000, phases=["generate"])))


@given(st.floats(0, 1000), st.data())
def test_floats_keep_within_a_limit(limit, data):
    value = data.draw(strategies.floats(limit))
    assert type(value) is np.float32
    assert abs(value) <= np.float32(limit)
