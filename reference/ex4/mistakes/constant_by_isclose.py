"""Takes a column for constant when its range is small beside its values."""

MISTAKE = "small-spread-lost"


def _mean_and_scale(values):
    constant = torch.isclose(values.amin(dim=0), values.amax(dim=0))
    return values.mean(dim=0), torch.where(constant, 1.0, values.std(dim=0))
