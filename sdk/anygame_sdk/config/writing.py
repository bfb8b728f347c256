"""Changing entries in the text of an `agr.toml`, and nothing else in it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError

from anygame_sdk.config.reading import BOM, parse_config
from anygame_sdk.config.values import FILE_NAME, Config, settings_in
from anygame_sdk.errors import ConfigError
from anygame_sdk.names import NameTable, printable

#: A comment, or a string in which a # would begin none.
_TOKEN = re.compile(
    r'''(#.*)|"""(?:[^\\]|\\[\s\S])*?"{3,5}|\'\'\'[\s\S]*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*\''''
)


class Entry(NamedTuple):
    """A place in the file. Under `layers`, the key is a name and the value is the list that it is in."""

    table: str  # such as "casting.kinds", or "" for the top of the file
    key: str

    def __str__(self) -> str:
        return printable(f"[{self.table}] {self.key}")


def entries_in(config: Config, table: str) -> NameTable[str]:
    found: Any = settings_in(config)
    for name in filter(None, table.split(".")):
        found = found.get(name, {})
    return NameTable({n: layer for layer in found for n in found[layer]} if table == "layers" else found)


def value_in(config: Config, entry: Entry) -> str:
    """Empty if it is not set."""
    return entries_in(config, entry.table).get(entry.key) or ""


def edited(text: str, values: Mapping[Entry, str], source: str = FILE_NAME) -> str:
    """`text` with these values, of which an empty one is removed. Comments and line endings stay."""
    plain = text.removeprefix(BOM).replace("\r\n", "\n")
    for entry, value in values.items():
        config = parse_config(plain, source)
        if value_in(config, entry) != value:
            key = entries_in(config, entry.table).find(entry.key) or entry.key
            plain = _with_comments(_put(plain, Entry(entry.table, key), value, source), plain)
    return BOM * text.startswith(BOM) + (plain.replace("\n", "\r\n") if "\r\n" in text else plain)


def _put(text: str, entry: Entry, value: str, source: str) -> str:
    """A new table among dotted keys would take in the lines after it, so there it is written inline."""
    wanted = _flat(parse_config(text, source)) | {entry: value}
    for is_inline in (False, True):
        with suppress(TOMLKitError, ValueError, *([] if is_inline else [ConfigError])):
            table: Any = (document := tomlkit.parse(text))
            for name in filter(None, entry.table.split(".")):
                if name not in table:
                    table[name] = tomlkit.inline_table() if is_inline else tomlkit.table(name == "casting")
                table = table[name]
            (_put_layer if entry.table == "layers" else _put_value)(table, entry.key, value)
            result = tomlkit.dumps(document)
            if (header := f"\n[{entry.table}]\n") not in f"\n{text}":  # a blank line before a new table
                result = re.sub(f"(?<=[^\n]){re.escape(header)}", f"\n{header}", result, count=1)
            if {entry: ""} | _flat(parse_config(result, source)) == wanted:
                return result
    raise ConfigError(f"{source} is laid out in a way that cannot be edited. Set {entry} in it by hand.")


def _flat(config: Config) -> dict[Entry, str]:
    settings = settings_in(config)
    tables = [name for name, value in settings.items() if isinstance(value, dict) and name != "casting"]
    tables += [f"casting.{name}" for name in settings.get("casting", ())]
    top = {Entry("", name): value for name, value in settings.items() if not isinstance(value, dict)}
    return top | {
        Entry(t, key): value for t in tables for key, value in entries_in(config, t).entries.items()
    }


def _put_value(table: MutableMapping[str, Any], key: str, value: str) -> None:
    first, _, rest = key.partition(".")
    if isinstance(inner := table.get(first), MutableMapping) and rest in inner:  # `Enemy.fast`, unquoted
        table, key = inner, rest
    elif isinstance(inner, MutableMapping) and not rest:  # which leaves no room for `Enemy`
        table.update({f"{key}.{name}": str(each) for name, each in table.pop(key).items()})
    if value:
        table[key] = value
    else:
        del table[key]


def _put_layer(table: MutableMapping[str, Any], name: str, layer: str) -> None:
    for each in list(table):
        if table[each] in (name, [name]):
            del table[each]
        while isinstance(table.get(each), list) and name in table[each]:
            table[each].remove(name)
    if layer and (isinstance(table.get(layer), str) or layer not in table):
        table[layer] = [*filter(None, [table.get(layer)]), name]
    elif layer:
        table[layer].append(name)


def _with_comments(new: str, old: str) -> str:
    """A comment that went with a removed entry gets a line of its own there."""
    had, has = (Counter(filter(None, _TOKEN.findall(text))) for text in (old, new))
    lines = new.split("\n")
    same = next((n for n, (a, b) in enumerate(zip(lines, old.split("\n"), strict=False)) if a != b), 0)
    return "\n".join([*lines[:same], *(had - has).elements(), *lines[same:]])
