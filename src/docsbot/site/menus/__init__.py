"""Menus, read and written: sidebars, navigation lists and toctrees."""
