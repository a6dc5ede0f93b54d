"""All that a file of users' policies may import. Plain and vectorised policies need none of it but for annotations."""

from tembo_sim.engine.batch.legal_moves import LegalMove, LegalMoves
from tembo_sim.engine.core.rng import next_below, next_fraction
from tembo_sim.engine.plugins.compiled import compiled_policy

__all__ = ["LegalMove", "LegalMoves", "compiled_policy", "next_below", "next_fraction"]
