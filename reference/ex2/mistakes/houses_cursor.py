"""Remembers its place, and never goes back."""

MISTAKE = "read-changes-state"
GRAVITY = "core"


class HousesDataset:
    place = 0

    def __getitem__(self, index):
        self.place = max(range(len(self))[index], self.place)
        return self.features[self.place], self.targets[self.place]
