"""How a designer changes a game's components."""

from collections.abc import Mapping
from typing import Any

from tembo_sim.engine.errors import SetupError


class Editor:
    def edited(self, components: Any, edits: Mapping[str, Any]) -> Any:
        """The components after one `components:` section of a file. Raises SetupError with `keys` into `edits`."""
        raise SetupError("this game has no components to edit: its numbers are all settings")
