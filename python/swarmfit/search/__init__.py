"""Hyperparameter search by swarm."""
