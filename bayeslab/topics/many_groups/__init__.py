"""Rates or means of many groups, each pulled towards the rest."""
