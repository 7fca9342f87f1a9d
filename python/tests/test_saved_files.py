"""Each text format gives the same result however an editor, a shell or a spreadsheet has saved it."""

import codecs
import json
import re
import shutil

import pytest
from programs import ROOT, answer, refusal, run

SAMPLES = ROOT / "testing" / "samples" / "0.1"
SCRIPT = SAMPLES / "script.txt"

ENCODINGS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", " \r\n\r\n")).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "lower case hex": lambda text: re.sub(r'"0x[0-9A-F]+"', lambda found: found[0].lower(), text).encode(),
}
LAYOUTS = {
    "jq": lambda rows: "".join(json.dumps(row, indent=2, sort_keys=True) + "\n" for row in rows),
    "array": json.dumps,
    "indented array": lambda rows: json.dumps(rows, indent="\t"),
    "compact, then indented": lambda rows: "\n".join(json.dumps(row, indent=i or None) for i, row in enumerate(rows)),
}


def exported(world):
    copy = world.parent / "exported" / "world.json"
    run("export", world, "-o", copy)
    return copy.read_bytes()


def replayed_capture(capture):
    result = answer("replay", capture, "--world", "town")
    return [{**record, "line": None} for record in result["records"]]


def merged(summary):
    shutil.copytree(SAMPLES / "report" / "mismatches", summary.parent / "mismatches")
    return answer("merge", summary.parent, "--out", summary.parent / "merged", status=1)


READERS = {
    "world.json": exported,
    "0xA9B40100.json": exported,
    "cases.jsonl": lambda file: answer("verify", file, "--world", SAMPLES / "world.json"),
    "fixture.json": lambda file: answer("verify", file),
    "artifact.json": lambda file: answer("replay", file, status=1),
    "capture.jsonl": replayed_capture,
    "script.txt": lambda file: run("simulate", file).stdout,
    "path.csv": lambda file: answer("simulate", SCRIPT, "--recorded", file),
    "path.jsonl": lambda file: answer("simulate", SCRIPT, "--recorded", file),
    "summary.json": merged,
}


@pytest.fixture(scope="module")
def result_of(tmp_path_factory):
    def read(name, content):
        file = tmp_path_factory.mktemp("saved") / "mes données (2)" / name
        file.parent.mkdir()
        file.write_bytes(content)
        return READERS[name](file)

    return read


def sample(name):
    return next(SAMPLES.rglob(name)).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", READERS)
def test_encodings_and_line_ends_change_nothing(result_of, name):
    expected = result_of(name, sample(name).encode())
    for encoding, save in ENCODINGS.items():
        assert result_of(name, save(sample(name))) == expected, encoding


@pytest.mark.parametrize("name", ["cases.jsonl", "capture.jsonl", "path.jsonl"])
def test_json_lines_may_be_indented_or_an_array(result_of, name):
    expected = result_of(name, sample(name).encode())
    rows = [json.loads(line) for line in sample(name).splitlines()]
    for layout, write in LAYOUTS.items():
        assert result_of(name, write(rows).encode()) == expected, layout


@pytest.mark.parametrize("name", ["world.json", "cases.jsonl"])
def test_hex_needs_no_prefix(result_of, name):
    assert result_of(name, sample(name).replace('"0x', '"').encode()) == result_of(name, sample(name).encode())


def test_a_spreadsheet_may_use_semicolons_and_break_lines_in_a_field(result_of):
    text = sample("path.csv")
    saved = "Mon trajet\n" + text.replace(",", ";").replace(".", ",").replace("ground", '"on the\nground"')
    assert result_of("path.csv", saved.encode()) == result_of("path.csv", text.encode())
    with pytest.raises(AssertionError, match=r"path\.csv:2: a quote is never closed"):
        result_of("path.csv", text.replace("ground", '"ground', 1).encode())


def test_data_files_may_be_named_in_any_letter_case(tmp_path):
    folder = tmp_path / "Asheron's Call é"
    folder.mkdir()
    shutil.copy(SAMPLES / "data" / "client_portal.dat", folder / "CLIENT_PORTAL.DAT")
    shutil.copy(SAMPLES / "data" / "client_cell_1.dat", folder / "Client_Cell_1.dat")
    shutil.copytree(SAMPLES / "data", tmp_path / "clean")
    assert exported(folder) == exported(tmp_path / "clean")


CASE = '{"op":"dot","in":{"a":[1,0,0],"b":[2,0,0]},"out":{"result":2}}'
INDENTED = CASE.replace("{", "{\n\n", 1) + "\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{CASE}\n{CASE[:20]}\n{CASE}\n", "cases.jsonl:2: column 21: not valid JSON: the text ends too early"),
        (f"{CASE}\r{CASE}\r{CASE.replace('dot', 'dto')}", 'cases.jsonl:3: op: unknown op "dto"; did you mean "dot"?'),
        (INDENTED + INDENTED.replace("2}", "2,}"), "cases.jsonl: line 6, column 61: not valid JSON: no comma may"),
        (INDENTED + INDENTED.replace("out", "otu"), 'cases.jsonl:4: unknown key "otu"; did you mean "out"?'),
        ("\n", "cases.jsonl: it holds no case"),
    ],
)
def test_a_slip_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "cases.jsonl").write_bytes(text.encode())
    assert message in refusal("verify", SAMPLES / "fixture.json", tmp_path / "cases.jsonl")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("sweep --landblocks A9B9", "did you mean 0xA9B5, the nearest on the map?"),
        ("record --landblocks 0x8b02", "did you mean 0x8A02, the nearest on the map?"),
        ("sweep --world twon", 'did you mean "town"?'),
        ("sweep --candidate flat@orignal", 'did you mean "original"?'),
        ("sweep --candidate fault:swap", 'did you mean "swap-children"?'),
        ("sweep --ignore cellarray", 'did you mean "cell_array"?'),
        ("export -out town", 'did you mean "--out"?'),
        ("sweep \N{EM DASH}cases 10", 'did you mean "--cases"?'),
    ],
)
def test_a_mistyped_command_gets_the_nearest_match(tmp_path, command, message):
    assert message in refusal(*command.split(), cwd=tmp_path)


@pytest.mark.parametrize("name", ["emptied.json", "emptied.jsonl"])
def test_an_emptied_file_in_a_folder_of_cases_is_not_passed_over(tmp_path, name):
    (tmp_path / "good.json").write_text(CASE)
    (tmp_path / name).touch()
    assert f"{name}: it holds no case" in refusal("verify", tmp_path)
