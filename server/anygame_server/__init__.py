"""The render server and its backends."""

import os

# Or ONNX Runtime leaves an identifier on the machine, and reports to its makers. It reads this on import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
