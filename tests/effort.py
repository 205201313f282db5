"""Fault and fuzz tests run a quick, seeded part by default, and in full under `make stress`."""

import os


def effort(quick, full):
    return full if os.environ.get("TRACKER_STRESS") else quick
