"""Is no Sampler."""

MISTAKE = "not-a-sampler"
GRAVITY = "slip"


class TrainSampler(object):
    pass
