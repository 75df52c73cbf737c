"""The quality page for measurements, such as diameters and weights, against their limits."""
