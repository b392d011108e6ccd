"""Shorten a long file that the C parser refused, so that the slow parser can give its opinion at once."""

from collections.abc import Iterator

from wflint.source.builder import TreeBuilder
from wflint.source.nodes import Mapping, Node, Scalar, Sequence


class Excerpt:
    """The text with only the last entry of each block collection that `builder` had got into."""

    def __init__(self, text: str, builder: TreeBuilder) -> None:
        self._cuts: list[tuple[int, int]] = []
        pieces, at = [], 0
        for first, last in _first_and_last_children(builder):
            # An alias is a node that stands elsewhere, and an anchor comes before the node's start.
            is_plain = first not in builder.sizes and last not in builder.sizes and first.start < first.end
            if is_plain and at <= first.start < last.start and _column(first) == _column(last):
                self._cuts.append((first.start, last.start))
                pieces.append(text[at : first.start])
                at = last.start
        self.text = "".join([*pieces, text[at:]])

    def offset_in_file(self, offset: int) -> int:
        for start, end in self._cuts:
            if offset >= start:
                offset += end - start
        return offset


def _first_and_last_children(builder: TreeBuilder) -> Iterator[tuple[Node, Node]]:
    """Keys or items, from the root down to where the builder stopped."""
    unfinished = iter(builder.open[1:])
    node = builder.open[0].node if builder.open else builder.document.root
    keys = {each.node: each.key for each in builder.open}
    while isinstance(node, (Mapping, Sequence)) and not node.is_flow:
        inner = next((each.node for each in unfinished), None)
        children: list[Node]
        if isinstance(node, Sequence):
            children = [*node.items, inner] if inner else node.items
            below = children[-1] if children else None
        else:
            entries = list(node.entries.values())
            children, below = [entry.key for entry in entries], entries[-1].value if entries else None
            if isinstance(key := keys.get(node), Scalar):
                children, below = [*children, key], inner
            elif inner:
                return
        if children:
            yield children[0], children[-1]
        node = None if below in builder.sizes else below


def _column(node: Node) -> int:
    return node.file.position(node.start)[1]
