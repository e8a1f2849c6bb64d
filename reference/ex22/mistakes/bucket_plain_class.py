"""Is no Sampler."""

MISTAKE = "not-a-sampler"
GRAVITY = "slip"


class BucketBatchSampler(object):
    pass
