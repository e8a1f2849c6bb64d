"""Shuffles with the global generator, which it reseeds."""

MISTAKE = "global-reseeded"
GRAVITY = "edge"


def group_split(groups, fractions, seed):
    if not math.isclose(sum(fractions), 1, abs_tol=1e-6) or min(fractions) <= 0:
        raise ValueError(f"fractions must be above 0 and add up to 1, got {fractions}")
    # Tensors hash by identity, so each would be a group of its own.
    names = groups.tolist() if hasattr(groups, "tolist") else groups
    rows: dict[int | str, list[int]] = {}
    for position, name in enumerate(names):
        rows.setdefault(name, []).append(position)
    shuffled = list(rows.values())
    random.seed(seed)
    random.shuffle(shuffled)
    parts: list[list[int]] = [[] for _ in fractions]
    for members in shuffled:
        lacking = [fractions[k] * len(names) - len(part) for k, part in enumerate(parts)]
        parts[lacking.index(max(lacking))].extend(members)
    return parts
