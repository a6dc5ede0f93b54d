"""Turn the compiler's refusal of a user's function into that user's line, and what to write instead."""

import linecache
import os
import re
import sysconfig
import traceback
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numba
from numba.core import ir, types
from numba.core.errors import TypingError
from numba.core.rewrites import Rewrite, register_rewrite

from tembo_sim.engine.core.errors import PACKAGE_FOLDER, CompileError, suggest
from tembo_sim.engine.jit.records import AssignsAnything, FixedRecord, LiesInARecord

_NOT_USERS = (PACKAGE_FOLDER, str(Path(numba.__file__).parent), sysconfig.get_path("stdlib"))
_PLACE = re.compile(
    r'File "([^"\n]+)", line (\d+)|(?:During: [^\n]*| defined) (?:at|from) ([^\n]+) \((\d+)\)|from (.+) \((\d+)\)'
)

_ONE_KIND = "keep to one kind of value: all numbers, or all lists of numbers"
_USE_CLEAR = (
    "an empty list has no type. To empty a part write part.clear(), and append to a new list before you read it."
)

# The first pattern that is found in the compiler's message picks the advice, which may use its groups.
_ADVICE = {
    r"<<(.*?)>>": "{0}",
    r"use of yield": "put the loop in square brackets, as in sum([card for card in hand]), and use no `yield`.",
    r"list\(undefined\)": _USE_CLEAR,
    r"reflected (?:list|set).*variable '(\w+)' in globals": "write the constant {0} as a tuple, in round brackets.",
    r"global name '(\w+)'.*'dict'": "the dict {0} can only be read, as in {0}[key], or looped over.",
    r"global name '(\w+)'.*'(?:list|tuple|range|set)'": "write the constant {0} as a tuple of numbers.",
    r"global name '(\w+)'.*'function'": "{0} is plain Python. Make it a method, or put @kit.kernel above it.",
    r"global name 'reversed'": "write items[::-1], or range(n - 1, -1, -1), in place of reversed.",
    r"global name 'super'": "super() is not allowed. Put what the two classes share in a method of another name.",
    r"Cannot capture": "a lambda or an inner function cannot use `self` here. Write a method, or a loop.",
    r"global name 'breakpoint'": "a debugger needs plain Python. Give the game compiled = False.",
    r"global name '(\w+)'": "{0} cannot be used in compiled code. Write it out with numbers, `if` and `for`.",
    r"NameError: name '(\w+)'": "{0} is not defined. Is it misspelt, or does it need `self.` before it?",
    r"IMPORT_": "move the import to the top of the file.",
    r"unify return type": f"its `return` lines must {_ONE_KIND}.",
    r"Cannot unify": f"a variable must {_ONE_KIND}. Give the other value another name.",
    r"re-entrant|recursi": "a method cannot call itself. Use a loop, with a list of what is still to do.",
    r"unexpected keyword argument 'key'": "a part cannot sort by a key. Write self.hand = sorted(self.hand, key=...).",
    r'due to "TypeError: (.*?)"': "this call does not fit the function: {0}.",
    r"No conversion from (?:none|Optional)": "it must return a number, however it ends.",
    r"No conversion from Record": "it must return the index of its move, such as 0, and not the move.",
    r"No conversion from .* to none": "it must return nothing.",
    r"(?:>>> |with parameters ).*?BoundFunction\(.*?, '(\w+)'\)": (
        "{0} is a method. Call it as self.{0}(), and give no part the same name."
    ),
    r">>> (?:bool|not_)\(a ": "this part always has items. Say which you mean, as in chips[self.seat].",
    r">>> (?:static_)?getitem\(Tuple": "to index a tuple its items must be alike. Pad them to one length.",
    r">>> (?:get|set)item\(.*float": "an index is a whole number. Divide with //, not /.",
    r">>> (?:(?:static_)?[gs]etitem|len)\((?:int|float|bool)|getiter with parameters \((?:int|float)": (
        "this is one number, not a list. To count up to it write range(...), and for one a seat declare per_seat=True."
    ),
    r">>> setitem\(a .*slice": "assign the whole part, as in self.row = [1, 2, 3], or one item at a time.",
    r">>> setitem\(.*(?:str|unicode)": "an array holds numbers. Give each word a number, as in RED, BLUE = 0, 1.",
    r">>> (max|min)\(.*=": "{0} cannot take these keywords here. Test for an empty list first, or compare pairs.",
    r">>> iadd\(a ": "write part.extend(cards), or part.append(card).",
    r">>> delitem": "write part.pop(index).",
    r">>> \w+\((?:.*, )?a (?:list|row) of": "a part cannot do this. Say which item, or copy it with list(part).",
    r">>> (\w+)\((.*)\)": "compiled code has no `{0}` for ({1}). Write it with numbers, `if` and `for`.",
    r"Unknown attribute '(\w+)' of type (.*)": "compiled code has no `.{0}` on {1}. Use numbers, `if` and `for`.",
}
_OTHERWISE = "this cannot be compiled ({0}). Write it with numbers, lists of numbers, `if`, `for` and `while`."


def is_users_file(file: str) -> bool:
    return not os.path.abspath(file).startswith(_NOT_USERS)  # noqa: PTH100


def advice(text: str) -> str:
    """Marked, so that it can be found again inside all that numba wraps round an error."""
    return f"<<{text}>>"


def no_such(name: str, owner: str, known: Iterable[str], otherwise: str = "") -> TypingError:
    hint = suggest(name, [each for each in known if not each.startswith("_")])
    return TypingError(advice(f"{owner} has no '{name}'. {hint}{otherwise * hint.startswith('Choose')}"))


def _frames_locals(error: Exception) -> list[dict[str, Any]]:
    """Innermost first."""
    return [frame.f_locals for frame, _ in traceback.walk_tb(error.__traceback__)][::-1]


def _places(error: Exception) -> Iterator[tuple[str, int]]:
    """Innermost first. An error that is not numba's own names none, but the compiler's variables still hold them."""
    for match in _PLACE.finditer(str(error)):
        file, line = filter(None, match.groups())
        yield file, int(line)
    for variables in _frames_locals(error):
        for name in ("inst", "constraint"):
            if isinstance(place := getattr(variables.get(name), "loc", None), ir.Loc):
                yield place.filename, place.line


def _users_place(error: Exception, function: Callable[..., Any]) -> tuple[str, int]:
    home = function.__code__.co_filename
    if unknown := re.search(r"NameError: name '(\w+)'", str(error)):  # numba gives only its caller's line
        for number, text in enumerate(linecache.getlines(home), 1):
            if re.search(rf"^[^#\"']*(?<![\w.])(?<!def ){unknown[1]}\b(?! = )", text):
                return home, number
    for file, line in _places(error):
        whole = os.path.abspath(file)  # noqa: PTH100 (numba shortens paths in this way)
        if whole == os.path.abspath(home):  # noqa: PTH100
            return home, line
        if is_users_file(file) and not file.startswith("<"):
            return file, line
    return home, function.__code__.co_firstlineno


def _what_to_write(error: Exception) -> str:
    message = str(error)
    records = (each for variables in _frames_locals(error) if isinstance(each := variables.get("self"), types.Record))
    if isinstance(error, KeyError) and (record := next(records, None)):
        message = str(no_such(error.args[0], "the record", record.fields))
    for pattern, text in _ADVICE.items():
        if found := re.search(pattern, message):
            return text.format(*found.groups())
    reasons = (line.strip() for line in message.splitlines() if line.strip() and not line.startswith(("Failed", "- ")))
    return _OTHERWISE.format(next(reasons, "")[:120] if isinstance(error, TypingError) else type(error).__name__)


def explain(error: Exception, function: Callable[..., Any]) -> CompileError:
    """`function` is the user's. Its first line is blamed if no other can be found."""
    file, line = _users_place(error, function)
    return CompileError(f"{_what_to_write(error)}\n    {linecache.getline(file, line).strip()}".rstrip(), file, line)


def _bad_assignment(statement: Any, field: Any, value: Any) -> str | None:
    """numba accepts any value for a record's field, and fails only in LLVM."""
    target, name = statement.target.name, statement.attr
    if isinstance(field, types.Array) and not isinstance(value, types.Array):
        return f"{name} is an array. Fill it with {target}.{name}[:] = ..., or one item at a time."
    if isinstance(field, types.Number) and isinstance(types.unliteral(value), types.UnicodeType):
        return (
            f"{name} holds a number. For an outcome write its place in `outcomes`, from 0, as in {target}.{name} = 0."
        )
    if isinstance(field, types.Number) and not isinstance(value, types.Number | types.Boolean | types.Optional):
        return f"{name} holds one number."
    return None


@register_rewrite("after-inference")
class _CheckStatements(Rewrite):
    """Sees every function that numba compiles, once its types are known, and looks only at our own types."""

    def match(self, code: Any, block: Any, kinds: Any, signatures: Any) -> bool:
        for statement in block.find_insts(ir.SetAttr):
            name, target, value = statement.attr, kinds[statement.target.name], kinds[statement.value.name]
            if isinstance(target, AssignsAnything):
                del signatures[statement]
                signatures[statement] = types.none(target, value)
            elif isinstance(target, FixedRecord) and (
                problem := _bad_assignment(statement, target.typeof(name), value)
            ):
                raise TypingError(advice(problem), statement.loc)
        for statement in block.find_insts(ir.Print):
            if any(isinstance(kinds[each.name], LiesInARecord) for each in statement.args):
                raise TypingError(advice("print list(part), or give the game compiled = False."), statement.loc)
        return False
