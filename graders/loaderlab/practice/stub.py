"""Cuts the solutions out of a reference."""

import re

SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION *\n.*?^ *### END SOLUTION *$\n?", re.M | re.S)


def without_solutions(reference: str) -> str:
    """A solution in a function becomes a `raise`. One at the top level, a helper, just goes."""
    stub = SOLUTION.sub(
        lambda found: found[1] and f"{found[1]}raise NotImplementedError  # your code here\n",
        reference,
    )
    return re.sub(r"\n{4,}", "\n\n\n", stub).rstrip() + "\n"
