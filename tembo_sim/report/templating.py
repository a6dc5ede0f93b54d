"""Fill a page's template. What goes in is escaped, and the page may run only its own scripts and load nothing."""

import base64
import hashlib
import re
from collections.abc import Sequence
from functools import cache
from importlib import resources

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from tembo_sim.analysis.core.formatting import abbreviated
from tembo_sim.version import __version__


def _with_code(text: str) -> Markup:
    """A message, with what it has between backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["with_code"] = _with_code
    environment.filters["abbreviated"] = abbreviated
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _source(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def render(template: str, scripts: Sequence[str] = (), **content: object) -> str:
    """The page in plain ASCII, so that it survives any console's encoding on its way to a file."""
    texts = [resources.files(__package__).joinpath("templates", name).read_text(encoding="ascii") for name in scripts]
    page = _environment().get_template(template)
    filled = page.render(
        scripts=[Markup(text) for text in texts],
        script_sources=Markup(" ".join(map(_source, texts)) or "'none'"),
        version=__version__,
        **content,
    )
    return filled.encode("ascii", "xmlcharrefreplace").decode()
