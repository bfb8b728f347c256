"""Write the Python stubs in sdk/anygame_sdk/proto/ from the .proto files here.

Stubs from newer generators refuse older protobuf runtimes, so use this one, on Python 3.11:

    python3.11 -m venv .stubs && .stubs/bin/pip install grpcio-tools==1.49.1 "setuptools<80"
    .stubs/bin/python proto/generate.py
"""

import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

GENERATOR = "1.49.1"
HERE = Path(__file__).resolve().parent
STUBS = HERE.parent / "sdk" / "anygame_sdk" / "proto"


def main() -> None:
    if version("grpcio-tools") != GENERATOR:
        sys.exit(f"This needs grpcio-tools {GENERATOR}.\n\n{__doc__}")
    sources = [path.relative_to(HERE).as_posix() for path in sorted(HERE.glob("anygame/v1/*.proto"))]
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I."]
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([*protoc, f"--python_out={out}", f"--pyi_out={out}", *sources], cwd=HERE, check=True)
        subprocess.run([*protoc, f"--grpc_python_out={out}", "anygame/v1/render.proto"], cwd=HERE, check=True)
        for stub in Path(out, "anygame", "v1").iterdir():
            text = stub.read_text().replace("from anygame.v1 import", "from anygame_sdk.proto import")
            text = text.replace("(DESCRIPTOR, 'anygame.v1.", "(DESCRIPTOR, 'anygame_sdk.proto.")
            (STUBS / stub.name).write_text(text)


if __name__ == "__main__":
    main()
