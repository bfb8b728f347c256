"""Rewrites a game with other names for its own classes, functions and variables."""

import ast
import itertools

#: The harness reads these, and `x` and `y` are how any game says where something is.
KEPT = {"truth", "true_camera", "FRAMES", "self", "_", "x", "y"}
MISLEADING = ("Card", "Ember", "Tile", "Button", "Cloud", "Wall")


def meaningless(source, keep=()):
    """Every class, function, method and variable that it defines gets a name that says nothing."""
    tree = ast.parse(source)
    defined = _defined(tree, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    attributes = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    fields = {
        target.id
        for cls in ast.walk(tree) if isinstance(cls, ast.ClassDef)
        for line in cls.body if not isinstance(line, ast.FunctionDef)
        for target in ast.walk(line) if isinstance(target, ast.Name) and isinstance(target.ctx, ast.Store)
    }  # fmt: skip
    variables = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    variables |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    keywords = {node.arg for node in ast.walk(tree) if isinstance(node, ast.keyword)}
    library = {"update", "draw", "run", "box"} & attributes  # pygame, asyncio and the arena have these too
    names = sorted((defined | variables) - KEPT - set(keep) - fields - keywords - library)
    fresh = ("".join(letters) for letters in itertools.product("qzj", "vwk", "uoa", "mnfg", "ptb"))
    return _renamed(tree, {name: _cased(next(fresh), name) for name in names if "__" not in name}, defined)


def misleading(source, classes, turn=0):
    """Each of `classes` is named like HUD, an effect or scenery instead."""
    names = dict(zip(sorted(classes), MISLEADING[turn:] + MISLEADING[:turn], strict=False))
    return _renamed(ast.parse(source), names, set())


def _defined(tree, *sorts):
    return {node.name for node in ast.walk(tree) if isinstance(node, sorts)}


def _cased(word, like):
    return word.upper() if like.isupper() else word.title() if like[0].isupper() else word


def _renamed(tree, names, methods):
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = names.get(node.arg, node.arg)
        elif isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            node.name = names.get(node.name, node.name)
        elif isinstance(node, ast.Attribute) and node.attr in methods:
            node.attr = names.get(node.attr, node.attr)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [names.get(name, name) for name in node.names]
    return ast.unparse(tree)
