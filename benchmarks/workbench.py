"""The time from an edit in the workbench to the first figure that is drawn for it, in headless Chromium.

    python benchmarks/workbench.py [--size 0.1]

It edits the study that `tembo-sim init` writes, whose components are all read from files, with `family` playing. Each
edit is new, and is made while the games of the one before are still being played.
It needs the `dev` extra, and `chromium`.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from _options import new_parser, scaled
from playwright.sync_api import Page, sync_playwright

ROUNDS = 9  # the edits below have no more that are new
COMMAND = [sys.executable, "-m", "tembo_sim"]
WATCH = """() => { window.drawn = new Promise((done) => {
    const edit = document.getElementById("edit");
    let began, wasStale = false;
    for (const kind of ["click", "keydown"]) addEventListener(kind, () => (began = performance.now()), true);
    new MutationObserver(() => {
        if (edit.classList.contains("stale")) wasStale = true;
        else if (wasStale) done([performance.now() - began, parseInt(document.getElementById("deals").textContent)]);
    }).observe(edit, { attributes: true });
}); }"""


def change_a_setting(page: Page, turn: int) -> None:
    page.fill("#setting-all_gain", str(3 + turn))
    page.keyboard.press("Enter")


def move_a_lion(page: Page, turn: int) -> None:
    page.get_by_role("button", name="lioness", exact=True).focus()
    page.keyboard.press("ArrowUp" if turn < 5 else "ArrowLeft" if turn == 5 else "ArrowDown")
    page.keyboard.press("Enter")


def paint_a_card(page: Page, turn: int) -> None:
    page.click(f"#card-{20 + turn}")
    page.click("#symbol-1")


def add_a_rule(page: Page, turn: int) -> None:
    page.click("#add-rule")


EDITS: dict[str, Callable[[Page, int], None]] = {
    "settings": change_a_setting,
    "map": move_a_lion,
    "cards": paint_a_card,
    "rules": add_a_rule,
}


def measure(page: Page, rounds: int) -> None:
    page.select_option("#context-policy", "family")
    page.wait_for_selector("#deals", timeout=300_000)
    print("| edit | seconds to the first figure | deals a level in it |\n|---|--:|--:|")
    for panel, edit in EDITS.items():
        page.click(f"#{panel}-tab")
        found = []
        for turn in range(rounds):
            time.sleep(0.7)
            page.evaluate(WATCH)
            edit(page, turn)
            found.append(page.evaluate("window.drawn"))
        seconds, deals = sorted(each / 1000 for each, _ in found), statistics.median(each for _, each in found)
        spread = f"{statistics.median(seconds):.2f} ({seconds[0]:.2f} to {seconds[-1]:.2f})"
        print(f"| {edit.__name__.replace('_', ' ')} | {spread} | {deals} |", flush=True)


def main() -> None:
    rounds = min(ROUNDS, scaled(ROUNDS, new_parser(__doc__).parse_args().size))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([*COMMAND, "init", folder], check=True, capture_output=True)
        arguments = [*COMMAND, "workbench", Path(folder, "experiment.yaml"), "--no-browser"]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
            try:
                quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
                page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page()
                page.goto(server.stdout.readline().strip())
                measure(page, rounds)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
