"""A run that could not go on through no fault of its input."""


class RunError(RuntimeError):
    """A worker died, a cluster went away or the disk is full. What was stored stays, and the run can be resumed."""
