"""Speed, measured against baselines in the same run. docs/performance.md has the method."""
