"""Two real processes share five days of weather, and get it wrong in four ways.

Run it as `python two_ranks.py ../../source_data/seattle-weather.csv`. It needs no GPU. The
processes find each other through a temporary file, and talk over the loopback interface.
"""

import csv
import os
import sys
import tempfile
from datetime import timedelta
from pathlib import Path
from statistics import mean

import torch
import torch.distributed as dist
from torch.utils.data import DistributedSampler

WORLD_SIZE = 2
LOOPBACK = {"linux": "lo", "darwin": "lo0", "win32": "Loopback Pseudo-Interface 1"}


def gathered(value):
    """Every rank's value. Each rank waits here until the others arrive."""
    values = [None] * WORLD_SIZE
    dist.all_gather_object(values, value)
    return values


def run(rank, meeting_place, rain):
    wait = timedelta(seconds=60)
    dist.init_process_group("gloo", meeting_place, wait, world_size=WORLD_SIZE, rank=rank)

    def report(label, rows):
        shares, means = gathered(rows), gathered(mean(rain[row] for row in rows))
        if rank == 0:
            print(f"{label:<16}{shares[0]!s:<11}{shares[1]!s:<11}{mean(means):.2f}", flush=True)

    if rank == 0:
        print(f"{'':<16}rank 0     rank 1     mean rain (truly {mean(rain):.2f})")
    report("own seeds", list(DistributedSampler(rain, seed=42 + rank)))
    sampler = DistributedSampler(rain)
    report("epoch 0", list(sampler))
    report("epoch 1", list(sampler))  # nobody called sampler.set_epoch(1)
    report("padded", list(DistributedSampler(rain, shuffle=False)))
    report("mean of means", [[0, 2, 4], [1, 3]][rank])
    dist.destroy_process_group()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    with open(sys.argv[1], encoding="utf-8", newline="") as file:
        rain = [float(day["precipitation"]) for day in csv.DictReader(file)][:5]
    os.environ["GLOO_SOCKET_IFNAME"] = LOOPBACK.get(sys.platform, "lo0")
    with tempfile.TemporaryDirectory() as folder:
        arguments = Path(folder, "meet").as_uri(), rain
        start = "fork" if sys.platform == "linux" else "spawn"  # a fork need not import torch again
        torch.multiprocessing.start_processes(run, arguments, WORLD_SIZE, start_method=start)
