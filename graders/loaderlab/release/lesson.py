"""Cuts the tasks that were not set out of a lesson. docs/assignments.md tells authors how."""

import ast
import doctest
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from loaderlab.course.definitions import defined_by, used_by
from loaderlab.release.markdown import blocks, is_code, level

_NEEDS = re.compile(r"<!-- needs: (.*?) -->\n?")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s+[A-Z`(\[*])")


def cut_lesson(text: str, kept: Collection[str], left_out: Collection[str]) -> str:
    examples, rules, out = _Examples(set(left_out)), 0, list[str]()
    for block, is_cut in _marked(blocks(text), kept, left_out):
        if is_cut:
            if is_code(block):
                examples.cut(block, whole=True)
            continue
        if level(block) and not 0 < rules < level(block):
            rules = level(block) if _named(block, kept) else 0
        if is_code(block):
            if not (block := examples.cut(block)) and out and out[-1].endswith(":"):
                out[-1] = "".join(_SENTENCE_END.split(out[-1])[:-1])
        elif not (rules or level(block)):  # a set task's own rules are never touched
            block = _without_mentions(block, kept, left_out)
        out.append(block)
    out = [block for block in out if block.strip()]
    following = [*map(level, out[1:]), 1]
    full = (b for b, after in zip(out, following, strict=True) if not 0 < after <= level(b))
    return "\n\n".join(full) + "\n"


def _marked(
    every: list[str], kept: Collection[str], left_out: Collection[str]
) -> Iterator[tuple[str, bool]]:
    """Each block, and whether it goes with its section or by its marker."""
    cut_below = 0
    for before, block, following in zip(["", *every], every, [*every[1:], ""], strict=False):
        if level(block) > 1 and not 0 < cut_below < level(block):
            is_unset = _named(block, left_out) and not _named(block, kept)
            is_marked = _NEEDS.fullmatch(following) and _lacks(following, left_out)
            cut_below = level(block) if is_unset or is_marked else 0
        marked = before if is_code(block) and before.endswith(":") else block
        yield _NEEDS.sub("", block), bool(cut_below or _lacks(marked, left_out))


def _lacks(block: str, left_out: Collection[str]) -> bool:
    """Whether it is marked for tasks that are all left out."""
    found = _NEEDS.match(block)
    return bool(found and set(re.findall(r"\w+", found[1])) <= set(left_out))


def _named(text: str, tasks: Collection[str]) -> bool:
    return any(name in tasks for name in re.findall(r"`(\w+)[`(.]", text))


def _without_mentions(block: str, kept: Collection[str], left_out: Collection[str]) -> str:
    def stays(text: str) -> bool:
        return _named(text, kept) or not _named(text, left_out)

    if re.match(r"[-*|] |\d+\. ", block):
        return "\n".join(filter(stays, re.split(r"\n(?=\S)", block)))
    return "".join(filter(stays, _SENTENCE_END.split(block))).strip()


@dataclass
class _Examples:
    """Follows a lesson's one Python session, and drops each step that could no longer run."""

    gone: set[str]
    _unshown: list[tuple[ast.stmt, str]] = field(default_factory=list)  # set-up of dropped examples

    def cut(self, block: str, whole: bool = False) -> str:
        fence, *lines, end = block.split("\n")
        try:
            steps = doctest.DocTestParser().get_examples("\n".join(lines))
            trees = [ast.parse(step.source).body[0] for step in steps]
        except (ValueError, SyntaxError, IndexError):
            return block
        pairs = zip(trees, steps, strict=True)
        left = [(tree, text) for tree, step in pairs if (text := self._shown(tree, step))]
        has_result = any(
            not line.startswith((">>>", "...")) for _, t in left for line in t.splitlines()
        )
        if whole or (len(left) < len(steps) and not has_result):
            self._unshown += left
            return ""
        for tree, text in reversed(self._unshown.copy()):
            if not _provided_by(tree).isdisjoint(set().union(*(used_by(t) for t, _ in left))):
                left.insert(0, (tree, text))
                self._unshown.remove((tree, text))
        return "\n".join([fence, "".join(text for _, text in left), end]) if steps else block

    def _shown(self, tree: ast.stmt, step: doctest.Example) -> str:
        source = step.source.rstrip("\n")
        if isinstance(tree, ast.ImportFrom) and _provided_by(tree) & self.gone:
            tree.names = [alias for alias in tree.names if alias.name not in self.gone]
            source = ast.unparse(tree) if tree.names else ""
        elif used_by(tree) & self.gone:
            self.gone |= defined_by(tree)
            return ""
        self.gone -= defined_by(tree)
        return source and ">>> " + source.replace("\n", "\n... ") + "\n" + step.want


def _provided_by(tree: ast.stmt) -> set[str]:
    if isinstance(tree, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in tree.names}
    return defined_by(tree)
