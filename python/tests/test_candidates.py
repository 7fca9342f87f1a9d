import shlex

import pytest

import samestep
from samestep import Case, Error, Refusal, Skip

ONE_CASE = Case("dot", a=(1, 2, 3), b=(4, 5, 6))


class Dot:
    def __init__(self, answer):
        self.dot = answer


def in_order(given):
    x, y, z = given.a * given.b
    return (x + y) + (z + 0)


def backwards(given):
    x, y, z = given.a * given.b
    return x + (y + z) + 0


def raising(error):
    def answer(_):
        raise error

    return Dot(answer)


class Delegate:
    """Answers some ops by asking a built-in implementation, in whatever world it is given."""

    def __init__(self, name, world=None):
        self.name = name
        self.runner = samestep.Runner(name, world)

    def for_world(self, world):
        return Delegate(self.name, world)

    def find_touching(self, given):
        return self.runner.run(Case("find_touching", **given.to_dict())).to_dict()

    def find_collisions(self, given):
        output = self.runner.run(Case("find_collisions", **given.to_dict()))
        changes = {"result": output.result, "stop_velocity": output.stop_velocity, "cell_array": output.cell_array}
        for name in ("path", "contact", "mover"):
            before, after = getattr(given, name), getattr(output, name)
            fields = {each.field.split(".")[0].split("[")[0] for each in samestep.differences(before, after)}
            changes[name] = {field: getattr(after, field) for field in fields}
        return changes

    def trajectory(self, given):
        return {"ticks": self.runner.run(Case("trajectory", **given.to_dict())).ticks}


def test_a_correct_port_passes_on_the_ops_that_it_has():
    report = samestep.sweep(candidate=Dot(in_order), cases=2000, threads=3)
    assert report, str(report)
    assert list(report.ops) == ["dot"]
    assert report.digest == samestep.sweep(candidate=Dot(in_order), cases=2000, threads=1).digest


def test_whole_outputs_changes_alone_and_arrays_are_all_answers():
    report = samestep.sweep(candidate=Delegate("flat"), cases=300)
    assert report, str(report)
    assert set(report.ops) == {"find_touching", "find_collisions", "trajectory"}


def test_a_reassociated_sum_is_caught_and_explained_to_the_bit():
    case = Case("dot", a=(1, 2**-24, 2**-24), b=(1, 1, 1))
    samestep.assert_same(case, candidate=Dot(in_order))
    with pytest.raises(AssertionError) as caught:
        samestep.assert_same([ONE_CASE, case], candidate=Dot(backwards))
    for part in ("1 of 2 cases differ", "1.0 (3f800000)", "1.0000001 (3f800001)", "1 ulp", repr(case)):
        assert part in str(caught.value)


def test_a_port_that_takes_worlds_gets_its_geometry_shrunk():
    report = samestep.sweep(candidate=Delegate("fault:swap-children"), ops="find_touching", cases=40, threads=1)
    assert sum(len(shape["polygons"]) for shape in report.artifacts[0].world.to_dict()["shapes"]) <= 3
    assert samestep.replay(report.artifacts[0]).differences


def test_an_exception_is_a_finding_with_its_traceback():
    report = samestep.sweep(candidate=raising(ZeroDivisionError("<oops>")), cases=10)
    [group] = report.groups
    assert (group.mismatches, group.cause.nature) == (10, "failure")
    assert "in answer" in str(group.artifacts[0])
    assert "ZeroDivisionError: &lt;oops&gt;" in group.artifacts[0]._repr_html_()


@pytest.mark.parametrize(
    ("port", "kind", "message"),
    [
        (raising(Refusal("too far")), Refusal, "too far"),
        (raising(Skip("not yet")), Skip, "not yet"),
        (raising(KeyError("\udcff")), Error, "raised KeyError"),
        (raising(ValueError("\udcff")), Error, "raised ValueError"),
        (Dot(lambda _: None), Error, "malformed answer: result: expected a number, found None"),
        (Dot(lambda _: {"result": 1, "other": 2}), Error, 'unknown field "other"'),
        (Delegate("flat"), Error, "does not answer dot"),
        (Dot, Error, r"write Dot\(\)"),
    ],
)
def test_trouble_in_one_case_is_an_exception(port, kind, message):
    with pytest.raises(kind, match=message):
        samestep.run(ONE_CASE, port)


def test_a_missing_field_is_a_mismatch_unless_it_is_ignored():
    class Port:
        def find_touching(self, given):
            return {"result": samestep.run(Case("find_touching", **given.to_dict())).result}

    cases = samestep.generate("find_touching", 5)
    assert [each.cause.nature for each in samestep.Trial(candidate=Port()).mismatches(cases)] == ["missing"] * 5
    samestep.Trial(candidate=Port(), ignore="polygon").assert_same(cases)


def test_comparing_nothing_is_no_success():
    assert samestep.sweep(candidate=raising(Skip("later")), cases=10).verdict == "nothing"
    with pytest.raises(Skip, match="later"):
        samestep.assert_same(ONE_CASE, candidate=raising(Skip("later")))
    with pytest.raises(Error, match="same code"):
        samestep.assert_same(ONE_CASE)
    with pytest.raises(Error, match="no case"):
        samestep.assert_same([])


def test_an_exit_from_a_port_ends_the_sweep():
    with pytest.raises(SystemExit):
        samestep.sweep(candidate=raising(SystemExit(3)), cases=10**9)


def test_a_batch_keeps_its_order_and_gives_refusals_as_values():
    nowhere = Case("find_touching", tree={"shape": 0x01FFFFFF}, sphere=(0, 0, 0, 1), movement=(0, 0, 0))
    first, refusal, last = samestep.Runner().run_all([ONE_CASE, nowhere, ONE_CASE.replace(b=(1, 0, 0))])
    assert (first.result, type(refusal), last.result) == (32, Refusal, 1)


def test_a_case_runs_under_the_rules_that_it_names():
    [mismatch, *_] = samestep.Trial("graph", "graph@original").mismatches(samestep.generate("transition", 100))
    mismatch.case.rules = "original"
    assert samestep.run(mismatch.case) == mismatch.outputs[1]


def test_a_trace_lists_the_inner_calls():
    calls = samestep.Runner().trace(samestep.generate("transition", 1)[0])
    assert calls[-1].depth == 0
    assert "transitional_insert" in {call.name for call in calls}


def test_a_pipe_is_a_candidate():
    report = samestep.sweep(candidate=f"pipe:{shlex.quote(str(samestep.program()))} serve", ops="transition", cases=300)
    assert report, str(report)


def test_a_file_never_starts_the_outside_code_that_it_names(tmp_path):
    case = Case("dot", a=(1, 2**-24, 2**-24), b=(1, 1, 1))
    file = samestep.Trial(candidate=Dot(backwards)).mismatches([case])[0].save(tmp_path / "dot.json")
    file.write_text(file.read_text().replace("python:Dot", f"pipe:touch {tmp_path / 'started'}"))
    for source in (file, samestep.load_artifact(file)):
        assert samestep.replay(source).differences[0].ulps == 1
        assert samestep.replay(source, candidate=Dot(in_order)) is None
    assert not (tmp_path / "started").exists()
