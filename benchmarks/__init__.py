"""The figures in docs/hosting/performance.md: python -m benchmarks [ROW ...]"""
