"""Headless Chromium. Outside CI, the tests that need it are skipped if it is not installed."""

import os
import shutil
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.processes import PATIENCE_SECONDS

PATIENCE = 1000 * PATIENCE_SECONDS
_PROGRAM = shutil.which("chromium") or shutil.which("chromium-browser")
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

needs_chromium = pytest.mark.skipif(not _PROGRAM and not os.environ.get("CI"), reason="chromium is not on the PATH")


@contextmanager
def chromium():
    assert _PROGRAM, "CI needs chromium on the PATH"
    expect.set_options(timeout=PATIENCE)
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=_PROGRAM, args=_QUIET)) as browser,
    ):
        yield browser
