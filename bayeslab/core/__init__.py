"""What every page is made of: controls, scenes, charts, links and reports."""
