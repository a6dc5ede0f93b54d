"""Wording is not promised, so a test looks only for the facts in a message."""

import re


def says(text, facts):
    """Whether the text has these facts, in order. They are parted by " ... ", and a number must be there whole."""
    pattern = ".*".join(map(_whole, facts.split(" ... ")))
    return re.search(pattern, text, re.DOTALL) is not None


def _whole(fact):
    before = r"(?<!\d)(?<!\d[.,])" if fact[0].isdigit() else ""
    after = r"(?![.,]?\d)" if fact[-1].isdigit() else ""
    return before + re.escape(fact) + after
