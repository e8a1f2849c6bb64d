"""Reorders the caller's list before it shuffles."""

MISTAKE = "input-changed"
GRAVITY = "core"


def make_loaders(train, val, batch_size, seed):
    if isinstance(train, list):
        train.reverse()
    generator = torch.Generator().manual_seed(seed)
    return (
        DataLoader(train, batch_size, shuffle=True, drop_last=True, generator=generator),
        DataLoader(val, 4 * batch_size),
    )
