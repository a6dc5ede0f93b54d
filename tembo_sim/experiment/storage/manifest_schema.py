"""The shape of `run.json`. It is checked once, on reading, so that other code can rely on every key."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from tembo_sim.experiment.plan.model import AxisValue

_Count = Annotated[int, Field(ge=1, lt=2**63)]
_Place = NonNegativeInt  # in one of the experiment's lists
_IN_EVERY_ROW = ("cell", "deal", "play", "policy", "players", "outcome", "turns")


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


class _Progress(_Strict):
    games_stored: NonNegativeInt
    target_met: dict[Annotated[str, Field(pattern="^[0-9]{1,9}$")], _Count]


class _Origin(_Strict):
    path: str
    data: dict[str, _Place] | None


class _Game(_Strict):
    name: str
    source: _Place | None
    origin: _Origin | None
    object: bool


class _Policy(_Strict):
    name: str
    version: _Count | None
    parameters: dict[str, Any]
    files: dict[str, _Place]
    origin: _Origin | None
    base: _Place | None


class _Cell(_Strict):
    labels: dict[str, AxisValue]
    settings: dict[str, Any]
    policies: list[_Place] = Field(min_length=1)
    components: _Place | None
    pin: _Place | None


class _Pin(_Strict):
    record: dict[str, Any]
    moves: NonNegativeInt
    reshuffle: bool


class _Course(_Strict):
    name: str
    bots: dict[str, _Place]


class _Experiment(_Strict):
    game: _Game
    name: str
    description: str
    games: _Count
    seed: int
    plays: _Count
    target_error: float | None = Field(gt=0)
    keep_moves: NonNegativeInt | Literal["all"]
    axes: list[str]
    document: dict[str, Any]
    default_settings: dict[str, Any]
    default_versions: dict[str, _Count]
    course: _Course | None
    policies: list[_Policy]
    cells: list[_Cell] = Field(min_length=1)
    components: list[dict[str, Any]]
    pins: list[_Pin]
    files: list[Annotated[Base64Bytes, Field(strict=False)]]


class _AddedRule(_Strict):
    column: str
    name: str
    sentence: str
    is_unnamed: bool
    cells: list[_Place]


class _Manifest(_Strict):
    format: _Count
    progress: _Progress
    package_version: str
    rules_version: int
    rules_fingerprint: str
    policy_fingerprints: dict[str, str]
    columns: dict[str, Literal["int32", "int64", "float64", "bool", "string"]]
    added_rules: list[_AddedRule]
    experiment: _Experiment
    game_facts: dict[str, Any] | None
    cell_ids: list[str]
    inputs: list[str] = Field(default_factory=list)
    unmarked_parts: dict[str, str] = Field(default_factory=dict)  # a migration's: files of games, and of their moves


def _disagreements(manifest: _Manifest) -> Iterator[str]:
    """The keys that are at odds with others."""
    data = manifest.experiment
    origins = [data.game.origin, *(policy.origin for policy in data.policies)]
    files = [*(policy.files for policy in data.policies), *(each.data or {} for each in origins if each)]
    files += [data.course.bots] if data.course else []
    places: dict[str, Sequence[int | None]] = {
        "files": [data.game.source, *(place for each in files for place in each.values())],
        "policies": [place for cell in data.cells for place in cell.policies],
        "components": [cell.components for cell in data.cells],
        "pins": [cell.pin for cell in data.cells],
    }
    for name, used in places.items():
        if any(place is not None and place >= len(getattr(data, name)) for place in used):
            yield f"experiment.{name}"
    if any(policy.base is not None and policy.base >= place for place, policy in enumerate(data.policies)):
        yield "experiment.policies"
    has_source = [data.game.source is not None, *("source" in policy.files for policy in data.policies)]
    if has_source != [origin is not None for origin in origins]:
        yield "experiment.files"
    settings = {*data.default_settings, *data.cells[0].settings}
    for number, cell in enumerate(data.cells):
        players = cell.settings.get("players", data.default_settings.get("players"))
        sound = cell.labels.keys() == set(data.axes) and (cell.components is None) == (not data.components)
        if not sound or {*data.default_settings, *cell.settings} != settings or type(players) is not int or players < 1:
            yield f"experiment.cells.{number}"
    yield from (f"columns.{name}" for name in (*_IN_EVERY_ROW, *data.axes) if name not in manifest.columns)
    if len(manifest.cell_ids) != len(data.cells):
        yield "cell_ids"


def damaged_key(manifest: Any) -> str | None:
    """The first key that is missing or bad, as a path such as `experiment.seed`."""
    try:
        return next(_disagreements(_Manifest.model_validate(manifest)), None)
    except ValidationError as error:
        return ".".join(map(str, error.errors()[0]["loc"]))
