project = "A blog"
extensions = ["myst_parser", "livefig.sphinx"]
