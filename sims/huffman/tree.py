"""Builds the tree of an optimal prefix code (Huffman 1952)."""

from collections import Counter, deque
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class HuffmanTree:
    """A node is an index into the lists: the leaves, lightest first, and then one node for each merge, in order."""

    #: The character of each leaf.
    characters: list[str]
    #: The total count of the characters under each node.
    weights: list[int]
    #: The child for bit 0, and the child for bit 1. A leaf has none.
    children: list[tuple[int, ...]]
    #: The bits from the root to each node.
    codewords: list[str]

    @property
    def root(self) -> int:
        return len(self.weights) - 1

    @property
    def leaf_count(self) -> int:
        return len(self.characters)

    @property
    def merge_count(self) -> int:
        return len(self.weights) - len(self.characters)

    def get_path(self, node: int) -> list[int]:
        """Return the nodes from the root to `node`, inclusive."""
        path = [self.root]
        for bit in self.codewords[node]:
            path.append(self.children[path[-1]][bit == "1"])
        return path


def build_tree(text: str) -> HuffmanTree:
    """Merge the two lightest trees until one remains.

    Merged weights never decrease, so two queues replace a heap (van Leeuwen 1976). A tie goes to a leaf, which gives
    the shortest longest codeword (Schwartz 1964), and then to the lower code point.
    """
    counts = count_characters(text)
    characters = sorted(sorted(counts), key=counts.__getitem__)
    weights = [counts[character] for character in characters]
    children: list[tuple[int, ...]] = [()] * len(characters)
    leaves, merged = deque(range(len(characters))), deque[int]()

    def pop_lightest() -> int:
        is_leaf = leaves and (not merged or weights[leaves[0]] <= weights[merged[0]])
        return (leaves if is_leaf else merged).popleft()

    while len(leaves) + len(merged) > 1:
        left, right = pop_lightest(), pop_lightest()
        merged.append(len(weights))
        weights.append(weights[left] + weights[right])
        children.append((left, right))
    if len(characters) == 1:
        # An empty codeword would lose the text's length, so a single leaf gets a parent.
        weights.append(weights[0])
        children.append((0,))
    return HuffmanTree(characters, weights, children, assign_codewords(children))


def assign_codewords(children: list[tuple[int, ...]]) -> list[str]:
    """Return the bits from the root to each node. Every node in `children` must precede its parent."""
    codewords = [""] * len(children)
    for parent in reversed(range(len(children))):
        for bit, child in zip("01", children[parent], strict=False):
            codewords[child] = codewords[parent] + bit
    return codewords


def count_characters(text: str) -> Counter[str]:
    """Count each code point of `text`, which must be a non-empty string."""
    check_string("text", text)
    if not text:
        raise ValueError("text must have at least one character; got an empty string")
    return Counter(text)


def check_string(name: str, value: object) -> None:
    """Raise ValueError, naming the parameter `name`, if `value` is not a string."""
    if not isinstance(value, str):
        raise ValueError(f"{name} must be a string; got {type(value).__name__}")
