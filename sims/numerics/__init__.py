"""Numerical methods that several libraries use."""
