"""The manual's commands run, its links lead somewhere, and its list of the public surface is the program's.

Each page runs from top to bottom in a folder of its own, with stand-ins for the reader's files and with few cases.
A command must end with status 0, unless its comment says "exits with 1".
"""

import os
import re
import shutil
import subprocess

import matplotlib
import pytest
from programs import ROOT, answer, run

import samestep
from samestep import cluster, plot, strategies

SAMPLES = ROOT / "testing" / "samples" / "0.1"
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md"]
PAGES += sorted(page for folder in ("docs", "fixtures", "testing") for page in (ROOT / folder).rglob("*.md"))
FEW_CASES = "2000"

# These build, install or need another machine. `make test`, `make examples` and `make install-check` cover them.
NOT_RUN = re.compile(r"(^|[ ;&])(make|cmake|ctest|cargo|pip|dotnet) |build/|rust-candidate|tcp://|^cd ")
BLOCK = re.compile(r"(?:as `([\w.]+)`:\n\n)?^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def shortened(command):
    if not re.match(r"samestep (sweep|drift|bench|record)\b", command) or "|" in command:
        return command
    command, changes = re.subn(r"--(cases|for) \S+", f"--cases {FEW_CASES}", command)
    command += "" if changes or "--help" in command else f" --cases {FEW_CASES}"
    return command + (" --no-shrink" if re.match("samestep (sweep|drift)", command) else "")


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """What the manual takes a reader to have."""
    for folder in ("examples", "include"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    shutil.copytree(SAMPLES / "data", tmp_path / "AsheronsCall")
    shutil.copytree(SAMPLES / "dumps", tmp_path / "dumps")
    shutil.copy(SAMPLES / "artifact.json", tmp_path / "mismatch.json")
    (tmp_path / "my-port").write_text("#!/bin/sh\nexec samestep serve\n")
    (tmp_path / "my-port").chmod(0o755)
    for name in ("old.so", "new.so", "libflat_plugin.so"):
        (tmp_path / name).symlink_to(samestep.program().parent / "examples" / "flat_plugin" / "libflat_plugin.so")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{samestep.program().parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p samestep.pytest_plugin")
    return tmp_path


def run_line(line):
    command, _, comment = line.partition(" # ")
    if NOT_RUN.search(command) or not command.strip():
        return
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", shortened(command.strip())], capture_output=True, text=True)
    assert done.returncode == ("exits with 1" in comment), f"{line}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize("page", [page for page in PAGES if "```" in text_of(page)], ids=name_of)
def test_the_commands_of_a_page_run(page, desk):
    for file, language, block in BLOCK.findall(text_of(page)):
        if file:
            (desk / file).write_text(block)
        elif language == "sh":
            for line in block.replace("\\\n", "").splitlines():
                run_line(line)
        elif not language:
            assert not re.search(r"^samestep \w+ ", block, re.MULTILINE), f"mark it as sh, so that it is run:\n{block}"


def test_the_python_page_runs(desk):
    blocks = [block for _, language, block in BLOCK.findall(text_of(ROOT / "docs/python.md")) if language == "python"]
    code = "\n".join(block for block in blocks if not NOT_RUN.search(block)) + "\ntest_port()\n"
    matplotlib.use("agg")
    exec(re.sub(r"\b\d+_000\b", "500", code), {"__name__": "page"})


def test_the_porting_guide_mends_its_port(desk):
    port, mended = [block for _, kind, block in BLOCK.findall(text_of(ROOT / "docs/porting.md")) if kind == "python"]
    (desk / "port.py").write_text(port.replace("OPS = ", f"{mended}\nOPS = "))
    run("sweep", "--candidate", "pipe:python3 port.py", "--cases", "10k")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_and_make_targets_exist():
    targets = re.findall(r"^([\w-]+):", text_of(ROOT / "Makefile"), re.MULTILINE)
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", BLOCK.sub("", text_of(page))):
            linked = page.parent / path if path else page
            if not linked.exists() or (anchor and anchor not in anchors_of(linked)):
                broken.append(f"{name_of(page)}: {path}#{anchor}")
        named = re.findall(r"(?:^|`)make ([a-z-]+)(?:`|$| +[#A-Z])", text_of(page), re.MULTILINE)
        broken += [f"{name_of(page)}: make {target}" for target in named if target not in targets]
    assert not broken


def listed_under(heading):
    """A table of the public surface: for each row, the names in code font of its first cell and of its last."""
    section = text_of(ROOT / "docs/public-surface.md").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = [line.strip("|").split("|") for line in section.splitlines() if line.startswith("| `")]
    return {row[0].split("`")[1]: set(re.findall(r"`(.+?)`", row[-1])) for row in rows}


def test_the_public_options_are_listed():
    def options_of(command):
        lines = re.findall(r"^ +(-\w?,? *(?:,? *-?-[\w-]+)*)", run(command, "--help").stdout, re.MULTILINE)
        return set(re.findall(r"--?[a-z][\w-]*", " ".join(lines))) - {"-h", "--help"}

    commands = re.findall(r"^  (\w+)  ", run("--help").stdout, re.MULTILINE)
    assert listed_under("The command") == {command: options_of(command) for command in commands}


def test_the_public_python_names_are_listed():
    modules = (samestep, strategies, plot, cluster)
    assert listed_under("Python") == {module.__name__: set(module.__all__) for module in modules}


def test_the_public_headers_declare_what_is_listed():
    for header, names in listed_under("C++").items():
        assert names <= set(re.findall(r"\w+", text_of(ROOT / header))), header


@pytest.mark.parametrize(
    "command",
    [
        "record --cases 1 -o cases.jsonl",
        "export random:1 -o world.json",
        "bake random:1 -o world.pack",
        "inspect random:1",
        "ops",
        "ops dot",
        "simulate examples/scripts/door.txt",
        "verify mismatch.json",
        "replay mismatch.json --candidate flat",
        "replay dumps/capture.jsonl",
        "sweep --cases 1",
        "drift --cases 1",
        "soak --laps 1",
        "bench --ops hits_solid --cases 10",
    ],
)
def test_what_json_prints_has_a_documented_format_and_a_version(desk, command):
    printed = answer(*command.split())
    assert printed["version"] == 1
    assert re.search(rf'[`"]{printed["format"]}[`"]', text_of(ROOT / "docs/formats.md"))
