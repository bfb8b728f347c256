// The strip of the cast, and the panel for the thing that is selected.
"use strict";

const LAYERS = { entities: "Entity", scenery: "Scenery", effects: "Effect", hud: "HUD" };
const SOURCES = { user: "your file", look: "the look", library: "the library", game: "the game" };
const LAYER_NOTES = {
  effects: "The look restyles an effect in its own shapes. Make it an entity to give it a drawing.",
  hud: "The look restyles the HUD and keeps its words. Make it an entity to give it a drawing.",
  scenery: "It is painted as texture, in its own shapes. Make it an entity to give it a drawing.",
};
let gallery = { key: null, items: [] };

const keyOf = ({ layer, kind, material, group }) => JSON.stringify([layer, kind, material, kind || material ? "" : group]);
const partOf = (thing) =>
  state.kinds.find(({ name }) => name === thing.kind) ?? state.materials.find(({ name }) => name === thing.material);

function absent(name, layer) {
  const [kind, material] = layer === "entities" ? [name, ""] : ["", name];
  return { name, layer, kind, material, group: "", confidence: null, reasons: [], functions: [], names: [], words: [], boxes: [] };
}

function icon(sort, label, kind = "") {
  const version = sort === "file" || kind ? state.revision : `${state.look} ${state.view} ${state.setting}`; // for the cache
  return element("img", { src: address("icon.png", { sort, label, kind, version, frame: 0 }), alt: "", loading: "lazy" });
}

function portrait(thing, part) {
  if (!part) return element("i", { className: "words" }, thing.words.length ? "Aa" : thing.layer === "effects" ? "✦" : "▣");
  if (part.source === "user") return icon("file", part.file ?? part.art);
  if (thing.kind) return icon({ game: "game", look: "subject", library: "drawing" }[part.source], part.art, part.name);
  if (part.source === "look" && part.role !== "backdrop") return icon("texture", part.art);
  const swatch = element("i");
  swatch.style.background = `rgb(${part.color ?? (part.art === "space" ? [50, 40, 100] : [110, 170, 230])})`;
  return swatch;
}

function select(thing) {
  if (!selected || keyOf(thing) !== keyOf(selected)) $("#search").value = "";
  selected = thing;
  showTab("thing");
  showCast();
  draw();
}

// Goes to a frame that has the thing, if this one does not.
async function visit(thing, place) {
  await play(false);
  select(thing);
  if (Number.isInteger(place)) await goTo(place);
}

function showCast() {
  const here = new Map(things.toReversed().map((thing) => [keyOf(thing), thing]));
  if (selected) {
    const { group } = selected; // which outlasts a change of layer or of kind
    const alike = things.filter((thing) => keyOf(thing) === keyOf(selected));
    const isGone = !partOf(selected) || selected.isMoving;
    const moved = isGone && things.filter((thing) => group && thing.group === group);
    selected = alike.find((thing) => thing.group === group) ?? (moved[0] || alike[0]) ?? { ...selected, boxes: [] };
  }
  const cast = [...state.kinds.map(({ name }) => absent(name, "entities")), ...state.materials.map(({ name }) => absent(name, "scenery"))];
  const listed = new Map([...cast, ...here.values()].map((thing) => [keyOf(thing), thing]));
  const chip = ([key, thing]) => {
    const part = partOf(thing);
    const art = part?.source === "game" ? "own shapes" : spaced(part?.art ?? "");
    const isRepeat = art.toLowerCase() === thing.name.toLowerCase();
    const isSurface = thing.material && part && part.source !== "game"; // which says more than a colour's name
    const note = !part ? LAYERS[thing.layer] : isSurface || isRepeat ? part.role : art;
    return {
      key,
      version: JSON.stringify([note, art, part?.color, part?.frame === null, state.look, state.view, part?.source === "user" && state.undo]),
      content: () => [portrait(thing, part), element("b", {}, isSurface ? art : thing.name), element("small", {}, note)],
      pressed: selected && key === keyOf(selected),
      click: () => visit(thing, here.has(key) ? null : part.frame),
      className: here.has(key) ? "" : "away",
      title: thing.name,
    };
  };
  const before = $("#strip [aria-pressed=true]");
  buttons($("#strip"), [...listed].map(chip));
  const now = $("#strip [aria-pressed=true]");
  if (now !== before) now?.scrollIntoView({ block: "nearest", inline: "nearest" });
  $("#hint").hidden = Boolean(selected);
  $("#details").hidden = !selected;
  if (selected) showSelected(selected, partOf(selected));
}

function showSelected(thing, part) {
  $("#about h2").textContent = thing.name;
  $("#plays").replaceChildren(...playedBy(thing, part));
  const move = (layer) => {
    selected.isMoving = true;
    return change("layer", thing.group, layer);
  };
  choice($("#layers"), LAYERS, thing.layer, move, !thing.group);
  $("#why").textContent = why(thing);
  Object.assign($("#unlayer"), { hidden: !thing.chosenLayer, onclick: () => move("") });
  $("#naming").hidden = !(part && thing.kind);
  $("#casting").hidden = !part;
  $("#artless").textContent = part ? "" : (LAYER_NOTES[thing.layer] ?? "");
  if (!part) return;
  if (document.activeElement !== $("#kind")) $("#kind").value = thing.kind;
  if (!$("#role").length) $("#role").append(new Option(), ...state.roles.map((role) => new Option(titled(role), role)));
  Object.assign($("#role")[0], { value: "", text: part.chosenRole ? "Automatic" : `${titled(part.role)} (automatic)` });
  $("#role").value = part.chosenRole ?? "";
  $("#automatic").ariaPressed = String(!part.chosen && part.source !== "user");
  $("#browse").ariaPressed = String(part.source === "user");
  Object.assign($("#own"), { ariaPressed: String(part.chosen === "game"), hidden: !state.hasFinish });
  showGallery();
}

function playedBy(thing, part) {
  if (!part) return [thing.words.length ? `“${thing.words[0]}”` : `Drawn by ${thing.functions[0] ?? "the game"}`];
  const reason = part.reason === "agr.toml" ? "your choice" : part.reason;
  const art = part.source === "game" ? "its own shapes" : part.source === "user" ? part.art : spaced(part.art);
  return ["Played by ", element("b", {}, art), element("br"), `From ${SOURCES[part.source]}${reason && `: ${reason}`}`];
}

function why({ group, layer, confidence, reasons, names, boxes, functions }) {
  if (!group && layer === "scenery" && functions.length) return "It was drawn once, on a backdrop that a recording cannot take apart.";
  if (!group) return boxes.length || layer === "scenery" ? "This recording does not say why it has this layer." : "It is not in this frame.";
  const sure = confidence === null ? "It is part of a menu, or lies on the HUD." : `${Math.round(100 * confidence)}% sure: ${reasons.join(", ") || "nothing says otherwise"}.`;
  const others = new Set(things.filter((other) => other.group !== group && other.names.includes(group)).map((other) => other.name));
  const along = others.size ? ` A change also moves ${[...others].slice(0, 3).join(", ")}${others.size > 3 ? " and more" : ""}.` : "";
  return (selected.chosenLayer ? "You chose this layer." : sure) + along;
}

const showGallery = latest(async () => {
  const part = selected && partOf(selected);
  if (!part) return;
  const words = $("#search").value;
  const key = JSON.stringify([part.name, words, state.look, state.setting, state.view]);
  if (key !== gallery.key) {
    gallery = { key, items: await get("gallery", { name: part.name, words }) };
    $("#gallery").scrollTop = 0;
  }
  const tile = ({ name, label, sort }) => ({
    key: `${sort} ${label}`,
    version: `${state.look} ${state.view}`,
    content: () => [icon(sort, label), element("span", {}, spaced(label))],
    pressed: label === part.art && part.source !== "user",
    click: () => change("art", part.name, name),
    title: label,
  });
  buttons($("#gallery"), gallery.items.map(tile));
});

async function addFile(file) {
  const part = selected && partOf(selected);
  if (!file) throw new Error("Drop a picture's file: an SVG, PNG, GIF, WebP or JPEG.");
  if (!part) throw new Error("Only an entity or a material can take a picture. Make this one an entity first.");
  await change("file", part.name, file.name, file);
}

$("#search").oninput = showGallery;
$("#search").onkeydown = async ({ key }) => {
  if (key !== "Enter" && key !== "ArrowDown") return;
  await showGallery();
  $("#gallery button")?.focus();
};
$("#automatic").onclick = () => change("art", partOf(selected).name, "");
$("#own").onclick = () => change("art", partOf(selected).name, "game");
$("#browse").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => addFile(target.files[0]).finally(() => (target.value = ""));
$("#thing").ondrop = (event) => addFile(event.dataTransfer.files[0]);
$("#role").onchange = ({ target }) => change("role", selected.kind, target.value);
$("#kind").onchange = ({ target }) => {
  selected.isMoving = true;
  return change("kind", selected.kind, target.value);
};
