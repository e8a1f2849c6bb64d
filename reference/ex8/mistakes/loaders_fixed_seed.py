"""Seeds its generator with a constant."""

MISTAKE = "seed-ignored"
GRAVITY = "core"


def make_loaders(train, val, batch_size, seed):
    generator = torch.Generator().manual_seed(42)
    return (
        DataLoader(train, batch_size, shuffle=True, drop_last=True, generator=generator),
        DataLoader(val, 4 * batch_size),
    )
