"""Puts a scene into words: the six sections that H3 reads, and plain prose. Every sentence is affirmative."""

from __future__ import annotations

from dataclasses import replace
from textwrap import shorten

from anygame_server.captions.advice import plain, warnings_on, warnings_on_subject
from anygame_server.captions.phrases import listed
from anygame_server.captions.presets import DEFAULT, PRESETS, PromptPreset, style_of
from anygame_server.captions.scene import SECTIONS, AnchorRole, Caption, CaptionScene, CaptionSubject

_TASKS = {None: "", "first_frame": " + keyframe completion", "style": " + reference generation"}
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SOUND = "The quiet ambience of the setting, with the sounds of whatever moves in it"
_OCCLUSION = "Grey volumes stay solid and opaque, and hide just what they hide in <Video 1>."


def write_caption(scene: CaptionScene, prompt: str = "", anchor: AnchorRole | None = None) -> Caption:
    """`prompt` is a style in words or a preset's name. Without one, an anchor picture sets the style."""
    scene, prompt = _cleaned(scene), plain(prompt, "prompt")
    style = _style(scene, prompt, anchor)
    bodies = (
        _definitions(scene, style, anchor),
        _summary(scene, anchor),
        _retention(scene, anchor),
        _description(scene, style, anchor),
        f"{_capital(scene.sound or _SOUND)}.",
        "N/A",
    )
    text = "\n\n".join(f"{name}:\n{body}" for name, body in zip(SECTIONS, bodies, strict=True))
    return Caption(text, _prose(scene, style), _warnings(scene, prompt))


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
        areas=tuple((shade, plain(what, f"description of the {shade}")) for shade, what in scene.areas),
        setting=plain(scene.setting, "setting"),
        camera=plain(scene.camera, "camera"),
        sound=plain(scene.sound, "sound"),
        style=plain(scene.style, "style"),
    )


def _warnings(scene: CaptionScene, prompt: str) -> tuple[str, ...]:
    found = [*scene.warnings, *warnings_on(prompt or scene.style, "prompt" if prompt else "style")]
    setting = " ".join([scene.setting, *(what for _, what in scene.areas)])
    for name, text in (("setting", setting), ("camera", scene.camera), ("sound", scene.sound)):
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


def _labelled(scene: CaptionScene) -> list[tuple[str, CaptionSubject]]:
    return [(f"<Subject {number}>", subject) for number, subject in enumerate(scene.subjects, 1)]


def _art_label(scene: CaptionScene) -> str:
    return f"<Subject {len(scene.subjects) + 1}>"


def _stand_in(subject: CaptionSubject) -> str:
    return f"{'each' if subject.many else 'the'} {subject.color} {subject.shape}"


def _definitions(scene: CaptionScene, style: PromptPreset, anchor: AnchorRole | None) -> str:
    lines = [
        f"{label} is {subject.description}, {style.figure}. In <Video 1>, {_stand_in(subject)} stands in for "
        + ("one of them, and they all look alike." if subject.many else "it.")
        for label, subject in _labelled(scene)
    ]
    if anchor == "style":
        lines.append(
            f"{_art_label(scene)} is the art style of <Picture 1>: its palette, materials and light."
        )
    elif anchor:
        lines.append("<Picture 1> is the finished first frame of [Shot 1].")
    lines.append(
        "<Video 1> is the source video that this edit repaints: a blockout with grey scenery and plain "
        "coloured stand-ins, one colour for each kind of subject, filmed with the final camera."
    )
    return "\n".join(lines)


def _summary(scene: CaptionScene, anchor: AnchorRole | None) -> str:
    picture = {
        None: "",
        "first_frame": ", opening on <Picture 1>",
        "style": f", styled as {_art_label(scene)}",
    }
    return (
        f"[video editing{_TASKS[anchor]}] The target video is <Video 1> edited into finished art, frame for "
        f"frame{picture[anchor]}. The setting is {scene.setting}."
    )


def _retention(scene: CaptionScene, anchor: AnchorRole | None) -> str:
    lines = [
        f"{label}: partially_preserved - it takes over the position, size, heading and movement of "
        f"{_stand_in(subject)} in every frame, and gains its own form and colours. {_head_count(subject)}"
        for label, subject in _labelled(scene)
    ]
    if anchor == "style":
        lines.append(f"{_art_label(scene)}: attribute_transfer - it colours the setting and every subject.")
    elif anchor:
        lines.append(
            "<Picture 1> ([Shot 1] first frame): fully_preserved - its art holds for the whole shot."
        )
    lines.append(
        "<Video 1> (source video editing): partially_preserved - the camera, the layout and the timing carry "
        "over exactly. A subject enters on the frame where its stand-in enters, and leaves on the frame "
        "where its stand-in leaves. Every character comes from a stand-in, and empty space remains empty."
        + f" {_OCCLUSION}"
        * scene.occlusion
    )
    return "\n".join(lines)


def _head_count(subject: CaptionSubject) -> str:
    if not subject.many:
        return "There is exactly one, for as long as its stand-in is in view."
    rule = f"The head count always equals that of the {subject.color} stand-ins"
    return f"{rule}: {_how_many(*subject.count)}." if subject.count else f"{rule}."


def _how_many(fewest: int, most: int) -> str:
    low, high = (_NUMBERS[count] if count < len(_NUMBERS) else str(count) for count in (fewest, most))
    if fewest == most:
        return f"{high} throughout"
    return f"between {low} and {high} at a time" if fewest else f"up to {high} at a time"


def _description(scene: CaptionScene, style: PromptPreset, anchor: AnchorRole | None) -> str:
    followed = "".join(f", following {label}" for label, subject in _labelled(scene) if subject.followed)
    shot = [
        "[Shot 1] One unbroken take" + ", starting from <Picture 1>" * (anchor == "first_frame") + ".",
        f"The camera is that of <Video 1>{': ' * bool(scene.camera)}{scene.camera}{followed}.",
        "The grey scenery turns into the setting, with every outline where it was.",
        *(f"The {shade} are {what}." for shade, what in scene.areas),
        *(
            f"{_capital(_stand_in(subject))} turns into {'one ' * subject.many}{label}, "
            f"{subject.motion or 'moving just as its stand-in moves'}."
            for label, subject in _labelled(scene)
        ),
    ]
    return (
        f"The art direction is {style.look}. <Video 1> has the last word on where things are and when they "
        "happen." + f" {_OCCLUSION}" * scene.occlusion + "\n" + " ".join(shot)
    )


def _prose(scene: CaptionScene, style: PromptPreset) -> str:
    """The style comes first, because a text encoder cuts a long prompt short."""
    sentences = [style.look, f"the setting is {scene.setting}"]
    if scene.subjects:
        cast = (
            subject.description
            + (f" ({_how_many(*subject.count)})" if subject.many and subject.count else "")
            for subject in scene.subjects
        )
        sentences.append(f"in view: {listed(cast)}, {'each ' * (len(scene.subjects) > 1)}{style.figure}")
    sentences.append(", ".join(filter(None, ["one unbroken take", scene.camera])))
    return " ".join(f"{_capital(sentence)}." for sentence in sentences)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
