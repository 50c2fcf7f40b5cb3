import os
import select
import subprocess
import sys
import time

import polars as pl
import pytest

from entres_neo4j import InputError
from entres_neo4j.tables import read_table
from tests.views.graphs import build

BITS = {"a": 40, "b": 39, "c": 38, "d": 37, "e": 40, "f": 40, "rich": 60, "other": 50, "thin": 10}
EDGES = [("b", "a", 20), ("d", "c", 20), ("c", "b", 1.5), ("e", "f", -0.1), ("thin", "rich", 6), ("thin", "other", 7)]


def asked(resolver):
    return [(each["a"][2:], each["b"][2:], each["why"]) for each in resolver.review()]


def test_the_most_doubtful_come_first_and_an_answer_settles_its_question(resolver):
    build(resolver, BITS, EDGES)
    assert asked(resolver) == [
        ("e", "f", "near miss"),
        ("c", "b", "weakest match"),
        ("thin", "other", "held back"),
        ("thin", "rich", "weakest match"),
    ]
    assert resolver.review(limit=2)[1]["sizes"] == [2, 2]
    resolver.link("e", "f"), resolver.link("c", "b"), resolver.unlink("rich", "other"), resolver.link("thin", "rich")
    assert [why for _, _, why in asked(resolver)] == ["weakest match"]
    assert resolver.review()[0]["score"] == 20


def test_a_weak_match_beside_stronger_ones_is_no_question(resolver):
    build(resolver, {"a": 40, "b": 39, "c": 38}, [("b", "a", 20), ("c", "b", 15), ("c", "a", 1)])
    assert asked(resolver) == [("c", "b", "weakest match")]


@pytest.mark.parametrize("constraint", [{"link": True}, {"identifiers": {"x:1": "Q1", "x:2": "Q2"}}])
def test_entities_that_may_not_join_are_no_question(resolver, constraint):
    bits = {"x:1": 40, "y:1": 39, "x:2": 38, "z:1": 37}
    build(resolver, bits, [("y:1", "x:1", 9), ("y:1", "x:2", -1), ("z:1", "y:1", -2)], **constraint)
    assert [each["a"] for each in resolver.review() if not each["together"]] == ["z:1"]


@pytest.mark.parametrize("name", ["queue.xlsx", "queue.csv"])
def test_the_queue_goes_out_as_a_sheet_and_comes_back(resolver, tmp_path, name):
    bits = {"=x:1": 40, "=x:2": 39, "a": 38, "b": 37, "c": 36, "d": 35}
    build(resolver, bits, [("=x:1", "=x:2", -1), ("a", "b", 2), ("c", "d", 3)])
    assert resolver.review(tmp_path / name) == {"rows": 3}
    sheet = read_table(tmp_path / name).frame
    assert sheet.select("a", "now", "a: name", "b: name").row(1) == ("t:a", "together", "record a", "record b")
    with pytest.raises(InputError, match="row 2: the decision is 'maybe'"):
        resolver.answer(sheet.with_columns(decision=pl.Series(["yes", "maybe", None])))
    filled = sheet.with_columns(decision=pl.Series(["Yes ", "n", None]))
    assert [(made["kind"], made["by"]) for made in resolver.answer(filled, by="ann")] == [
        ("link", "ann"),
        ("unlink", "ann"),
    ]
    assert resolver.answer(filled) == []
    assert resolver.explain("=x:1", "=x:2")["together"] and asked(resolver) == [("c", "d", "weakest match")]


class Terminal:
    """`entres review` on a pseudo-terminal."""

    def __init__(self):
        self._screen, self._device = os.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self._device)
        self.process = subprocess.Popen([sys.executable, "-m", "entres_neo4j", "review"], **streams)

    def read(self):
        """What is printed until it waits for a key or ends."""
        import termios

        printed, deadline = b"", time.monotonic() + 120
        while time.monotonic() < deadline:
            waits = b"[q] quit" in printed and not termios.tcgetattr(self._device)[3] & termios.ICANON
            ended = self.process.poll() is not None
            if select.select([self._screen], [], [], 0.02)[0]:
                printed += os.read(self._screen, 65536)
            elif waits or ended:
                return printed.decode()
        raise AssertionError(printed)

    def press(self, key):
        os.write(self._screen, key.encode())
        return self.read()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._screen), os.close(self._device)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_review_in_a_terminal_can_be_undone_left_and_resumed(resolver, entres):
    build(resolver, BITS, EDGES, values={"name": [f"\x1b]0;{name}\x07" for name in BITS]})
    with Terminal() as terminal:
        screen = terminal.read()
        assert "Question 1: are t:e and t:f the same?" in screen and "\x1b]0;" not in screen
        assert "Question 2: are t:c and t:b" in terminal.press("y")
        assert resolver.explain("e", "f")["together"]  # so the review holds no turn while it waits
        assert "Question 1: are t:e and t:f" in terminal.press("u")
        assert not resolver.explain("e", "f")["together"]
        assert "Question 2" in terminal.press("N")
        assert "a (centre)" in terminal.press("e")
        resolver.unlink("rich", "other")  # settles the next question from outside
        assert "Question 3: are t:thin and t:rich" in terminal.press("s")
        assert "Made 1 decision." in terminal.press("\x03")
        assert terminal.process.returncode == 0
    assert resolver.decisions(polars=True)["status"].to_list() == ["undone", "in force", "in force"]
    with Terminal() as terminal:
        assert "Question 1: are t:c and t:b" in terminal.read()
        terminal.press("s")
        assert "That was the last question." in terminal.press("s")
        assert "Question 2" in terminal.press("u")
        assert "Made 0 decisions." in terminal.press("q")


def test_with_no_terminal_the_queue_is_listed(resolver, entres):
    build(resolver, BITS, EDGES)
    assert entres("review", "--limit", 1, input="").stdout.splitlines()[1].split()[:3] == ["t:e", "t:f", "apart"]
