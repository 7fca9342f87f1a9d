import ast
import collections
import pickle
from pathlib import Path

import numpy as np
import pytest

import samestep
from samestep import Case, Error, bits, from_bits

AWKWARD_BITS = [0x80000000, 0x00000001, 0x7F800000, 0x7FC12345, 0xFF800001, 0x7F7FFFFF, 0x15AE43FD]
UP = (0, 0, 1)


@pytest.fixture(scope="module")
def move():
    return samestep.generate("transition", 1)[0]


@pytest.mark.parametrize("word", AWKWARD_BITS)
def test_a_float_keeps_its_bits(word, move):
    value = from_bits(word)
    for vector in (from_bits([word, 0, 0]), [value, 0.0, 0]):
        case = move.replace(scale=value, end_pos={"origin": vector}, spheres=[[*vector, 1]])
        for copy in (case, pickle.loads(pickle.dumps(case)), Case.from_json(case.to_json())):
            given = copy.input
            assert type(given.scale) is np.float32
            assert [bits(given.scale), bits(given.end_pos.origin)[0], bits(given.spheres)[0, 0]] == [word] * 3


def test_records_are_equal_by_their_bits():
    def record(x):
        return Case("dot", a=(x, 0, 0), b=UP).input

    assert record(0.0) == record(0)
    assert record(0.0) != record(-0.0)
    assert record(from_bits(0x7FC00001)) == record(from_bits(0xFFC00002))
    assert samestep.differences(record(1), record(from_bits(0x3F800003))) == [
        ("a.x", "1.0", "1.0000004", "3f800000", "3f800003", 3)
    ]


def test_an_op_runs_on_keyword_arguments():
    assert samestep.run(Case("dot", a=(1, 2, 3), b=np.array([4.0, 5.0, 6.0]))).result == 32


def test_fields_have_natural_types(move):
    given = move.replace(mover={"state": "contact | is_player"}, begin_pos={"cell": "a9b40100"}).input
    assert given.mover.state == 0x101
    assert given.mover.state & given.mover.state.is_player
    assert repr(given.mover.state) == "'contact|is_player'"
    assert repr(given.begin_pos.cell) == "0xA9B40100"
    assert given.begin_pos.origin.dtype == np.float32
    assert given.spheres.shape[1] == 4
    assert given.end_pos == move.input.end_pos
    assert "begin_pos" in dir(given)


def test_records_cannot_be_changed_by_accident(move):
    with pytest.raises(ValueError, match="read-only"):
        move.input.begin_pos.origin[0] = 1
    with pytest.raises(AttributeError):
        move.input.scale = 2


def test_a_part_outlives_its_record():
    part = samestep.generate("transition", 1)[0].input.begin_pos
    samestep.generate("transition", 50, seed=2)
    assert part == samestep.generate("transition", 1)[0].input.begin_pos


def test_a_record_may_be_given_as_a_named_tuple(move):
    place = collections.namedtuple("place", "cell origin orientation")(0xA9B40001, (1, 2, 3), (1, 0, 0, 0))
    assert move.replace(end_pos=place).input.end_pos.origin.tolist() == [1, 2, 3]


def test_a_trajectory_is_a_structured_array():
    case = max(samestep.generate("trajectory", 5), key=lambda each: len(each.input.ticks))
    output = samestep.run(case)
    states = output.ticks
    assert states["origin"].shape == (len(case.input.ticks), 3)
    assert (states["origin"].dtype, states["cell"].dtype, states["update_time"].dtype) == ("f4", "u4", "f8")
    assert states["cell"][-1] in states["cells"][-1]
    assert output.replace(ticks=states) == output

    moved = states.copy()
    moved["origin"][-1, 2] += 1
    [difference] = samestep.differences(output, output.replace(ticks=moved))
    assert difference.field == f"ticks[{len(states) - 1}].origin.z"


def test_reprs_name_the_fields():
    case = Case("dot", a=(0.1, -0.0, 3), b=UP)
    assert repr(case) == "Case('dot', a=[0.1, -0.0, 3.0], b=[0.0, 0.0, 1.0])"
    assert repr(samestep.run(case)) == "Result(result=3.0)"
    assert repr(samestep.Op("dot")) == "dot(a: vec, b: vec) -> (result: f32)"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"scael": 1}, 'unknown field "scael"; did you mean "scale"'),
        ({"scale": "1"}, "scale: expected a number, found '1'"),
        ({"scale": None}, "scale: expected a number, found None"),
        ({"scale": 1e39}, "scale: expected a number that a float32 can hold"),
        ({"spheres": [(0, 0, 1)]}, r"spheres\[0\]: expected a sphere of 4 numbers, found \(0, 0, 1\)"),
        ({"spheres": 3}, "spheres: expected a sequence"),
        ({"end_pos": {"origin": "abc"}}, "end_pos.origin: expected a vec"),
        ({"end_pos": {"cell": 2**32}}, "end_pos.cell: expected a cell_id of 32 bits"),
        ({"end_pos": {"cell": 1.0}}, "end_pos.cell: expected a cell_id"),
        ({"end_pos": (1, 2, 3)}, "end_pos: expected a dict with the keys cell, origin, orientation"),
        ({"mover": {"state": "contakt"}}, 'mover.state: unknown mover_state "contakt"; did you mean "contact"'),
        ({"contact": {"contact_plane_valid": 2}}, "contact.contact_plane_valid: expected True or False"),
        ({"contact": {"frames_stationary_fall": 2**31}}, "expected an integer from -2147483648 to 2147483647"),
        ({"objects": [{"kind": 3}]}, r"objects\[0\].kind: expected one of thing, creature"),
        ({"objects": [{"id": 3}]}, r"missing objects\[0\].kind, objects\[0\].setup"),
    ],
)
def test_a_bad_field_is_named(move, changes, message):
    with pytest.raises(Error, match=f"^transition: .*{message}"):
        Case("transition", **(move.input.to_dict() | changes))
    with pytest.raises(Error, match=message):
        move.replace(**changes)


def test_missing_and_mistyped_names_get_help(move):
    with pytest.raises(Error, match=r"^dot: missing b$"):
        Case("dot", a=UP)
    with pytest.raises(Error, match='did you mean "transition"'):
        Case("transitoin")
    with pytest.raises(AttributeError, match='did you mean "begin_pos"'):
        _ = move.input.begin_position


@pytest.mark.parametrize("op", samestep.ops(), ids=lambda op: op.name)
def test_every_op_crosses_both_ways(op):
    cases = samestep.generate(op, 4)
    outputs = [each for each in samestep.Runner().run_all(cases) if isinstance(each, samestep.Record)]
    assert outputs
    for case in cases:
        assert Case(op, **case.input.to_dict()) == case
    for output in outputs:
        assert pickle.loads(pickle.dumps(output)) == output
        assert repr(output).endswith(")")


def test_the_stubs_declare_what_the_extension_has():
    def declared(body):
        targets = (getattr(node, "target", node) for node in body)
        return {name for node in targets if (name := getattr(node, "id", getattr(node, "name", "_")))[0] != "_"}

    def present(owner):
        return {name for name in vars(owner) if name[0] != "_"}

    stubs = ast.parse(Path(samestep.__file__).with_name("_core.pyi").read_text())
    assert declared(stubs.body) == present(samestep._core)
    for node in stubs.body:
        if isinstance(node, ast.ClassDef) and node.name != "LapseKind" and node.name[0] != "_":
            assert declared(node.body) == present(getattr(samestep._core, node.name)), node.name
