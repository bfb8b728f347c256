# ONNX Runtime mentions these and needs none, but PyInstaller would pack any that is installed.
excludedimports = ["cupy", "dask", "jax", "tensorflow", "torch", "transformers"]
