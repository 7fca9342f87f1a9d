import os
import signal
import sys
from pathlib import Path

import hypothesis
import pytest

import samestep

pytest_plugins = ["pytester"]

# The same examples on every run. HYPOTHESIS_PROFILE=search looks for new ones.
_PATIENT = {"deadline": None, "database": None, "suppress_health_check": list(hypothesis.HealthCheck)}
hypothesis.settings.register_profile("quick", derandomize=True, max_examples=60, **_PATIENT)
hypothesis.settings.register_profile("search", max_examples=2000, **_PATIENT)
hypothesis.settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True, scope="session")
def _children_import_this_build():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(samestep.__file__).parent.parent))
        patch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        yield


@pytest.fixture(autouse=True, scope="session")
def _ctrl_c_interrupts():
    # A job in a shell's background starts with SIGINT ignored, and the sweeps that wait for it would never end.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(scope="session")
def failing_report():
    return samestep.sweep(candidate="fault:reverse-leaf-order", ops="find_walkable,find_touching", cases=4000)
