from PyInstaller.utils.hooks import collect_data_files

from anygame_sdk._pyinstaller import LEFT_OUT

datas = collect_data_files("anygame_sdk", includes=["looks/bundled/*.look"])
excludedimports = LEFT_OUT
