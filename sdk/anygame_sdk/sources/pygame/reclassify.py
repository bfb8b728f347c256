"""Classifies a clip's stored evidence again, under another agr.toml. Nothing here needs pygame."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from anygame_sdk.config import Config
from anygame_sdk.frame.evidence import Evidence, Origin
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.names import with_class
from anygame_sdk.rules import Rules
from anygame_sdk.sources.classify import NAMES, Verdict, classify, spellings
from anygame_sdk.sources.pygame.observe import vocabulary

_NAMED = dict(zip(LAYERS, NAMES, strict=False))
_BAKED = "was drawn once on a backdrop, which a clip cannot take apart. Record it again."
_MIXED = "is a class of objects, and capture can look inside those only while it records. Record it again."
_UNMIXED = "was mixed when this was recorded, so its objects were not followed. Record it again."


class Reclassifier:
    """The verdicts that `wanted` gives to the origins of a clip that was `recorded` with another config."""

    def __init__(self, origins: Collection[Origin], recorded: Config, wanted: Config) -> None:
        self.origins = origins
        self.before, self.rules = Rules(recorded), Rules(wanted)

    def verdict(self, origin: Origin) -> Verdict:
        return self._judge(origin, self.rules)[0]

    @cached_property
    def recorded(self) -> dict[Origin, tuple[str, bool]]:
        """Each origin's layer when it was recorded, and whether [layers] gave it."""
        return {origin: self._layer(origin, self.before) for origin in self.origins}

    @cached_property
    def changes(self) -> dict[Origin, tuple[str, bool]]:
        """The same for now, of those that differ. Even [layers] agreeing moves a group's text and details."""
        layers = self.rules.layers.entries
        if layers == self.before.layers.entries and (
            not layers or self.rules.kinds.entries == self.before.kinds.entries
        ):
            return {}
        pairs = [(origin, old, self._layer(origin, self.rules)) for origin, old in self.recorded.items()]
        return {
            origin: new for origin, old, new in pairs if new != old and not new[0] == old[0] == "entities"
        }

    def limits(self) -> dict[str, str]:
        """By entry of either [layers], why the change in it needs a new recording."""
        before, layers, found, functions = self.before.layers, self.rules.layers, {}, set()
        for origin in self.origins:
            for name in self._names(origin, self.rules):
                if (entry := layers.find(name)) is None or before.get(name) == layers.entries[entry]:
                    continue
                if "baked" in origin.traits and layers.entries[entry] in LAYERS[1:]:
                    found[entry] = _BAKED
                elif layers.entries[entry] == "mixed" and name in origin.names and _has_object(origin):
                    found[entry] = _MIXED
            functions |= {before.find(name) for each in origin.functions for name in spellings(each)[:2]}
        mixed = [entry for entry, layer in before.entries.items() if layer == "mixed"]
        return found | {e: _UNMIXED for e in mixed if e not in functions and layers.get(e) != "mixed"}

    def _layer(self, origin: Origin, rules: Rules) -> tuple[str, bool]:
        verdict, told = self._judge(origin, rules)
        return verdict.layer, told

    def _judge(self, origin: Origin, rules: Rules) -> tuple[Verdict, bool]:
        evidence, names = self._renamed(origin, rules), self._names(origin, rules)
        verdict = classify(replace(evidence, names=names), rules.layers)
        told = evidence.hint in (None, "entities") and any(rules.layers.get(name) in LAYERS for name in names)
        if told and verdict.layer == "entities" and not evidence.names:  # an entity's bars stay beside it
            return classify(evidence, rules.layers), False
        return verdict, told

    def _names(self, origin: Origin, rules: Rules) -> tuple[str, ...]:
        """All by which [layers] reaches it, the one that wins first."""
        renamed = rules.kinds.get(*origin.names)
        functions = [name for function in origin.functions for name in spellings(function)]
        return (*filter(None, [renamed]), *origin.names, *functions, *origin.evidence.names)

    def _renamed(self, origin: Origin, rules: Rules) -> Evidence:
        """A function that is mixed gives way to the name of what it draws, and comes back when it is not."""
        evidence = origin.evidence
        for function in origin.functions:
            was, now = (each.layers.get(*spellings(function)) == "mixed" for each in (self.before, rules))
            if now and not was and function == evidence.namer:
                name = with_class(evidence.name)[1]
                layer = vocabulary.layer_of_thing(name) or ("entities" if vocabulary.is_actor(name) else None)
            else:
                layer = vocabulary.layer_of_function(function.rpartition(".")[2]) if was and not now else None
                if layer not in LAYERS[2:]:
                    continue
            signs = evidence.signs.difference(NAMES).union([_NAMED[layer]] if layer else [])
            evidence = replace(evidence, signs=signs, namer="")
        return evidence


def _has_object(origin: Origin) -> bool:
    return "owned" in origin.traits and "value" not in origin.traits
