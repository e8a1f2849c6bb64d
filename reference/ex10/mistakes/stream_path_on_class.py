"""Keeps the path on the class, where every stream shares it."""

MISTAKE = "state-carried-over"
GRAVITY = "core"


class CSVStream:
    def __init__(self, path, feature_columns, label_column):
        CSVStream.path = path
        self.feature_columns, self.label_column = feature_columns, label_column
