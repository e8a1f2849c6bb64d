"""Wraps an index that is too large."""

MISTAKE = "no-index-error"
GRAVITY = "core"


class Wrapping(TensorDataset):
    def __getitem__(self, index):
        return super().__getitem__(index % len(self) if index >= 0 else index)


def binary_dataset(features, labels):
    x = torch.as_tensor(features, dtype=torch.float32)
    y = torch.as_tensor(labels, dtype=torch.float32)
    return Wrapping(x, y.unsqueeze(1))
