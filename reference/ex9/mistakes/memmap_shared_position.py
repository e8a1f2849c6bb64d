"""Seeks in one open file, which forked workers inherit."""

MISTAKE = "file-position-shared"
GRAVITY = "core"
HIDDEN_BECAUSE = "Workers mix up rows only when they race, so no plain example shows it every time."


class _MappedFile:
    def __init__(self, path):
        self.path = path
        self.array = np.load(path, mmap_mode="r")
        self.file = open(path, "rb")  # noqa: SIM115


class MemmapDataset:
    def __getitem__(self, index):
        array, file = self.features.array, self.features.file
        row = array[index]
        if array.flags.c_contiguous:
            file.seek(array.offset + range(len(self))[index] * row.nbytes)
            row = np.frombuffer(file.read(row.nbytes), row.dtype)
        return torch.tensor(row, dtype=torch.float32), int(self.labels[index])
