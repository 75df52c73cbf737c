"""Speed, measured as ratios within one run: `python run.py bench`."""
