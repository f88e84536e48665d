"""An editor's points together with their origin, and the form in which they are stored."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self

from sims.toolkit.axis_scaling import AxisScaling
from sims.toolkit.stored_work import Part
from sims.toolkit.table_import.columns import PairSource

#: The value of the setting `preset` that selects the points that the reader has edited or imported.
CUSTOM = "own"


class PointSet(Protocol):
    """Immutable points. An edit creates a new set."""

    @property
    def scaling(self) -> AxisScaling: ...

    def __len__(self) -> int: ...

    def encode(self) -> dict[str, Any]:
        """Return every point exactly, as values that a Part can hold."""


@dataclass(frozen=True, eq=False)
class Data[Points: PointSet, Source: PairSource]:
    """Points, and the preset or the table that they came from."""

    #: The class of `points`. Called with no arguments it gives an empty set, and its `decode` reverses `encode`.
    points_type: ClassVar[Any]
    #: The settings from which a preset's points are generated.
    preset_setting_names: ClassVar[tuple[str, ...]] = ("preset",)

    points: Points
    #: The values of `preset_setting_names`. Empty if the points are custom.
    preset_values: tuple[Any, ...] = ()
    source: Source | None = None

    @classmethod
    def create_empty(cls) -> Self:
        return cls(cls.points_type())

    @property
    def is_custom(self) -> bool:
        return not self.preset_values

    @property
    def preset(self) -> str:
        return CUSTOM if self.is_custom else self.preset_values[0]

    @cached_property
    def part(self) -> Part:
        """The stored form."""
        origin = {"table": self.source and self.source.part, "preset": self._encode_preset()}
        return Part.encode(self.points.encode() | origin)

    @classmethod
    def decode(cls, part: Part, source_type: type[Source], loaded_source: Source | None) -> Self:
        """Reverse `part`. `loaded_source` is reused if it is the same table, which avoids parsing it again."""
        value = part.decode()
        source = value["table"] and source_type.decode(value["table"], loaded_source)
        return cls(cls.points_type.decode(value), cls._decode_preset(value["preset"]), source)

    def _encode_preset(self) -> Any:
        return self.preset_values or None

    @staticmethod
    def _decode_preset(value: Any) -> tuple[Any, ...]:
        return tuple(value or ())
