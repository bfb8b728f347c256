"""One check: `ANSWER MODULE:NAME [ARGUMENT]...` writes its finding, or the text of its error, as JSON."""

import json
import pkgutil
import sys

from anygame_sdk.errors import AnygameError, dll_advice
from anygame_sdk.outputs import whole_file

answer, function, *arguments = sys.argv[1:]
try:
    found = pkgutil.resolve_name(function)(*arguments)
except AnygameError as error:
    found = str(error)
except Exception as error:
    found = f"{type(error).__name__}: {error}{dll_advice(str(error))}"
with whole_file(answer) as scratch:
    scratch.write_text(json.dumps(found), "ascii")
