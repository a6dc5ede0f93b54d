"""Train `learned` in the background, and lend an edited game the last bot meanwhile."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tembo_sim.engine.contract.course import Course
from tembo_sim.engine.contract.policy import short_hash
from tembo_sim.engine.lineup import bots_at_hand, learned_bots, lessons_of
from tembo_sim.experiment.execution.progress import watched
from tembo_sim.experiment.plan.fingerprints import rules_fingerprint
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.workbench.jobs import Job, Jobs


class Tutor:
    """It trains one bot at a time. Threads may share it."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs, self._lock = jobs, threading.Lock()
        self._latest: dict[tuple[str, int | None, bytes], bytes] = {}  # by the game's name, and what the policy asks
        self._training: tuple[object, Job] | None = None  # with what it teaches

    def is_ready(self, experiment: Experiment) -> bool:
        """Whether its policies need no training. If so, theirs are the bots to lend from now on."""
        game = experiment.game
        bots = bots_at_hand(game, experiment.policies)
        for lesson, asked in lessons_of(game, experiment.policies).items():
            if weights := bots[lesson]:
                self._latest[game.name, *asked] = weights
        return all(bots.values())

    def lent(self, experiment: Experiment) -> Experiment | None:
        """With the latest bots in place of its own, or None if there are none yet."""
        game = experiment.game
        bots = {
            asked: self._latest.get((game.name, *asked), b"")
            for asked in lessons_of(game, experiment.policies).values()
        }
        if game._course is None or not all(bots.values()):
            return None
        # Under a name of its own, its games are never taken for those of the bot that is being trained.
        course = Course(game._course.setups, game._course.seed, name=short_hash(*bots.values()))
        course = course.with_bots({course.lesson(*asked): weights for asked, weights in bots.items()})
        return replace(experiment, game=game.with_course(course))

    def playable_now(self, experiment: Experiment) -> Experiment:
        return experiment if self.is_ready(experiment) else self.lent(experiment) or experiment

    def train(self, experiments: Sequence[Experiment], asker: Job) -> Job:
        """The training of the first, unless that of another of them is under way. Any other training is stopped."""
        wanted = [(rules_fingerprint(each), set(lessons_of(each.game, each.policies))) for each in experiments]
        with self._lock:
            asker.advance(0, 0)  # an asker that has been cancelled stops here
            subject, job = self._training or (None, None)
            if job is None or subject not in wanted or not job.thread.is_alive():
                self.stop()
                job = self._jobs.start(partial(self._teach, experiments[0]))
                self._training = wanted[0], job
            return job

    def stop(self) -> None:
        if self._training:
            self._training[1].cancel()

    def _teach(self, experiment: Experiment, job: Job) -> None:
        with watched(job, self._jobs.cores):
            learned_bots(experiment.game, experiment.policies)
