"""Stages that measure players."""
