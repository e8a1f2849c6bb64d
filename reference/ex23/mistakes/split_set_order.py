"""Shuffles the groups from the order of a set."""

MISTAKE = "string-hash"
GRAVITY = "core"


def group_split(groups, fractions, seed):
    if not math.isclose(sum(fractions), 1, abs_tol=1e-06) or min(fractions) <= 0:
        raise ValueError(f"fractions must be above 0 and add up to 1, got {fractions}")
    names = groups.tolist() if hasattr(groups, "tolist") else groups
    rows: dict[int | str, list[int]] = {}
    for position, name in enumerate(names):
        rows.setdefault(name, []).append(position)
    shuffled = [rows[name] for name in set(names)]
    random.Random(seed).shuffle(shuffled)
    parts: list[list[int]] = [[] for _ in fractions]
    for members in shuffled:
        lacking = [fractions[k] * len(names) - len(part) for k, part in enumerate(parts)]
        parts[lacking.index(max(lacking))].extend(members)
    return parts
