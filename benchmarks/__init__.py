"""The measurements that docs/benchmarks.md quotes. Run each as `python -m benchmarks.NAME DATA_FOLDER`."""
