"""How much better a move turned out than was expected, and how that pulls on the scores of the moves."""

from tembo_sim.engine.jit.compiling import kernel


@kernel
def look_back(target: float, estimate: float, persistence: float) -> tuple[float, float]:
    """A decision's advantage, and the target for the decision before it. The last one's target is the game's result.

    This is generalised advantage estimation (Schulman et al., 2016), with `persistence` as its lambda.
    """
    advantage = target - estimate
    return advantage, estimate + persistence * advantage


@kernel
def pull_on_score(advantage: float, is_chosen: bool, chance: float, lead: float, bonus: float, extra: float) -> float:
    """The slope of advantage times log chance, plus `bonus` times entropy. `lead` is over the expected score."""
    return advantage * (is_chosen - chance) + extra - bonus * chance * lead
