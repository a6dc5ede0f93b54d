"""The kinds of move that a policy can be told never to make."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.rules import IDLE
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembo.rules import moves as codes
from tembo_sim.games.tembo.rules.abilities import rule_of
from tembo_sim.games.tembo.rules.idle import is_idle
from tembo_sim.games.tembo.rules.language import AUTOMATIC
from tembo_sim.games.tembo.rules.moves import card_of, how_of, kind_of
from tembo_sim.games.tembo.rules.state import ACTING

RESTRICTIONS = {
    "tokens": "spends a token",
    "token_energy": "spends a token on energy",
    "token_rest": "spends a token on resting elephants",
    "token_rotate": "spends a token on rotation",
    "token_place": "spends a token on placing an elephant",
    "matriarch": "plays a Matriarch card by choice",
    "rotate": "lays a card or a footprint other than the way its player faces",
    "reorient": "pays to turn a board",
    "lifeline": "declines a double",
    "abilities": "uses an ability that a rule adds",
}
_TOKENS, _ENERGY, _REST, _TOKEN_ROTATE, _PLACE, _MATRIARCH, _ROTATE, _REORIENT, _LIFELINE = (1 << n for n in range(9))
_ABILITIES = _LIFELINE << 1


@kernel
def tags(tables: Tables, state: State, move: int) -> int:
    kind, facing = kind_of(move), tables.facing[state.seat]
    if kind == codes.BUILD:
        return _ROTATE * (how_of(move) != facing)
    if kind == codes.PLACE:
        unturned = tables.cards[card_of(move)].shape[facing].first_facing
        return _ROTATE * (how_of(move) != codes.SINGLE) * (how_of(move) != unturned)
    if kind == codes.MATRIARCH:
        return _MATRIARCH * (state.phase == ACTING)
    if kind == codes.TOKEN_ENERGY:
        return _TOKENS | _ENERGY
    if kind == codes.TOKEN_REST:
        return _TOKENS | _REST
    if kind == codes.TOKEN_ROTATE:
        return _TOKENS | _TOKEN_ROTATE | _ROTATE
    if kind == codes.TOKEN_PLACE:
        return _TOKENS | _PLACE
    if kind == codes.USE:
        rule = rule_of(tables, move)
        restricted = _ABILITIES * (rule.use != AUTOMATIC) | _TOKENS * (rule.pays_tokens > 0)
        return restricted | IDLE * is_idle(tables, state, move)
    if kind == codes.DECLINE:
        return IDLE * is_idle(tables, state, move)
    return _REORIENT * (kind == codes.ORIENT) + _LIFELINE * (kind == codes.LIFELINE)
