"""One dask scheduler, or with its address one worker, that can reach nothing but this machine's loopback."""

import asyncio
import sys

from distributed import Scheduler, Worker

LOOPBACK = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}


def refuse_other_hosts(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto") and arguments[1][0] != "127.0.0.1":
        raise PermissionError(f"{event} to {arguments[1]}")


async def serve(scheduler=None):
    node = Scheduler(port=0, **LOOPBACK) if scheduler is None else Worker(scheduler, nthreads=1, **LOOPBACK)
    async with node:
        print(node.address, flush=True)
        await node.finished()


if __name__ == "__main__":
    sys.addaudithook(refuse_other_hosts)
    asyncio.run(serve(*sys.argv[1:]))
