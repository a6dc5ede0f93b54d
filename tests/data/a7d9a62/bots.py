"""A user's policies, which the stored runs take both from this file and as objects."""

from tembo_sim.policykit import compiled_policy


def follower(view, moves):
    return max(moves, key=lambda move: move.score_by("skilled"))


class Last:
    def choose(self, view, moves):
        return moves[-1]


@compiled_policy(pick=0)
def first(position, moves, me):
    return me.pick
