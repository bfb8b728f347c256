// Thumbnails of this game in each look and setting.
"use strict";

function showLooks() {
  const thumb = (option, current) => (value) => ({
    key: value,
    content: () => [element("img", { alt: "" }), element("span", {}, titled(value))],
    pressed: value === current,
    click: () => change("look", option, value),
    name: option,
  });
  const option = (name) => (value) => change("look", name, value);
  buttons($("#looks"), state.looks.map(thumb("name", state.look)));
  buttons($("#settings"), state.settings.map(thumb("setting", state.setting)));
  choice($("#view"), { side: "From the side", top: "From above" }, state.view, option("view"));
  choice($("#hud"), { "": "Look's HUD", game: "Game's" }, state.options.hud === "game" ? "game" : "", option("hud"));
  $("#settable").hidden = !state.hasFinish;
  $("#unset").hidden = !state.options.setting;
  sketch();
}

// Each costs a whole frame's painting. So they are made one by one, only when in view, and after any change.
const sketch = latest(async () => {
  while (!$("#places").hidden && !playing && !changing) {
    const { name, setting, ...options } = state.options;
    const arts = state.kinds.map((part) => [part.name, part.chosen, part.chosenRole, part.file]);
    const shared = JSON.stringify([frame, state.take, options, arts, state.materials.map((part) => part.chosen).join("")]);
    const version = (button) => shared + (button.name === "name" ? setting : state.look);
    const { top, bottom } = $("#places").getBoundingClientRect();
    const button = $$(".thumbs button").find((each) => {
      const box = each.getBoundingClientRect();
      return each.dataset.sketch !== version(each) && box.bottom > top && box.top < bottom;
    });
    if (!button) return;
    button.dataset.sketch = version(button);
    button.firstChild.src = address("sketch.jpg", { option: button.name, value: button.dataset.key, version: state.revision });
    await button.firstChild.decode().catch(() => {}); // a look may lack a subject that agr.toml names
  }
});

$("#places").onscroll = sketch;
$("#unset").onclick = () => change("look", "setting", "");
