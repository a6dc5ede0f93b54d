import numpy as np
import pytest
from numba.core import config

from tembo_sim.engine.jit.compiling import Entry, kernel
from tembo_sim.engine.jit.memory import record_dtype

NEIGHBOURS = record_dtype(("before", "i8"), ("cells", "i8", (2,)), ("after", "i8"))


@kernel
def poke(record, index):
    record.cells[index] = 7


POKE = Entry(poke, None, NEIGHBOURS, int)


@pytest.mark.bounds
@pytest.mark.skipif(not config.BOUNDSCHECK, reason="only the pass with NUMBA_BOUNDSCHECK=1 checks indexes")
@pytest.mark.parametrize("index", [2, -1])
def test_an_overrun_raises_in_the_bounds_pass(index):
    with pytest.raises(IndexError):
        POKE(np.zeros(1, NEIGHBOURS)[0], index)
