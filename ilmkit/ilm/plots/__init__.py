"""Figures: each is a pure function from results to a bare matplotlib figure.

Every band and error bar is a 95% interval over trials.
"""
