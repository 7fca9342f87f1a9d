"""Loads report pages in headless Chromium, checks what it made of them, and takes screenshots.

Usage: check_report.py SAMESTEP FOLDER
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import threading
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

MOST_SHOWN = 40
MARKUP = "<img src=leak.png><script>document.title='ran'</script>"
CRASHING_PORT = f"""
import json, sys
sys.stdin.readline()
print(json.dumps(dict(type="hello", protocol=1, ops=["make_plane"])), flush=True)
sys.stdin.readline()
sys.exit({MARKUP!r})
"""
SWEEPS = {
    "clean": ["--cases", "20000"],
    "trees": ["--candidate", "fault:reverse-leaf-order", "--ops", "trees", "--cases", "5000"],
    "moves": ["--candidate", "fault:negative-child-first", "--ops", "transition,trajectory", "--cases", "3000"],
    "crash": ["--candidate", "pipe:" + shlex.join([sys.executable, "-c", CRASHING_PORT]), "--cases", "2"],
}


class Dom(HTMLParser):
    """The elements and the text of a document."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.elements: list[tuple[str, dict[str, str | None]]] = []
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.elements.append((tag, dict(attrs)))

    def handle_endtag(self, tag: str) -> None:
        self.text += "\n" if tag == "pre" else ""

    def handle_data(self, data: str) -> None:
        self.text += data

    def count(self, *tags: str) -> int:
        return sum(tag in tags for tag, _ in self.elements)

    def values(self, attribute: str) -> list[str]:
        return [value for _, attributes in self.elements if (value := attributes.get(attribute))]


class Handler(SimpleHTTPRequestHandler):
    """Notes what the browser asks for."""

    asked: list[str] = []  # noqa: RUF012

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        self.asked.append(self.path)


def browse(url: str, *options: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as profile:
        command = ["chromium", "--headless", "--disable-gpu", "--disable-background-networking", "--hide-scrollbars"]
        command += ["--disable-component-update", "--enable-logging=stderr", f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # Chromium has none for root.
        return subprocess.run([*command, *options, url], check=True, capture_output=True, text=True, timeout=300)


def faults_of(report: Path, url: str) -> list[str]:
    summary = json.loads((report / "summary.json").read_text(encoding="utf-8"))
    artifacts = [Path(path) for group in summary["groups"] for path in group["artifacts"]]
    Handler.asked.clear()
    loaded = browse(url, "--dump-dom")
    dom = Dom(loaded.stdout)
    ids = dom.values("id")
    shown = [path for path in artifacts if path.stem in ids]
    checks = {
        "only the page is fetched": Handler.asked == [f"/{report.name}/index.html"],
        # Its content security policy blocks any other request, and says so there.
        "the console is empty": ":CONSOLE" not in loaded.stderr,
        "nothing can run or load": dom.count("script", "img", "link", "iframe", "object") == 0,
        "the verdict is the summary's": summary["verdict"] in dom.values("class"),
        "it has the counts and the digest": f"{summary['cases']:,} case" in dom.text and summary["digest"] in dom.text,
        "it lists every op": all(op in dom.text for op in summary["ops"]),
        "it lists every group": all(group["description"] in dom.text for group in summary["groups"]),
        "every link leads somewhere": all(
            link[1:] in ids if link.startswith("#") else (report / link).is_file() for link in dom.values("href")
        ),
        "it shows as many artifacts as it may": len(shown) == min(len(artifacts), MOST_SHOWN),
        "it links every artifact": all(path.as_posix() in dom.values("href") for path in artifacts),
        "each has three views": dom.count("svg") == 3 * len(shown),
        "each has its command": dom.text.count("samestep replay ") == len(shown),
        "only a clean run has no artifact": (report.name == "clean") == (not artifacts),
        "moves have traces": report.name != "moves" or "parting" in dom.values("class"),
        "standard error stays text": report.name != "crash" or any(line == MARKUP for line in dom.text.splitlines()),
    }
    return [f"{report.name}: it is not so that {claim}" for claim, holds in checks.items() if not holds]


def main(samestep: str, folder: Path) -> list[str]:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    faults = []
    for name, options in SWEEPS.items():
        swept = subprocess.run([samestep, "sweep", *options, "--out", folder / name], stdout=subprocess.DEVNULL)
        if swept.returncode not in (0, 1):
            return [f"{name}: the sweep ended with status {swept.returncode}"]
        url = f"http://127.0.0.1:{server.server_port}/{name}/index.html"
        faults += faults_of(folder / name, url)
        for scheme, number in (("dark", 0), ("light", 1)):
            shot = folder / f"{name}-{scheme}.png"
            browse(
                url,
                "--window-size=1200,1600",
                f"--blink-settings=preferredColorScheme={number}",
                f"--screenshot={shot}",
            )
    print(f"Checked {len(SWEEPS)} pages. Their screenshots are in {folder}.")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(main(sys.argv[1], Path(sys.argv[2]))) or None)
