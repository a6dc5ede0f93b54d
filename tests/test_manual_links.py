"""The manual's links and the files that it names exist, and so do the pages that the code names."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "results" / "README.md",
    *sorted((ROOT / "docs").rglob("*.md")),
]
LINK = re.compile(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)')
SOURCE_PATH = re.compile(r"(?<![\w/.-])(?:tembo_sim|tests|benchmarks|experiments|docs)/[\w/-]*(?:\.\w+|/)")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    links = [(page.parent / path if path else page, anchor) for path, anchor in LINK.findall(prose(page))]
    assert [target for target, _ in links if not target.exists()] == []
    assert [(target, anchor) for target, anchor in links if anchor and anchor not in anchors(target)] == []


@each_page
def test_named_source_paths_exist(page):
    paths = SOURCE_PATH.findall(page.read_text(encoding="utf-8"))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_pages_that_the_code_and_the_examples_name_exist():
    folders = ("tembo_sim", "experiments", "policies", "notebooks", "benchmarks")
    kinds = (".py", ".yaml", ".ipynb", ".js", ".html")
    files = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in kinds]
    named = {page for path in files for page in re.findall(r"docs/[\w/-]+\.md", path.read_text(encoding="utf-8"))}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
