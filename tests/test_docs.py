"""The docs say what the code does."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from entres_neo4j.cli import app
from entres_neo4j.graph.queries import FOLDER
from scripts.write_reference import PAGES
from tests.conftest import EXAMPLES

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", PAGES)
def test_the_reference_is_current(name):
    assert page(name) == PAGES[name](), "Run python scripts/write_reference.py"


def test_the_method_page_names_real_queries_and_tests():
    tests = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    assert [name for name in re.findall(r"`(test_\w+)`", page("method.md")) if f"def {name}(" not in tests] == []
    assert [name for name in re.findall(r"`(\S+\.cypher)`", page("method.md")) if not (FOLDER / name).exists()] == []


def test_links_lead_somewhere():
    for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text(encoding="utf-8")):
            assert (path.parent / target).exists(), f"{path.name}: {target}"


def test_the_tutorial_runs(environment, tmp_path, capsys):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    for language, code in re.findall(r"```(\w+)\n(.*?)```", page("tutorial.md"), re.DOTALL):
        if language == "python":
            exec(code, {})
            assert re.search(
                rf"^c01,.*,{capsys.readouterr().out.strip()},", Path("entities.csv").read_text(), re.MULTILINE
            )
            continue
        for line in code.splitlines():
            result = CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False)
            assert result.exit_code == 0, line
