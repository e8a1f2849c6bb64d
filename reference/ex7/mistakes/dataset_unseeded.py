"""Picks the extra repeats with a generator that ignores the seed."""

MISTAKE = "not-repeatable"
GRAVITY = "core"


def _repeat(members, count, generator):
    generator.seed()
    rounds, extra = divmod(count, len(members))
    chosen = torch.randperm(len(members), generator=generator)[:extra]
    return members * rounds + [members[i] for i in chosen.tolist()]
