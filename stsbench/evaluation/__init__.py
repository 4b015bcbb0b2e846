"""Metrics, significance, tables and plots."""
