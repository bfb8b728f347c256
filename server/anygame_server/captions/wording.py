"""Puts a scene into words: the six sections that H3 reads, plain prose, and a `spec.json`."""

from __future__ import annotations

import json
from dataclasses import replace
from textwrap import shorten

from anygame_sdk.client.style import check_text
from anygame_server.captions.advice import plain, warnings_on, warnings_on_subject
from anygame_server.captions.phrases import listed
from anygame_server.captions.presets import DEFAULT, PRESETS, PromptPreset, style_of
from anygame_server.captions.scene import SHAPE_WORDS, AnchorRole, Caption, CaptionScene, CaptionSubject
from anygame_server.captions.template import Template

_SOUND = "the quiet ambience of the setting, with the sounds of whatever moves in it"


def write_caption(
    scene: CaptionScene, prompt: str = "", anchor: AnchorRole | None = None, template: Template | None = None
) -> Caption:
    """`prompt` is a style in words or a preset's name. Without one, an anchor picture sets the style."""
    scene, prompt = _cleaned(scene), plain(prompt, "prompt")
    style = _style(scene, prompt, anchor)
    text = _sections(scene, style, anchor, template or Template())
    return Caption(text, _prose(scene, style), _spec(scene, style), _warnings(scene, prompt))


def _cleaned(scene: CaptionScene) -> CaptionScene:
    subjects = tuple(
        replace(
            subject,
            description=plain(subject.description, f"description of the {subject.color} subject"),
            motion=plain(subject.motion, f"motion of the {subject.color} subject"),
        )
        for subject in scene.subjects
    )
    return replace(
        scene,
        subjects=subjects,
        setting=plain(scene.setting, "setting"),
        camera=plain(scene.camera, "camera"),
        sound=plain(scene.sound, "sound") or _SOUND,
        style=plain(scene.style, "style"),
    )


def _warnings(scene: CaptionScene, prompt: str) -> tuple[str, ...]:
    found = [*scene.warnings, *warnings_on(prompt or scene.style, "prompt" if prompt else "style")]
    for name, text in (("setting", scene.setting), ("camera", scene.camera), ("sound", scene.sound)):
        found += warnings_on(text, name)
    for subject in scene.subjects:
        name = f'description "{shorten(subject.description, 40, placeholder="...")}"'
        found += warnings_on_subject(f"{subject.description} {subject.motion}", name)
    return tuple(dict.fromkeys(found))


def _style(scene: CaptionScene, prompt: str, anchor: AnchorRole | None) -> PromptPreset:
    if prompt or scene.style:
        return style_of(prompt or scene.style)
    if anchor:
        return PromptPreset(
            "the palette, materials and light of the reference picture", "in the picture's style"
        )
    return PRESETS[DEFAULT]


def _styled(subject: CaptionSubject, style: PromptPreset) -> str:
    """The LoRA keeps a subject photoreal unless its own line says otherwise."""
    return subject.in_full + f", {style.figure}" * (style.figure != PRESETS[DEFAULT].figure)


def _sections(scene: CaptionScene, style: PromptPreset, anchor: AnchorRole | None, template: Template) -> str:
    word = SHAPE_WORDS[scene.shape]
    shape = {"shape": word, "shapes": f"{word}es" if word.endswith("x") else f"{word}s"}
    sentences: dict[str, list[str]] = {"definition": [], "retention": [], "shot": []}
    camera = f": {scene.camera}" * bool(scene.camera)
    for number, subject in enumerate(scene.subjects, 1):
        label = f"<Subject {number}>"
        camera += f", following {label}" * subject.followed
        for name, lines in sentences.items():
            line = template.fill(
                f"{'group' if subject.many else 'lone'}.{name}",
                subject=label,
                description=_styled(subject, style),
                color=subject.color,
                motion=subject.motion or template.fill("motion"),
                **shape,
            )
            lines.append(line)
            check_text("", "".join(lines))

    def of_anchor(name: str) -> str:
        label = f"<Subject {len(scene.subjects) + 1}>"
        return template.fill(f"{anchor}.{name}", subject=label) if anchor else ""

    text = template.fill(
        "caption",
        definitions="\n".join(filter(None, [*sentences["definition"], of_anchor("definition")])),
        retentions="\n".join(filter(None, [*sentences["retention"], of_anchor("retention")])),
        shots=" ".join(sentences["shot"]),
        setting=scene.setting,
        style=template.fill("photoreal", style=style.look) if style == PRESETS[DEFAULT] else style.look,
        sound=scene.sound,
        camera=camera,
        occlusion=template.fill("occlusion", **shape) * scene.occlusion,
        **{name: of_anchor(name) for name in ("task", "picture", "opening")},
        **shape,
    )
    check_text("", text)
    text = "\n".join(line.rstrip() for line in text.strip().splitlines())
    return text.replace(":\n\n", ":\n")  # under a header, where there is no subject


def _prose(scene: CaptionScene, style: PromptPreset) -> str:
    """The style comes first, because a text encoder cuts a long prompt short."""
    sentences = [style.look, f"the setting is {scene.setting}"]
    if scene.subjects:
        cast = (replace(subject, role="").in_full + " (several)" * subject.many for subject in scene.subjects)
        sentences.append(f"in view: {listed(cast)}, {'each ' * (len(scene.subjects) > 1)}{style.figure}")
    sentences.append(", ".join(filter(None, ["one unbroken take", scene.camera])))
    return " ".join(f"{sentence[:1].upper()}{sentence[1:]}." for sentence in sentences)


def _spec(scene: CaptionScene, style: PromptPreset) -> str:
    """The default style and motion are left out, so that AnyGameRenderer's script gives those of training."""
    subjects = [
        {"color": each.color, "desc": _styled(each, style), "many": each.many}
        | ({"motion": each.motion} if each.motion else {})
        for each in scene.subjects
    ]
    spec = {"shape": scene.shape, "setting": scene.setting, "subjects": subjects, "sound": scene.sound}
    rest = {"style": None if style == PRESETS[DEFAULT] else style.look, "occlusion": scene.occlusion}
    return json.dumps(spec | rest, indent=2)  # in ASCII, since that script reads the system's encoding
