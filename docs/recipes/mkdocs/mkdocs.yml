site_name: A blog
site_url: https://example.com/blog/
theme:
  name: material
  font: false
  palette: {scheme: slate}
plugins:
  - search
  - livefig
markdown_extensions:
  - pymdownx.superfences
