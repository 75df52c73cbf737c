"""How often the pages are right on simulated files whose truth is known."""
