"""Lets a model declare its settings in a separate class."""

from typing import TYPE_CHECKING, Any, ClassVar

import param

from .settings import create_value_getter

#: The attributes of `Simulation` that describe settings, and that a group may therefore define.
SETTING_METADATA = {"get_dependent_defaults", "presets", "restart_on", "work_settings"}

# A type checker accepts a parameter's descriptor only on a Parameterized.
if TYPE_CHECKING:
    _GroupBase = param.Parameterized
else:
    _GroupBase = object


def _forward_setting(name: str) -> property:
    return property(create_value_getter(name), lambda group, value: setattr(group._model, name, value))


class SettingGroup(_GroupBase):
    """The settings of a model that has `settings = TheGroup()`. Pass it to parts that need no more of the model.

    The model holds the values, so `model.settings.wind` and `model.wind` are the same setting.
    """

    #: What this class adds to its model's class.
    declarations: ClassVar[dict[str, Any]] = {}
    seed: Any = _forward_setting("seed")

    def __init__(self, model: Any = None) -> None:
        self._model = model

    def __init_subclass__(cls) -> None:
        parameters = {name: value for name, value in vars(cls).items() if isinstance(value, param.Parameter)}
        cls.declarations = parameters | {name: vars(cls)[name] for name in SETTING_METADATA & vars(cls).keys()}
        for name in parameters:
            setattr(cls, name, _forward_setting(name))

    def update(self, **values: Any) -> None:
        """Assign several settings at once."""
        if values:
            self._model.param.update(**values)


class SettingGroupMetaclass(param.parameterized.ParameterizedMetaclass):
    """Adds the declarations of a class's `settings` group to its namespace, before `param` reads that."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: Any) -> Any:
        if isinstance(group := namespace.get("settings"), SettingGroup):
            namespace |= group.declarations | namespace
        return super().__new__(cls, name, bases, namespace, **options)
