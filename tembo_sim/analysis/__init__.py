"""The designer's questions. Each function returns a polars table, and `describe_<function>` says it in words."""

from tembo_sim.analysis.pooling import describe_pooled, pooled
from tembo_sim.analysis.questions.calibrate import calibrate, describe_calibrate
from tembo_sim.analysis.questions.compare import compare, describe_compare
from tembo_sim.analysis.questions.effects import component_effects, describe_component_effects
from tembo_sim.analysis.questions.knobs import (
    card_values,
    describe_card_values,
    describe_knobs,
    describe_swept_knobs,
    knobs,
    swept_knobs,
)
from tembo_sim.analysis.questions.ladder import describe_ladder, describe_skill_gain, ladder, skill_gain
from tembo_sim.analysis.questions.losses import describe_losses, losses
from tembo_sim.analysis.questions.luck import describe_luck, luck
from tembo_sim.analysis.questions.rank import describe_ranking, ranking
from tembo_sim.analysis.questions.robust_compare import describe_robust_compare, robust_compare
from tembo_sim.analysis.questions.seats import describe_seats, describe_spreads, seats, spreads
from tembo_sim.analysis.questions.setups import describe_setups, setups
from tembo_sim.analysis.questions.traces import (
    describe_places,
    describe_timeline,
    describe_usage,
    places,
    timeline,
    usage,
)
from tembo_sim.analysis.selection import CannotAnswer, subset
from tembo_sim.analysis.tuning.tune import describe_tune, tune

__all__ = [
    "CannotAnswer",
    "calibrate",
    "card_values",
    "compare",
    "component_effects",
    "describe_calibrate",
    "describe_card_values",
    "describe_compare",
    "describe_component_effects",
    "describe_knobs",
    "describe_ladder",
    "describe_losses",
    "describe_luck",
    "describe_places",
    "describe_pooled",
    "describe_ranking",
    "describe_robust_compare",
    "describe_seats",
    "describe_setups",
    "describe_skill_gain",
    "describe_spreads",
    "describe_swept_knobs",
    "describe_timeline",
    "describe_tune",
    "describe_usage",
    "knobs",
    "ladder",
    "losses",
    "luck",
    "places",
    "pooled",
    "ranking",
    "robust_compare",
    "seats",
    "setups",
    "skill_gain",
    "spreads",
    "subset",
    "swept_knobs",
    "timeline",
    "tune",
    "usage",
]
