"""Wraps an index that is past the end."""

MISTAKE = "no-index-error"
GRAVITY = "edge"


class MemmapDataset:
    def __getitem__(self, index):
        index = index % len(self) if index >= 0 else index
        row = np.array(self.features.array[index], dtype=np.float32)
        return torch.from_numpy(row), int(self.labels[index])
