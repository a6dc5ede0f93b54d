"""Users' compiled code gives the result that Python gives, or gives up with its line."""

import itertools
import math
import random

import numpy as np
import pytest

from tembo_sim.engine.core.errors import CompileError
from tembo_sim.engine.jit import arithmetic
from tembo_sim.engine.jit.compiling import Entry
from tembo_sim.engine.jit.giving_up import CompiledCodeError, take_reason

WHOLE = [0, 1, -1, 2, 3, -7, 25, 63, 64, 65, 2**31, 2**53 + 1, 2**62, 2**63 - 1, -(2**63)]
FRACTIONS = [0.0, 0.5, -1.0, 1.1, 2.5, 2.675, -8.0, 3.0, 1000.0, 1e19, 1e300, math.inf, -math.inf]
SMALL = [-2, -1, 0, 1, 2, 3, 40, 63, 64, 65]


def function_of(body):
    names = {"__name__": "mine", "math": math, "np": np, "BYTES": np.array([3, 200], np.uint8)}
    lines = body.split("; ") if "return" in body else [f"return {body}"]
    exec(compile("\n    ".join(["def rule(a, b):", *lines]), "mine.py", "exec"), names)
    return names["rule"]


def compiled(body, returns=int, first=int, second=int):
    return Entry(function_of(body), returns, first, second)


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return error


@pytest.mark.parametrize(
    ("body", "returns", "firsts", "seconds"),
    [
        *((f"a {symbol} b", int, WHOLE, WHOLE) for symbol in ("+", "-", "*", "//", "%")),
        *((f"a {symbol} b", int, WHOLE, SMALL) for symbol in ("**", "<<", ">>")),
        ("-a if b else abs(a)", int, WHOLE, [0, 1]),
        ("divmod(a, b)[0] ^ ~a", int, WHOLE, WHOLE),
        ("a *= b; return a", int, WHOLE, WHOLE),
        ("sum([a, b, a])", int, WHOLE, WHOLE),
        ("-(a > 0) + (b > 0) + ((a > 0) << 2) + abs(b > 0) + (a > 0) ** 2", int, SMALL, SMALL),
        ("round(a, b)", float, [0, 5, 15, 25, -35, 149, 2**53 + 1], [-2, -1, 0, 1]),
        ("a ** b", float, FRACTIONS, FRACTIONS),
        ("a ** b", float, FRACTIONS, SMALL),
        ("a // b + a % b", float, FRACTIONS[:-2], FRACTIONS[:-2]),
        ("math.sqrt(a) if b else math.log(a)", float, FRACTIONS, [0, 1]),
        ("math.exp(a) if b else math.sin(a)", float, FRACTIONS, [0, 1]),
        ("int(a) if b > 0 else round(a) if b else math.floor(a)", int, [*FRACTIONS, math.nan], [-1, 0, 1]),
        ("a == b", int, WHOLE, [1.0, 2.0**53]),
        ("x = a if b else 0.5; return int(x % 2)", int, WHOLE, [0, 1]),
        ("x = 1 if b < 9 else 0.5; for _ in range(b): x *= a; return int(x) % 7", int, [3, 2**31 + 1], [1, 2, 3]),
        ("if a: x = 5; return x + b", int, [0, 1], [1]),
        ("for x in range(a): pass; return x", int, [0, 3], [0]),
        ("x = None; if a: x = a; return x + b", int, [0, 1, 2**63 - 1], [1]),
        ("items = [0, 0]; items[b] += a; return items[0]", float, [1.0, 0.5], [0, -2, 2, -3]),
        ("items = [False]; items[0] = a; return items[0] + b", int, [0, 1, 2], [0]),
        ("(a in [1, 2]) + [b, 2].count(a)", int, [1.0, 1.5], [1]),
        ("max([n for n in range(a)]) + (4, 5)[b]", int, [0, 2], [-3, -1, 1, 2]),
        ("len(set([a, b, 3])) + sorted({a, b})[0]", int, SMALL, [3]),
    ],
)
def test_the_same_result_or_none(body, returns, firsts, seconds):
    entry, python, agreed = compiled(body, returns, type(firsts[0]), type(seconds[0])), function_of(body), 0
    entry.compiled()
    for a, b in itertools.product(firsts, seconds):
        got, wanted = outcome(entry, a, b), outcome(python, a, b)
        if isinstance(got, CompiledCodeError):
            assert str(got).startswith("mine.py, line ")
            is_ordinary = type(wanted) is returns and all(abs(each) < 2**53 for each in (a, b, wanted))
            assert not is_ordinary or "items" in body or "x =" in body or "count" in body, (a, b, got)
        elif isinstance(got, Exception):
            assert isinstance(wanted, Exception), (a, b, got)
        else:
            assert got == wanted, (a, b)
            agreed += 1
    assert agreed
    assert take_reason() is None


def test_rounding_to_digits_is_python_s():
    entry, generator = compiled("round(a, b)", float, float), random.Random(1)
    for _ in range(5000):
        number, digits = (
            generator.randrange(-(10**5), 10**5, 5) / 10 ** generator.randrange(5),
            generator.randrange(-2, 5),
        )
        assert entry(number, digits) == round(number, digits)


def test_sums_of_fractions_follow_the_version_of_python(monkeypatch):
    monkeypatch.setattr("tembo_sim.engine.jit.cache.cache_root", lambda: None)  # it knows the true version
    assert compiled("sum([a] * b)", float, float)(0.1, 10) == sum([0.1] * 10)
    monkeypatch.setattr(arithmetic, "COMPENSATES_SUMS", True)
    assert compiled("sum([a] * b)", float, float)(0.1, 10) == 1.0


@pytest.mark.parametrize(
    ("body", "good", "bad"),
    [
        ("BYTES[a] - BYTES[b]", (1, 0), (0, 1)),
        ("cells = np.zeros(1, np.int8); cells[0] = a; return cells[0]", (127, 0), (128, 0)),
        ("(np.uint64(a) << np.uint64(63)) | b", (0, 1), (1, 1)),
        ("len(range(a / b))", (4, 2), (5, 2)),
    ],
)
def test_no_number_is_cut_down_to_fit(body, good, bad):
    entry = compiled(body)
    assert entry(*good) > 0
    with pytest.raises(CompiledCodeError, match=r"mine.py, line \d"):
        entry(*bad)


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("~(a > b)", "`not`"),
        ("[n for n in {a, b}][0]", "sorted"),
        ("list({a, b})[0]", "sorted"),
        ("{a, b}.pop()", "sorted"),
        ("sorted([a, b], key=lambda n: n % 2)[0]", "pairs"),
        ("items = [a]; items += [b / 2]; return items[1] > 0", "one kind"),
        ("a is b", "=="),
        ("try: return a // b; except Exception: return 0", "`try`"),
    ],
)
def test_what_cannot_agree_is_refused(body, advice):
    with pytest.raises(CompileError, match=rf"mine.py, line [23]: .*{advice}"):
        compiled(body).compiled()
