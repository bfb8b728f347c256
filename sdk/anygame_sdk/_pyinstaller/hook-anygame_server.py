from anygame_sdk._pyinstaller import LEFT_OUT

excludedimports = LEFT_OUT
