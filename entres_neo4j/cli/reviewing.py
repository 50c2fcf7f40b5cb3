"""`entres review`: doubtful pairs and entities, one key for each answer."""

import sys
from collections import deque
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer
from typer import Option, Typer

from entres_neo4j.cli import rendering
from entres_neo4j.cli.grids import clear, grid, paragraph
from entres_neo4j.cli.shared import AsJson, By, Project, Raw, opened
from entres_neo4j.cli.terminal import counted, note, say, show, show_json
from entres_neo4j.errors import InputError

if TYPE_CHECKING:
    from entres_neo4j.resolver import Resolver

app = Typer()
Question = dict[str, Any]
KEYS = "[y] same  [n] different  [s] skip  [e] entities  [u] undo  [q] quit"
QUEUE = 100
MEMBERS = 10  # of an entity, so that two fit on a screen
WHY = {
    "near miss": "Apart now: they just missed a match. Yes unites their entities ({} and {}).",
    "held back": "Apart now: they match, but one says too little. Yes unites their whole entities ({} and {}).",
    "weakest match": "Together now, by the weakest match that their entity hangs on. It ties {} to {}.",
}


@app.command()
def review(
    out: Annotated[str | None, Option(metavar="FILE", help="Write the queue as a spreadsheet instead.")] = None,
    answers: Annotated[
        str | None, Option(metavar="FILE", help="Take that spreadsheet back, with yes or no in its column decision.")
    ] = None,
    limit: Annotated[
        int | None, Option(metavar="N", help=f"The most questions. Default: {QUEUE} in a file or list.")
    ] = None,
    by: By = None,
    raw: Raw = False,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Decide on the most doubtful pairs and entities, one key an answer. Leave and resume at any time."""
    if out is not None and answers is not None:
        raise InputError("Give --answers and --out in separate commands, so that neither overwrites the other.")
    length = QUEUE if limit is None else limit
    with opened(project) as resolver:
        if answers is not None:
            made = resolver.answer(answers, by=by)
            show(made, as_json, f"Made {counted(len(made), 'new decision')}.")
        elif out is not None:
            done = resolver.review(out, limit=length, raw=raw)
            if out != "-":
                advice = "Write yes or no in its column decision, and give it to `entres review --answers`."
                show(done, as_json, f"Wrote {counted(done['rows'], 'question')} to {out}. {advice}")
        elif as_json:
            show_json(resolver.review(limit=length))
        elif sys.stdin.isatty() and sys.stdout.isatty():
            Sitting(resolver, by, limit).run()
        else:
            _list(resolver.review(limit=length))
            note("To answer, run `entres review` in a terminal, or use --out for a spreadsheet.")


class Answer(NamedTuple):
    question: Question
    decision: str | None  # None for a skip


class Sitting:
    """Each step is one call of the resolver, so other commands can use the project while it waits for a key."""

    def __init__(self, resolver: "Resolver", by: str | None, limit: int | None) -> None:
        self._resolver, self._by, self._limit = resolver, by, limit
        self._waiting: deque[Question] = deque()
        self._passed: set[tuple[str, str]] = set()
        self._answers: list[Answer] = []
        self._last = ""

    def run(self) -> None:
        while self._step():
            pass
        made = sum(answer.decision is not None for answer in self._answers)
        say(f"Made {counted(made, 'decision')}. `entres review` goes on from here.")

    def _step(self) -> bool:
        """Asks one question, and says whether to go on."""
        upcoming = self._next()
        if upcoming is None and not self._answers:
            say("Nothing is left to review.")
            return False
        clear()
        if self._last:
            paragraph(self._last)
            say("")
        if upcoming is None:
            say("That was the last question.")
            key = _key("[u] undo  [q] quit", "uq")
        else:
            self._draw(*upcoming)
            while (key := _key(KEYS, "ynseuq")) == "e":
                self._draw_entities(upcoming[0])
        try:
            if key == "u":
                self._undo()
            elif upcoming and key != "q":
                self._answer(upcoming[0], key)
        except InputError as error:  # such as a conflict with an earlier decision
            self._last = f"Refused: {error}"
        return key != "q"

    def _next(self) -> tuple[Question, dict[str, Any]] | None:
        """The first question that is still open, with its explanation."""
        while self._limit is None or len(self._answers) < self._limit:
            if not self._waiting:
                fresh = self._resolver.review(limit=QUEUE + len(self._passed))
                self._waiting.extend(each for each in fresh if (each["a"], each["b"]) not in self._passed)
                if not self._waiting:
                    return None
            question = self._waiting[0]
            try:
                explained = self._resolver.explain(question["a"], question["b"])
            except InputError:  # someone has deleted one of the records meanwhile
                explained = None
            if explained and _is_open(question, explained):
                return question, explained
            self._pass()
        return None

    def _pass(self) -> None:
        question = self._waiting.popleft()
        self._passed.add((question["a"], question["b"]))

    def _answer(self, question: Question, key: str) -> None:
        a, b, decision = question["a"], question["b"], None
        if key == "s":
            self._last = f"Skipped {a} and {b}."
        else:
            decision = (self._resolver.link if key == "y" else self._resolver.unlink)(a, b, by=self._by)["id"]
            self._last = f"{decision}: {a} and {b} are {'the same' if key == 'y' else 'different'}."
        self._answers.append(Answer(question, decision))
        self._pass()

    def _undo(self) -> None:
        if not self._answers:
            self._last = "There is no answer to undo. `entres undo` takes back one from an earlier review."
            return
        question, decision = self._answers.pop()
        if decision:
            self._resolver.undo(decision, by=self._by)
        self._last = f"Undid {decision or 'the skip'}."
        self._waiting.appendleft(question)
        # What that answer had settled is open again.
        self._passed = {(answer.question["a"], answer.question["b"]) for answer in self._answers}

    def _draw(self, question: Question, explained: dict[str, Any]) -> None:
        sizes = question["sizes"] if question["together"] else [entity["size"] for entity in explained["entities"]]
        paragraph(f"Question {len(self._answers) + 1}: are {question['a']} and {question['b']} the same?")
        paragraph(WHY[question["why"]].format(*(counted(size, "record") for size in sizes)))
        say("")
        rendering.evidence(explained["path"][0] if question["together"] else explained["pair"])

    def _draw_entities(self, question: Question) -> None:
        for key in [question["a"]] if question["together"] else [question["a"], question["b"]]:
            say("")
            rendering.entity(self._resolver.show(key, limit=MEMBERS))


def _is_open(question: Question, explained: dict[str, Any]) -> bool:
    """Earlier answers, anyone's, may have settled it since the queue was made."""
    if explained["together"]:
        return question["together"] and [step["decision"] for step in explained["path"]] == [None]
    settled = {"decision", "identifier", "link"}
    return not question["together"] and settled.isdisjoint(reason["reason"] for reason in explained["reasons"])


def _key(prompt: str, known: str) -> str:
    say("")
    say(prompt)
    while True:
        try:
            key = typer.getchar().lower()
        except (KeyboardInterrupt, EOFError):
            return "q"
        if key in ("", "\x1b"):  # the terminal has gone, or Escape
            return "q"
        if key in set(known):
            return key


def _list(questions: list[Question]) -> None:
    rows = [
        [each["a"], each["b"], "together" if each["together"] else "apart", each["why"], f"{each['score']:+.1f}"]
        for each in questions
    ]
    grid([["a", "b", "now", "why", "bits"], *rows], right=[4])
