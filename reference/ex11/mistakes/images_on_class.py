"""Keeps the images on the class, where every dataset shares them."""

MISTAKE = "state-carried-over"
GRAVITY = "core"


class ImageCaptionDataset:
    def __init__(self, images, captions, p_mismatch=0.5):
        if len(images) != len(captions):
            raise ValueError("unequal lengths")
        if p_mismatch > 0 and all(caption == captions[0] for caption in captions):
            raise ValueError("no wrong caption")
        ImageCaptionDataset.images = images
        self.captions, self.p_mismatch = captions, p_mismatch
