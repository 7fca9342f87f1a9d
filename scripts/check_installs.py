"""Installs the package in each of four ways into a clean environment outside the checkout, and sweeps with it.

All four build the last commit. With ccache they share one compile.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pybind11

ROOT = Path(__file__).resolve().parent.parent
CASES = 20_000

USE = f"""
import importlib.metadata, importlib.resources, sys
import samestep
assert samestep.__file__.startswith(sys.prefix), samestep.__file__
assert samestep.program().is_relative_to(sys.prefix), samestep.program()
assert samestep.__version__ == importlib.metadata.version("samestep")
assert importlib.metadata.entry_points(group="pytest11", name="samestep.pytest_plugin")
assert all((importlib.resources.files(samestep) / name).is_file() for name in ("py.typed", "_core.pyi"))
assert samestep.sweep(candidate=f"pipe:{{samestep.program()}} serve", ops="transition", cases=100)
report = samestep.sweep(cases={CASES})
assert report, str(report)
print(report.digest)
"""


class Workshop:
    """A scratch folder in which every build has the same paths, as far as ccache can tell."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self.environment |= {
            "TMPDIR": str(folder),
            "CCACHE_BASEDIR": str(folder),
            "CCACHE_NOHASHDIR": "1",
            # Each build installs pybind11 under another path, which ccache would take for other headers.
            "SKBUILD_CMAKE_DEFINE": f"pybind11_DIR={pybind11.get_cmake_dir()}",
            "SKBUILD_BUILD_DIR": "build/release",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        }

    def run(self, *command: str | Path) -> str:
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def check(self, way: str, requirement: str | Path) -> str:
        """Gives the digest on which the command and the package agree."""
        programs = self.folder / f"venv-{way}" / "bin"
        venv.create(programs.parent, with_pip=True)
        self.run(programs / "pip", "install", "--no-cache-dir", "--no-compile", requirement)
        digest = self.run(programs / "python", "-I", "-c", USE).strip()
        printed = json.loads(
            self.run(programs / "samestep", "sweep", "--cases", str(CASES), "--json", "--out", f"report-{way}")
        )
        if printed["digest"] != digest:
            sys.exit(f"{way}: the command gives the digest {printed['digest']}, and the package {digest}")
        print(f"{way}: {CASES:,} cases, digest {digest}", flush=True)
        return digest


def check_contents(wheel: Path, sdist: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if ".dist-info/" not in name and not name.endswith("/")]
    package = [name for name in names if Path(name).parent == Path("samestep")]
    others = [name for name in names if name not in package]
    if len(others) != 1 or not others[0].endswith(".data/scripts/samestep"):
        sys.exit(f"besides the package, the wheel should hold only the program, but it holds {others}")
    if strays := [name for name in package if Path(name).suffix not in (".py", ".pyi", ".typed", ".so")]:
        sys.exit(f"the wheel's package holds {strays}")
    with tarfile.open(sdist) as sources:
        if built := [name for name in sources.getnames() if Path(name).parts[1:2] == ("build",)]:
            sys.exit(f"the sdist holds {built[0]}")
    print(f"the wheel has {wheel.stat().st_size:,} bytes and the sdist {sdist.stat().st_size:,}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="samestep-installs-") as folder:
        workshop = Workshop(Path(folder).resolve())
        checkout, dist = workshop.folder / "checkout", workshop.folder / "dist"
        workshop.run("git", "clone", "--quiet", ROOT, checkout)
        workshop.run(sys.executable, "-m", "build", "--sdist", "--wheel", "--outdir", dist, checkout)
        [wheel], [sdist] = dist.glob("*.whl"), dist.glob("*.tar.gz")
        check_contents(wheel, sdist)
        shutil.rmtree(checkout / "build")
        ways: dict[str, str | Path] = {
            "wheel": wheel,
            "checkout": checkout,
            "sdist": sdist,
            "git": f"git+{checkout.as_uri()}",
        }
        with ThreadPoolExecutor(len(ways)) as pool:
            digests = set(pool.map(workshop.check, ways, ways.values()))
        if len(digests) != 1:
            sys.exit("the four installs give different digests")


if __name__ == "__main__":
    main()
