"""Menus and toolbar buttons, one file for each group. A Tool subclass that states a `rank` is installed."""
