"""Remembers its place, and never goes back."""

MISTAKE = "read-changes-state"
GRAVITY = "core"


class ForecastDataset:
    place = 0

    def __getitem__(self, index):
        self.place = max(range(len(self))[index], self.place)
        s = self.place * self.stride
        return self.series[s : s + self.w], self.series[s + self.w : s + self.w + self.horizon]
