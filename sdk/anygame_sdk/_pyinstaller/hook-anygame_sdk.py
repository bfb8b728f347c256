from typing import Any

from anygame_sdk._pyinstaller import LEFT_OUT, files_beside, package_files

excludedimports = LEFT_OUT


def hook(api: Any) -> None:
    api.add_datas(package_files())
    api.add_datas([(str(path), ".") for path in files_beside(api.analysis.inputs[0])])
