"""How a game lets the workbench change its components by dragging, painting and choosing from lists."""

from collections.abc import Mapping
from typing import Any

from tembo_sim.engine.core.settings import Setup


class DirectEditor:
    """An optional part of a game. A *gesture* is what the page sends when the designer has done one such thing."""

    def forms(self, setup: Setup) -> dict[str, Any]:
        """JSON for any of the panels `map`, `cards`, `tables` and `rules`. Each one's script says what it needs."""
        raise NotImplementedError

    def after(self, setup: Setup, gesture: Mapping[str, Any]) -> Setup:
        """Raises SetupError, in words for someone who has no file in front of them."""
        raise NotImplementedError

    def section_between(self, before: Any, after: Any) -> dict[str, Any]:
        """The `components:` section that makes all the changes of some gestures, and no other."""
        raise NotImplementedError
