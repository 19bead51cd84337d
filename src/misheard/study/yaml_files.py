"""Reading YAML as text, within limits that also hold once its aliases are written out."""

from pathlib import Path
from typing import Any, ClassVar, NamedTuple, NoReturn

import yaml

from misheard.errors import InputError
from misheard.files.text import read_text

MAX_CHARACTERS = 500_000
MAX_DEPTH = 30


class _Extent(NamedTuple):
    characters: int
    depth: int


class _Loader(yaml.SafeLoader):
    """Leaves values as text for the settings to type, since YAML's own guesses turn the talker
    `007` into 7 and the language `no` into false. Refuses a repeated key, which YAML would drop."""

    yaml_implicit_resolvers: ClassVar = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._extents: dict[yaml.Node, _Extent] = {}
        self._level = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        mark, is_alias = self.peek_event().start_mark, self.check_event(yaml.AliasEvent)
        _check(_Extent(0, self._level), mark)
        self._level += 1
        node: Any = super().compose_node(parent, index)
        self._level -= 1
        if not is_alias:
            self._extents[node] = self._extent(node)
            _check(self._extents[node], mark)
        elif node not in self._extents:
            _refuse("an alias lies inside its own anchor", mark)
        return node

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                _refuse("a key must be a name", key.start_mark)
            if key.value in seen:
                _refuse(f"`{key.value}` is given twice", key.start_mark)
            seen.add(key.value)
        return node

    def _extent(self, node: yaml.Node) -> _Extent:
        """Measure a node as if each alias in it were a copy."""
        if isinstance(node, yaml.ScalarNode):
            return _Extent(len(node.value) + 1, 0)
        is_mapping = isinstance(node, yaml.MappingNode)
        children = [child for pair in node.value for child in pair] if is_mapping else node.value
        extents = [self._extents[child] for child in children]
        return _Extent(
            1 + sum(extent.characters for extent in extents),
            1 + max((extent.depth for extent in extents), default=0),
        )


def load_yaml(path: Path) -> dict[str, Any]:
    """Return a config's values."""
    try:
        values = yaml.load(_text(path), _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        problem = str(getattr(error, "problem", error))
        if "'\\t'" in problem:
            problem = "there is a tab, and YAML is indented with spaces"
        raise InputError(f"{place}: {problem}.") from None
    if not isinstance(values, dict):
        raise InputError(f"{path} is not a config, which has lines such as `study: pilot`.")
    return values


def compose_yaml(path: Path) -> yaml.Node | None:
    """Return the nodes, which know their lines, of a config that `load_yaml` has read."""
    return yaml.compose(_text(path), _Loader)


def _text(path: Path) -> str:
    text = read_text(path)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path} is longer than the limit of {MAX_CHARACTERS:,} characters.")
    # A config that was copied from a web page may have no-break spaces, which look like any.
    return text.replace("\N{NO-BREAK SPACE}", " ")


def _check(extent: _Extent, mark: yaml.Mark) -> None:
    if extent.depth > MAX_DEPTH:
        _refuse(f"it is nested deeper than the limit of {MAX_DEPTH} levels", mark)
    if extent.characters > MAX_CHARACTERS:
        _refuse(f"its aliases expand past the limit of {MAX_CHARACTERS:,} characters", mark)


def _refuse(problem: str, mark: Any) -> NoReturn:
    raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark)
