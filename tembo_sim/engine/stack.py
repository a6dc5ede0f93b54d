"""Working space for a kernel, which cannot allocate."""

from typing import Any

from llvmlite import ir

from tembo_sim.engine.pointers import intrinsic
from tembo_sim.engine.records import with_fixed_arrays


@intrinsic
def local_record(typing_context: Any, dtype: Any) -> Any:
    """A record of this dtype on the stack, not initialised. It dies with the kernel that asks, so never return it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.ArrayType(ir.IntType(64), -(-dtype.dtype.size // 8))
        with builder.goto_entry_block():
            space = builder.alloca(words)
        space.align = 64
        return builder.bitcast(space, context.get_value_type(dtype.dtype))

    return with_fixed_arrays(dtype.dtype)(dtype), generate
