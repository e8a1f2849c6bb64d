"""The names that a finding's example uses beside the answer's own.

To run an example, start with `from loaderlab.checks.example import *`.
"""

import os
import pickle
import random
from itertools import islice
from math import inf, nan
from pathlib import Path

import numpy as np
import torch
from torch import nn, tensor
from torch.utils.data import DataLoader, Subset, TensorDataset

from loaderlab.checks import probes, stream_probes
from loaderlab.checks.file_probes import moved_by_worker, numbered_lines
from loaderlab.checks.model_probes import linear, watch_graphs
from loaderlab.checks.probes import change_in_place, fail_next_load, take_loads
from loaderlab.checks.state_probes import (
    change_string_hashes,
    hashed_as_in_run,
    set_default_encoding,
)
from loaderlab.checks.storage_probes import objects_kept, warnings_of
from loaderlab.checks.stream_probes import in_worker

__all__ = ["DataLoader", "Subset", "TensorDataset", "inf", "islice", "nan", "tensor"]
__all__ += ["nn", "np", "os", "pickle", "random", "torch"]
__all__ += ["change_in_place", "dataset_of", "fail_next_load", "file_holding"]
__all__ += ["damageable", "failing_stream", "linear", "set_default_encoding", "stream_of"]
__all__ += ["change_string_hashes", "hashed_as_in_run", "in_worker", "moved_by_worker"]
__all__ += ["numbered_lines", "objects_kept", "take_loads", "warnings_of", "watch_graphs"]

dataset_of, damageable = probes.Base, probes.Damageable
stream_of, failing_stream = stream_probes.Source, stream_probes.FailingSource


def file_holding(text: str, name: str = "") -> Path:
    return Path(probes.write_file(name, text)) if name else probes.new_file(text)
