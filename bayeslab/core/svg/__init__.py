"""A chart as a small SVG that needs no script: `picture.svg` and `picture.thumbnail`."""
