"""Recipes: how audio becomes frames, and frames become voices and scores."""
