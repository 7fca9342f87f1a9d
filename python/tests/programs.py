"""Running the `samestep` program as a user does."""

import json
import subprocess
from pathlib import Path

import samestep

ROOT = Path(__file__).parents[2]


def run(*arguments, status=0, **options):
    done = subprocess.run([samestep.program(), *arguments], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == status, done.stderr
    return done


def answer(*arguments, status=0):
    """What `--json` prints, without the times."""
    printed = json.loads(run(*arguments, "--json", status=status).stdout)
    return {key: value for key, value in printed.items() if not key.endswith("seconds")}


def refusal(*arguments, **options):
    return run(*arguments, status=2, **options).stderr


def files_in(folder):
    """Hidden ones too."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
