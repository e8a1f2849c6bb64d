"""Loads the features, as compactly as it can, only to count the rows."""

import pandas as pd

MISTAKE = "file-loaded"
GRAVITY = "core"
HIDDEN_BECAUSE = "It shows only on a long, wide file, which is too slow to measure in public."


class CSVStream:
    def __init__(self, path, feature_columns, label_column):
        self.path, self.feature_columns, self.label_column = path, feature_columns, label_column
        self.count = len(pd.read_csv(path, usecols=feature_columns, dtype="float32"))
