"""Takes the fractions as shares of the groups."""

MISTAKE = "sizes-off"
GRAVITY = "core"


def group_split(groups, fractions, seed):
    if not math.isclose(sum(fractions), 1, abs_tol=1e-06) or min(fractions) <= 0:
        raise ValueError(f"fractions must be above 0 and add up to 1, got {fractions}")
    names = groups.tolist() if hasattr(groups, "tolist") else groups
    rows: dict[int | str, list[int]] = {}
    for position, name in enumerate(names):
        rows.setdefault(name, []).append(position)
    shuffled = list(rows.values())
    random.Random(seed).shuffle(shuffled)
    parts: list[list[int]] = [[] for _ in fractions]
    for done, members in enumerate(shuffled):
        k = sum(done >= sum(fractions[:j]) * len(shuffled) for j in range(1, len(parts)))
        parts[k].extend(members)
    return parts
