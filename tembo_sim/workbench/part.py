"""What the page's two halves, editing and playing, have in common: actions, and JSON that shows their state.

Every tab sees the same state. It has a revision, and an action that was meant for an earlier one is refused, so two
tabs cannot undo each other's work.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import validate_call

from tembo_sim.engine.core.errors import InputError

Json = dict[str, Any]
Method = TypeVar("Method", bound=Callable[..., Json | None])


def action(method: Method) -> Method:
    """The page may call it, with arguments of the declared types. One that gives no answer has changed the state."""
    checked = validate_call(method)
    vars(checked)["is_action"] = True
    return checked


class Part:
    """It does one action at a time. `page` is replaced whole, so it can be read meanwhile."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.page: Json = {"revision": 0}

    def catch_up(self) -> None:
        """Take in any changes that were made outside the page."""

    def publish(self) -> None:
        raise NotImplementedError

    def _show(self, page: Json) -> None:
        self.page = page | {"revision": self.page["revision"] + 1}

    def act(self, name: str, arguments: Json) -> Json:
        if not hasattr(method := getattr(self, name, None), "is_action") or method is None:
            raise InputError("there is no such action")
        with self.lock:
            self.catch_up()
            if arguments.pop("revision", self.page["revision"]) != self.page["revision"]:
                raise InputError("something had just changed, so that was not done. Look, and try again.")
            if (answer := method(**arguments)) is None:
                self.publish()
            return answer or {}
