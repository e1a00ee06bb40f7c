"""`litegf bench`, on saved figures and on a scripted board."""

import csv
import json
import os
import pty
import re
import shutil
import threading
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
from amaranth.hdl import Fragment

from litegf.gateware.catalogue.fields import parse_fields
from litegf.gateware.gf2m import Gf2m
from litegf.gateware.modmul import Modmul
from litegf.gateware.polymul import Polymul
from litegf.host.bench import formats
from litegf.host.bench.digests import Survey
from litegf.host.bench.files import read_tables
from litegf.host.bench.lab import Lab
from litegf.host.bench.runner import Runner
from litegf.host.bench.suites import modmul, mpint
from litegf.host.bench.table import Figure, Table
from litegf.host.cli import main
from litegf.host.transport import checked
from litegf.soc.options import changed_flags
from litegf.soc.resources import Resources
from litegf.targets import sim
from tests.conftest import small_preset

FORMAT_1 = Path(__file__).with_name("bench-format-1.json")  # cut from a run of the first release
PRODUCT = Figure("A product", 200, paper=400, portable_c=9000, timed=True, bits=100)
TABLES = [
    Table("Elsewhere", [Figure("Start", 2, "s", "host", at_most=1)], suite="new", on_soc=False),
    Table("Lanes", [PRODUCT], "chen", suite="simd", commit="abc1234", tools="gcc 3"),
    Table("Products", [PRODUCT], "zoni", suite="polymul"),
    Table(
        "Other builds",
        [
            Figure("Large", 30),
            Figure("Small", 900, "LUTs", "synthesised", at_most=1000),
            Figure("Large", 2000, "LUTs", "synthesised"),
            Figure("Large", 40, column="Cold"),
        ],
        rows="Build",
        suite="polymul",
        on_soc=False,
    ),
]


@pytest.fixture
def litegf(capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(*words):
        return main(["bench", *map(str, words)]), *capsys.readouterr()

    return run


def save(path, tables=TABLES):
    path.write_text(formats.to_json(tables))
    return path


def titles(text):
    return re.findall(r"(?m)^#{2,3} (.*)", text)


def rows(text):
    lines = re.findall(r"(?m)^\|(?! -)(.*)\|$", text)
    return [[cell.strip() for cell in line.split("|")] for line in lines]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_saved_figures_come_back_in_order(litegf, tmp_path):
    later = save(tmp_path / "later.json", [Table("Lanes", [Figure("New", 7)], suite="simd")])
    files = [save(tmp_path / "all.json"), later]
    _, out, _ = litegf("--from", *files, "--csv", tmp_path / "all.csv")
    assert titles(out) == ["Lanes", "Products", "Other builds", "Elsewhere"]
    lines = csv.DictReader((tmp_path / "all.csv").read_text().splitlines())
    assert [line["value"] for line in lines] == ["7", "200", "30", "900", "2000", "40", "2"]
    assert titles(litegf("--paper", "chen", "--from", *files)[1]) == ["Lanes"]


def test_a_table_has_a_row_for_each_build_and_a_column_for_each_quantity(litegf, tmp_path):
    _, out, _ = litegf("polymul", "--from", save(tmp_path / "all.json"))
    assert rows(out) == [
        ["What", "Cycles", "At 50 MHz", "Mbit/s", "Published", "Portable C"],
        ["A product", "200", "4 µs", "25", "400", "9,000 (45.0×)"],
        ["Build", "Cycles (simulated)", "LUTs (synthesised)", "Cold (cycles, simulated)"],
        ["Large", "30", "2,000", "40"],
        ["Small", "", "900", ""],
    ]


def test_the_second_format_opens_whole(litegf, tmp_path):
    stored = json.loads(formats.to_json(TABLES)) | {"format": 2}
    for table in stored["tables"]:
        del table["digest"]
    (tmp_path / "old.json").write_text(json.dumps(stored))
    assert litegf("--from", tmp_path / "old.json", "--json", tmp_path / "new.json")[0] == 0
    assert sorted(read_tables(tmp_path / "new.json"), key=TABLES.index) == TABLES


def test_the_first_format_opens_whole(litegf, tmp_path):
    copy, page = tmp_path / "copy.json", tmp_path / "page.md"
    status, out, _ = litegf("--from", FORMAT_1, "--json", copy, "--page", page)
    assert status == 0
    shown = "".join(path.read_text() for path in tmp_path.rglob("*.md"))
    stored, copied = (json.loads(path.read_text())["tables"] for path in (FORMAT_1, copy))
    for old, new in zip(stored, copied, strict=True):
        figures = old.pop("figures")
        assert old.items() <= new.items() and old["note"] in shown
        for figure, kept in zip(figures, new["figures"], strict=True):
            assert figure.items() <= kept.items()
            for text in (out, shown):
                assert [figure["what"], f"{figure['value']:,}"] in [row[:2] for row in rows(text)]


def test_a_table_goes_with_its_paper_or_its_job_and_no_page_names_an_aim(litegf, tmp_path):
    page = tmp_path / "my speed.md"
    litegf("--from", save(tmp_path / "all.json"), "--page", page)
    figures = page.read_text()
    links = [unquote(link) for link in re.findall(r"\]\((.*?)\)", figures)]
    papers, method = ((tmp_path / link).read_text() for link in links)
    assert "Nothing here has run on a board" in figures
    assert titles(figures) == [
        "HQC and long products",
        "Other builds",
        "Whole systems",
        "Elsewhere",
    ]
    assert titles(papers) == ["Zoni et al.", "Products", "Chen et al.", "Lanes"]
    assert "doi:10.1145/3079856.3080227" in papers and ["1", "abc1234", "gcc 3"] in rows(method)
    assert not re.search(r"\baims?\b", figures + papers + method)


OUTPUTS = ["--csv", "out.csv", "--json", "out.json", "--update", "kept.json", "--page", "page.md"]


def test_the_pages_and_their_figures_are_updated_even_in_another_clone(
    litegf, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert litegf("--from", save(tmp_path / "all.json"), *OUTPUTS)[0] == 0
    first = contents(tmp_path)
    assert litegf("--from", "all.json", *OUTPUTS)[0] == 0 and contents(tmp_path) == first

    clone = Path(shutil.copytree(tmp_path, tmp_path / "clone"))
    monkeypatch.chdir(clone)
    save(clone / "all.json", [replace(TABLES[1], figures=[replace(PRODUCT, value=123)])])
    assert litegf("--from", "all.json", *OUTPUTS)[0] == 2
    assert litegf("--from", "all.json", *OUTPUTS[4:])[0] == 0
    for name in ("kept.json", "page/papers.md"):
        assert re.search(r"[ ,>]123[ ,<]", (clone / name).read_text())


@pytest.mark.parametrize("name", [*OUTPUTS[1::2], "page", "page/method.md", "page/papers.md"])
def test_a_users_file_stops_the_run_before_it_measures(litegf, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("litegf.host.commands.bench.Runner", None)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("mine")
    status, _, err = litegf("modmul", *OUTPUTS)
    assert status == 2 and name in err and contents(tmp_path) == {tmp_path / name: b"mine"}


def test_an_edited_page_is_kept(litegf, tmp_path):
    words = "--from", save(tmp_path / "all.json", TABLES[:1]), "--page", tmp_path / "page.md"
    litegf(*words)
    edited = tmp_path / "page.md"
    edited.write_text(edited.read_text().replace("Start", "My start"))
    before = contents(tmp_path)
    status, _, err = litegf(*words)
    assert status == 2 and edited.name in err and contents(tmp_path) == before


@pytest.fixture
def suite(monkeypatch):
    """Two benchmarks in place of modmul's, and a synthesis that counts its runs."""
    state = SimpleNamespace(digit=1, syntheses=[], luts=10, fault=None)

    def first(lab):
        luts = lab.area(Modmul(polynomial=0b10011, algorithm="blakely").multiplier()).luts
        return Table("First", [Figure("One", luts, "LUTs", at_most=10)])

    def second(lab):
        core = Modmul(polynomial=0b10010001, digit=state.digit)
        return Table("Second", [Figure("Two", lab.area(core.multiplier()).luts, "LUTs")])

    def area(component):
        state.syntheses.append(Fragment.get(component, None))
        if state.fault and len(state.syntheses) == state.fault[0]:
            raise state.fault[1]
        return Resources(state.luts)

    monkeypatch.setattr(modmul, "BENCHMARKS", [first, second])
    monkeypatch.setattr("litegf.host.synth.area", area)
    return state


def test_only_what_is_stale_is_measured_and_it_is_named(litegf, suite, tmp_path):
    saved = save(tmp_path / "all.json", TABLES[1:2])
    words = ("modmul", "--update", saved)
    suite.fault = 2, KeyboardInterrupt
    assert litegf(*words)[0] == 130
    assert litegf(*words, "--stale")[:2] == (0, "modmul.second\n")
    assert "1 current; stale: modmul.second" in litegf(*words, "--resume")[2]
    assert "2 current; stale: none" in litegf(*words, "--resume")[2]
    assert len(suite.syntheses) == 3

    suite.digit = 2
    assert "1 current; stale: modmul.second" in litegf(*words, "--resume")[2]
    litegf("modmul.first", "--update", saved, "--json", tmp_path / "copy.json")
    assert len(suite.syntheses) == 5 and TABLES[1] in read_tables(saved)
    assert read_tables(tmp_path / "copy.json") == read_tables(saved)


def test_a_missed_aim_is_listed_once_all_is_saved(litegf, suite, tmp_path):
    suite.luts, words = 11, ("modmul", "--update", tmp_path / "all.json", "--resume")
    for _ in range(2):
        status, _, err = litegf(*words, "--csv", tmp_path / "all.csv")
        assert status == 1
        assert err.endswith("modmul.first, One: 11 LUTs misses the aim of at most 10\n")
        assert "Two,11" in (tmp_path / "all.csv").read_text()
    assert litegf("modmul.second", *words[1:])[0] == 0


def test_a_table_that_fails_costs_no_other(litegf, suite, tmp_path):
    suite.fault = 1, ValueError("no room")
    status, _, err = litegf("modmul", "--json", tmp_path / "all.json")
    assert status == 2 and "modmul.first failed: no room" in err
    assert [table.title for table in read_tables(tmp_path / "all.json")] == ["Second"]


def test_a_digest_follows_the_benchmarks_own_constants_and_no_others(monkeypatch):
    monkeypatch.setattr("litegf.targets.sim.digest", lambda preset: "the same")
    lab = Lab(cores=[Modmul(digit=3)])
    before = [Survey(lab, each).digest for each in (mpint.csidh, mpint.x25519)]
    monkeypatch.setattr(mpint, "PEER", 0)
    assert Survey(lab, mpint.csidh).digest != before[0]
    assert Survey(lab, mpint.x25519).digest == before[1]


@pytest.mark.long
def test_a_socs_digest_follows_its_firmware_and_its_verilog():
    small = small_preset()
    others = (replace(small, omit=(*small.omit, "rs")), replace(small, cfu=False))
    assert len({sim.digest(preset) for preset in (small, *others)}) == 3


def test_a_paper_runs_its_own_suites_alone(litegf, monkeypatch):
    asked = []
    monkeypatch.setattr(Runner, "measure", lambda self, name: asked.append(name))
    litegf("--paper", "oliva", "--quick")
    assert asked == ["modmul.from_firmware"]


@pytest.fixture
def board():
    """A serial port, and the reply to each command of the shell behind it."""
    near, far = pty.openpty()
    replies = defaultdict(str)

    def answer(line):
        if not line.startswith(b"\x1e"):
            return b"\r\n" + b"checked_lines: 1\r\n" * (line == b"info")
        reply = replies[line[9:].decode()].replace("\n", "\r\n").encode()
        return reply + b"check: %08x\r\n" % checked.checksum(reply, int(line[1:9], 16))

    def serve():
        line = b""
        with suppress(OSError):
            while byte := os.read(near, 1):
                if byte == b"\x03":
                    os.write(near, b"\r\nlitegf> ")
                    line = b""
                    continue
                if byte == b"\r":
                    os.write(near, answer(line) + b"litegf> ")
                elif not (line + byte).startswith(b"\x1e"):
                    os.write(near, byte)
                line = b"" if byte == b"\r" else line + byte

    server = threading.Thread(target=serve)
    server.start()
    yield os.ttyname(far), replies
    os.close(far)
    server.join()
    os.close(near)


def test_a_board_gives_what_it_has(litegf, board, tmp_path):
    port, replies = board
    replies["bench modmul"] = "modmul_raw: 123\nmodmul_mul: 456\n"
    replies["bench simd"] = "error: this SoC has no simd core\n"
    saved = tmp_path / "board.json"
    status, _, err = litegf("simd", "ecdh", "modmul", "--quick", "--port", port, "--json", saved)
    assert status == 0
    assert "simd.speed is skipped: this SoC has no simd core" in err
    assert "ecdh.speed is skipped" in err
    (table,) = json.loads(saved.read_text())["tables"]
    assert [(f["value"], f["method"]) for f in table["figures"]] == [(123, "board"), (456, "board")]


def test_a_failure_on_a_board_is_not_skipped(litegf, board):
    port, replies = board
    replies["bench modmul"] = "error: the product is wrong\n"
    status, _, err = litegf("modmul", "--quick", "--port", port)
    assert status == 2 and "failed: the product is wrong" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("nothing", "there is no suite 'nothing'"),
        ("simd.nothing", "that suite has simd.speed"),
        ("--resume", "--resume needs --update"),
        ("--stale --from bad.json", "--from measures nothing"),
        ("--csv same --json same", "named for two outputs"),
        ("--from bad.json", "bad.json: not a file of `litegf bench --json`"),
        ("--from absent.json", "absent.json"),
        ("--json absent/all.json", "there is no folder absent"),
        ("--page page", "needs a suffix"),
        ("--port absent", "can't open absent"),
        ("simd --bits 100", "--bits is for polymul"),
        ("--cores simd --bits 100", "--bits is for polymul"),
        ("--bits 100,60000", "add --polymul-max-bits 60000"),
        ("--bits 100 --update all.json", "--bits can't go with"),
        ("simd --paper zoni", "leaves no figures"),
    ],
)
def test_bad_input_is_refused_before_measuring(litegf, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "bad.json", [Table("Wrong", [Figure("Type", [1])])])
    status, out, err = litegf(*words.split())
    assert (status, out) == (2, "") and cause in err


@pytest.mark.long
def test_a_researchers_own_field_and_size(litegf, tmp_path):
    options = "--gf2m-fields 127,126,0/127,1,0 --gf2m-step 1"
    options += " --polymul-max-bits 3001 --polymul-levels s"
    saved = tmp_path / "own.json"
    words = ("--quick", "--cores", "gf2m,polymul", *options.split(), "--json", saved)
    assert litegf(*words)[0] == 0
    tables = {table.name: table for table in read_tables(saved)}
    rows = ["F = 127,126,0", "F = 127,1,0"]
    products = {f.what: f.portable_c for f in tables["gf2m.products"].figures if f.portable_c}
    assert list(products) == rows and products[rows[0]] > products[rows[1]]  # it folds more often
    core = Gf2m(fields=parse_fields("127,126,0/127,1,0"), step=1)
    model = [core.multiply_cycles(field, dependent=True) for field in core.fields]
    between = tables["gf2m.between_registers"].figures
    assert [f.value for f in between if f.column == "Dependent"] == model and model[0] != model[1]
    assert "--gf2m-fields 127,126,0" in tables["gf2m.products"].note
    in_core, whole = (figure.value for figure in tables["polymul.chosen_size"].figures)
    assert 0 < in_core < whole


@pytest.mark.long
def test_a_list_of_sizes_gives_a_row_for_each(litegf, tmp_path):
    core, saved = Polymul(max_bits=3001, levels="s"), tmp_path / "own.json"
    words = f"--quick --cores polymul {changed_flags(core)} --bits 3001,61,1019 --json {saved}"
    assert litegf("polymul.chosen_size", *words.split())[0] == 0
    (table,) = read_tables(saved)
    in_core = {f.what: f.value for f in table.figures if f.column == "In the core"}
    assert in_core == {f"P = {bits:,}": core.cycles(bits) for bits in (61, 1019, 3001)}


@pytest.mark.parametrize("flag", ["--port", "--update"])
def test_a_cores_options_are_for_the_simulator_and_a_file_of_their_own(litegf, flag):
    status, _, errors = litegf("--gf2m-step", "1", flag, "/dev/null")
    assert status == 2 and "the cores' options can't go with" in errors
