"""Rebuilds every shipped weight file. Nothing at run time imports this package."""
