"""Paddle's API pages and mapping pages, and the PaConvert repository that stands behind the mappings."""
