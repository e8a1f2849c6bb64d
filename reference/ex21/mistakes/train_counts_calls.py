"""Counts the calls of set_epoch."""

MISTAKE = "epoch-not-set"
GRAVITY = "core"


class TrainSampler:
    def set_epoch(self, epoch):
        self.epoch += epoch
