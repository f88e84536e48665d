"""A smoothed particle hydrodynamics (SPH) solver for water in a tank."""
