"""Is no Sampler."""

MISTAKE = "not-a-sampler"
GRAVITY = "slip"


class ResumableSampler(object):
    pass
