"""Dependency trees over candidate arcs: any that has one root, or those whose arcs do not cross."""
