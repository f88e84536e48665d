"""Resolves the default of each setting.

Four sources apply, and each overrides the ones before it:

1. the `param` declaration,
2. the model's `presets`, for the options that are selected,
3. the model's `get_dependent_defaults`,
4. the site's values, from panel.yaml or from Python. They give way to a preset once the reader selects another option.
"""

from typing import TYPE_CHECKING, Any

from .settings import get_settings

if TYPE_CHECKING:
    from .simulation import Simulation


class Defaults:
    """The defaults of `model` on a site that sets `site_values`."""

    def __init__(self, model: type[Simulation], site_values: dict[str, Any]) -> None:
        self.model, self.site_values = model, site_values
        self._declared = {name: setting.default for name, setting in get_settings(model).items()}
        preset_values: dict[str, Any] = {}
        for selector, presets in model.presets.items():
            preset_values |= presets.get(site_values.get(selector, self._declared[selector]), {})
        dependent_values = model.get_dependent_defaults(self._declared | preset_values | site_values)
        #: The initial values that do not come from the declarations.
        self.overrides = preset_values | dependent_values | site_values

    def resolve(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Return the default of every setting, given the options that `settings` selects."""
        defaults = self._declared | self.overrides
        for selector, presets in self.model.presets.items():
            if settings.get(selector, defaults[selector]) != defaults[selector]:
                defaults |= {name: self._declared[name] for name in self.get_preset_names(selector)}
                defaults |= presets.get(settings[selector], {})
        dependent_values = self.model.get_dependent_defaults(defaults | settings)
        return defaults | {name: value for name, value in dependent_values.items() if name not in self.site_values}

    def get_changes(self, current: dict[str, Any], requested: dict[str, Any]) -> dict[str, Any]:
        """Return the `requested` values and the defaults that follow from them, where they differ from `current`.

        A new option resets every setting in its selector's presets. A dependent default follows only until the reader
        has changed it.
        """
        selectors = [name for name in self.model.presets if requested.get(name, current[name]) != current[name]]
        old_defaults, new_defaults = self.resolve(current), self.resolve(current | requested)
        values = {name: new_defaults[name] for selector in selectors for name in self.get_preset_names(selector)}
        # A dependent default may depend on a value that a preset has just changed.
        new_defaults = self.resolve(current | values | requested)
        for name in self.model.get_dependent_defaults(current):
            if current[name] == old_defaults[name]:
                values[name] = new_defaults[name]
        values |= requested
        return {name: value for name, value in values.items() if value != current[name]}

    def get_preset_names(self, selector: str) -> list[str]:
        """Return the names of the settings that any preset of `selector` sets."""
        return [name for preset in self.model.presets[selector].values() for name in preset]
