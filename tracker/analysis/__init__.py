"""Figures about fights: statistics, odds and forecasts."""
