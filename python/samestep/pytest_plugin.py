"""Collects folders of artifacts and recorded cases as tests: `pytest --samestep fixtures/`.

Each file is a test, which passes when the candidate gives the reference's output to the bit.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

import samestep

_FOLDERS = pytest.StashKey[list[Path]]()


class _Hooks:
    @pytest.hookspec(firstresult=True)
    def pytest_samestep_candidate(self, config: pytest.Config) -> object:
        """Define it in conftest.py to give a Python object as the candidate."""


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(_Hooks)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("samestep")
    folders = "folders of artifacts and recorded cases to run as tests"
    group.addoption("--samestep", action="append", default=[], metavar="DIR", help=folders)
    parser.addini("samestep_folders", folders, type="paths", default=[])
    for name, metavar, text in [
        ("candidate", "I", "the implementation to test (flat)"),
        ("world", "W", "the world of cases that embed none (town)"),
    ]:
        group.addoption(f"--samestep-{name}", metavar=metavar, help=text)
        parser.addini(f"samestep_{name}", text)


def pytest_configure(config: pytest.Config) -> None:
    named = [(config.invocation_params.dir / folder).resolve() for folder in config.getoption("samestep")]
    configured = [folder.resolve() for folder in config.getini("samestep_folders")]
    for folder in (*named, *configured):
        if not folder.exists():
            raise pytest.UsageError(f"samestep: {folder} does not exist")
    config.stash[_FOLDERS] = named + configured
    # As with testpaths, the configured folders are left out of a run of particular tests.
    wanted = named if config.args_source == pytest.Config.ArgsSource.ARGS else named + configured
    collected = [(config.invocation_params.dir / argument).resolve() for argument in config.args]
    config.args += [str(folder) for folder in wanted if not any(folder.is_relative_to(each) for each in collected)]


def _keys_of(path: Path) -> dict[str, Any] | None:
    """The object that a file holds. None for many cases, and for a damaged file, whose test will say what is wrong."""
    try:
        content = json.loads(path.read_bytes()) if path.suffix.lower() == ".json" else None
    except (OSError, ValueError, RecursionError):
        return None
    return content if isinstance(content, dict) else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in (".json", ".jsonl"):
        return None
    if not any(file_path.resolve().is_relative_to(folder) for folder in parent.config.stash[_FOLDERS]):
        return None
    return _CaseFile.from_parent(parent, path=file_path)


class _CaseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        keys = _keys_of(self.path)
        if keys is None or "op" in keys:  # Not a summary or a world file.
            is_artifact = keys is not None and keys.get("format") == "samestep-artifact"
            yield _CaseTest.from_parent(self, name=self.path.stem, is_artifact=is_artifact)


class _CaseTest(pytest.Item):
    def __init__(self, *, is_artifact: bool, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._is_artifact = is_artifact

    def runtest(self) -> None:
        config = self.config
        candidate = config.getoption("samestep_candidate") or self.ihook.pytest_samestep_candidate(config=config)
        if candidate is None:
            candidate = config.getini("samestep_candidate") or "flat"
        try:
            problem = self._problem(candidate)
        except samestep.Skip as skip:
            pytest.skip(str(skip))
        except samestep.Error as error:
            problem = error
        if problem is not None:
            pytest.fail(str(problem), pytrace=False)

    def _problem(self, candidate: object) -> object:
        if self._is_artifact:
            return samestep.replay(self.path, candidate=candidate)
        world = self.config.getoption("samestep_world") or self.config.getini("samestep_world") or None
        verification = samestep.verify(self.path, candidate=candidate, world=world, progress=False)
        if verification.skipped and not verification.cases:
            raise samestep.Skip(", ".join(verification.skipped))
        return None if verification else verification

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
