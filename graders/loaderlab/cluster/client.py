"""Sends the course and the answers to a Dask cluster, and gathers the results."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from distributed import Client, as_completed

from loaderlab.cluster import worker
from loaderlab.cluster.judge_process import Asked, Shipment
from loaderlab.course.model import Exercise
from loaderlab.errors import UserError
from loaderlab.judge.batch import Grader, Job
from loaderlab.judge.grade import grader_error
from loaderlab.judge.keys import kit_versions
from loaderlab.judge.result import ExerciseResult

_BATCH = 500  # Dask starts on each batch as it arrives, and prefers the earlier ones


@contextmanager
def cluster_grader(
    address: str, shipment: Shipment, on_wait: Callable[[], None]
) -> Iterator[Grader]:
    try:
        client = Client(address)
    except (OSError, ValueError, TypeError) as error:
        raise UserError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that it printed."
        ) from error
    with client:
        _require_same_kit(client, on_wait)
        plugin = f"loaderlab-{secrets.token_hex(8)}"  # another batch may share the cluster
        client.register_plugin(worker.JudgeProcesses(shipment), name=plugin)
        try:
            yield partial(_grade_all, client, plugin)
        finally:
            with suppress(Exception):  # the scheduler may be what has failed
                client.unregister_worker_plugin(plugin)


def _require_same_kit(client: Any, on_wait: Callable[[], None]) -> None:
    if not client.nthreads():
        on_wait()
        client.wait_for_workers(1)
    try:
        found = client.run(kit_versions)
    except ImportError as error:
        raise UserError(f"A worker lacks the kit ({error}). Install loaderlab there.") from error
    for address, theirs in found.items():
        worker.require_same_kit(address, theirs, kit_versions())


def _asked(exercise: Exercise) -> Asked:
    return exercise.id, exercise.left_out


def _grade_all(
    client: Any, plugin: str, jobs: Sequence[Job]
) -> Iterator[tuple[int, ExerciseResult]]:
    requests = [(_asked(job.suite.exercise), job.source, job.suite.gpu) for job in jobs]
    keys = [f"{plugin}-{n:09}" for n in range(len(jobs))]
    grade = partial(worker.grade, plugin)
    for future in as_completed(client.map(grade, requests, key=keys, batch_size=_BATCH)):
        n = int(future.key.rpartition("-")[2])
        try:
            result = future.result()
        except UserError:
            raise
        except CancelledError as error:
            raise UserError("The scheduler has gone. The same command grades the rest.") from error
        except Exception as error:
            result = grader_error(jobs[n].suite, f"the cluster failed on this answer: {error!r}")
        future.release()
        yield n, result
