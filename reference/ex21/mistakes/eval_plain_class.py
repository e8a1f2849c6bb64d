"""Is no Sampler."""

MISTAKE = "not-a-sampler"
GRAVITY = "slip"


class EvalSampler(object):
    pass
