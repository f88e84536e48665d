"""What the MkDocs plugin and the Sphinx extension share: finding blocks, their HTML, and building their figures."""
