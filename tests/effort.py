"""Fault and fuzz tests run a quick, seeded part by default, and more under `make stress`."""

import os


def effort(quick, full):
    return max(quick, full * int(os.environ.get("TRACKER_STRESS", 0)) // 100)
