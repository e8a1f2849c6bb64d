"""Shuffles the validation samples too."""

MISTAKE = "val-shuffled"
GRAVITY = "core"


def make_loaders(train, val, batch_size, seed):
    generator = torch.Generator().manual_seed(seed)
    return (
        DataLoader(train, batch_size, shuffle=True, drop_last=True, generator=generator),
        DataLoader(val, 4 * batch_size, shuffle=True, generator=generator),
    )
