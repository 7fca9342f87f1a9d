import pytest

import samestep


@pytest.fixture
def run(pytester, monkeypatch, failing_report):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    failing_report.save(pytester.path / "found")
    return lambda *arguments: pytester.runpytest_inprocess("-p", "samestep.pytest_plugin", *arguments)


def test_each_artifact_is_a_test(run, failing_report):
    count = len(failing_report.artifacts)
    run().assert_outcomes()
    run("--samestep=found").assert_outcomes(passed=count)
    result = run("--samestep=found", "--samestep-candidate=fault:reverse-leaf-order")
    result.assert_outcomes(failed=count)
    result.stdout.fnmatch_lines(["*each leaf lists its polygons backwards*"])


def test_folders_and_a_python_candidate_may_be_configured(run, pytester, failing_report):
    pytester.makeini("[pytest]\ntestpaths = tests\nsamestep_folders = found")
    pytester.mkdir("tests").joinpath("test_own.py").write_text("def test_own(): pass")
    pytester.makeconftest(
        """
        import samestep

        class Port:
            def find_touching(self, given): raise samestep.Skip("not yet")
            find_walkable = find_touching

        def pytest_samestep_candidate(): return Port()
        """
    )
    run().assert_outcomes(passed=1, skipped=len(failing_report.artifacts))
    run("tests").assert_outcomes(passed=1)


def test_recorded_cases_are_tests_and_a_damaged_file_fails(run, pytester):
    case = samestep.Case("dot", a=(1, 2, 3), b=(4, 5, 6))
    case.output = samestep.run(case)
    folder = pytester.mkdir("cases")
    (folder / "right.jsonl").write_text(case.to_json())
    (folder / "cut.json").write_text(case.to_json()[:-5])
    (folder / "empty.jsonl").touch()
    case.output = case.output.replace(result=33)
    (folder / "wrong.json").write_text(case.to_json())
    run("--samestep=cases").assert_outcomes(passed=1, failed=3)
    assert run("--samestep=absent").ret == pytest.ExitCode.USAGE_ERROR
