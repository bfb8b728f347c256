// The picture, raw and styled, and its timeline.
"use strict";

const panes = [$("#raw"), $("#styled")];
const canvases = panes.map((pane) => pane.querySelector("canvas"));
const shown = [{}, {}]; // for each pane, its bitmap and what that is of
let hovered = null;
let clicked = { x: -1, y: -1 };
let playing = false;

const holds = ([left, top, width, height], { x, y }) => x >= left && y >= top && x < left + width && y < top + height;

const paint = latest(async () => {
  const keys = [`${state.take} ${frame}`, `${state.revision} ${frame}`];
  const load = async (pane, n) => {
    if (shown[n].key === keys[n]) return shown[n];
    const response = await ask(`${pane.id}.jpg`, {}, { priority: "high" });
    return { key: keys[n], bitmap: await createImageBitmap(await response.blob()) };
  };
  (await Promise.all(panes.map(load))).forEach((picture, n) => {
    if (picture !== shown[n]) shown[n].bitmap?.close();
    shown[n] = picture;
  });
  draw();
  $("#stage").dataset.shown = keys[1];
});

const findThings = latest(async () => {
  if (playing) return;
  things = await get("things");
  showCast();
  draw();
});

function draw() {
  canvases.forEach((canvas, n) => {
    const { bitmap } = shown[n];
    if (!bitmap) return;
    const scale = Math.max(1, Math.ceil((canvas.clientWidth * devicePixelRatio) / bitmap.width)); // for sharp outlines
    Object.assign(canvas, { width: bitmap.width * scale, height: bitmap.height * scale });
    const pen = canvas.getContext("2d");
    pen.scale(scale, scale);
    Object.assign(pen, { imageSmoothingEnabled: n > 0 && state.look !== "pixel", imageSmoothingQuality: "high" });
    pen.drawImage(bitmap, 0, 0);
    if (playing) return;
    const unit = bitmap.width / (canvas.clientWidth || bitmap.width);
    if (hovered) outline(pen, [hovered], "#ffffffc0", unit);
    outline(pen, selected?.boxes.slice(0, 40) ?? [], "#ffc24b", unit);
  });
  drawCloseUps();
}

function outline(pen, boxes, color, unit) {
  pen.beginPath();
  for (const [x, y, width, height] of boxes) {
    const margin = 3 * unit + Math.min(width, height, 60) / 6;
    pen.roundRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin, 7 * unit);
  }
  for (const [strokeStyle, width] of [["#00000059", 4], [color, 2]]) {
    Object.assign(pen, { strokeStyle, lineWidth: width * unit }).stroke();
  }
}

function drawCloseUps() {
  const [wide, tall] = state.size;
  const inView = ([x, y, width, height]) => (Math.min(x + width, wide) - Math.max(x, 0)) * (Math.min(y + height, tall) - Math.max(y, 0));
  const boxes = selected?.boxes.toSorted((a, b) => inView(b) - inView(a)) ?? [];
  const [x, y, width, height] = boxes.find((box) => holds(box, clicked)) ?? boxes[0] ?? [0, 0, wide, tall];
  const side = Math.min(Math.max(width, height, 20) * 1.7, wide, tall);
  const corner = (middle, limit) => Math.min(Math.max(middle - side / 2, 0), limit - side);
  $$("#about canvas").forEach((canvas, n) => {
    const source = [corner(x + width / 2, wide), corner(y + height / 2, tall), side, side];
    if (shown[n].bitmap) canvas.getContext("2d").drawImage(shown[n].bitmap, ...source, 0, 0, canvas.width, canvas.height);
  });
}

async function goTo(wanted) {
  frame = Math.min(Math.max(wanted, 0), state.frames - 1);
  Object.assign($("#timeline"), { max: state.frames - 1, value: frame });
  $("#timeline").style.setProperty("--done", `${(100 * frame) / Math.max(state.frames - 1, 1)}%`);
  $("#time").value = `${(frame / state.fps).toFixed(1)} s · frame ${frame}`;
  await paint();
  await findThings();
}

async function play(on) {
  if (on === playing) return;
  playing = on;
  $("#play").ariaLabel = on ? "Pause" : "Play";
  if (!on) return goTo(frame);
  const began = performance.now() - (1000 * frame) / state.fps;
  while (playing) {
    await goTo(Math.floor(((performance.now() - began) / 1000) * state.fps) % state.frames);
    await new Promise(requestAnimationFrame);
  }
}

function pixelAt(event) {
  const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
  const { bitmap } = shown[0];
  return {
    x: Math.floor(((event.clientX - left) / width) * bitmap.width),
    y: Math.floor(((event.clientY - top) / height) * bitmap.height),
  };
}

async function pick(event) {
  clicked = pixelAt(event);
  await play(false);
  const thing = await get("thing", clicked);
  if (thing) select(thing);
  return thing;
}

// A change to something that is all on the raw side would not be seen.
function reveal() {
  const lefts = selected?.boxes.map(([x]) => (100 * x) / state.size[0]).filter((left) => left < 100) ?? [];
  if (lefts.length && Math.max(...lefts) < $("#divider").valueAsNumber) divide(Math.max(Math.max(...lefts) - 4, 0));
}

function divide(percent) {
  $("#divider").value = percent;
  $("#panes").style.setProperty("--divider", `${$("#divider").value}%`);
}

function showMode(mode) {
  $("#stage").dataset.mode = mode;
  choice($("#modes"), { split: "Split", both: "Both", styled: "Styled", raw: "Raw" }, mode, showMode);
}

for (const canvas of canvases) {
  canvas.onclick = pick;
  canvas.ondrop = async (event) => {
    const file = event.dataTransfer.files[0];
    if (await pick(event)) await addFile(file);
  };
  canvas.onpointermove = canvas.ondragover = canvas.onpointerleave = (event) => {
    if (!shown[0].bitmap) return;
    const pixel = pixelAt(event);
    const boxes = event.type === "pointerleave" ? [] : things.flatMap((thing) => (thing.kind ? thing.boxes : []));
    const box = boxes.findLast((each) => holds(each, pixel));
    if (box !== hovered) {
      hovered = box;
      draw();
    }
  };
}
$("#divider").oninput = ({ target }) => divide(target.value);
$("#timeline").oninput = ({ target }) => Promise.all([goTo(target.valueAsNumber), play(false)]);
$("#play").onclick = () => play(!playing);
new ResizeObserver(() => state && draw()).observe($("#styled"));
showMode("split");
