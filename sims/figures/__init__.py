"""The models of the built-in figures. Each package has the name of its dashboard in `livefig.figures`."""
