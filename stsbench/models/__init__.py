"""Regressors: column selection, fitting, calibration, saving and loading."""
