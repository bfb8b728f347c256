
// Entity boxes over the picture, and the list of kinds under it. They come as scripts, a few seconds in each,
// because a page on disk may not fetch.

const boxFiles = new Map(); // number -> for each frame: kind, x, y, width, height, kind, x ...
const kindColors = data.colors.map((rgb) => `rgb(${rgb.map((level) => Math.round(102 + 0.6 * level))})`);
const LABEL_HEIGHT = 16;
const MAX_LABELS = 40;

class Boxes {
  shown = false;
  #only = null; // the kind that is boxed alone
  #frame = 0;
  #canvas = element("overlay");
  #buttons = data.kinds.map((name, kind) => this.#button(name, kind));

  constructor() {
    new ResizeObserver(() => this.draw()).observe(this.#canvas);
    window.addBoxes = (number, rows) => {
      boxFiles.set(number, rows);
      this.draw();
    };
  }

  toggle() {
    this.shown = !this.shown;
    element("boxes").setAttribute("aria-pressed", this.shown);
    element("kinds").hidden = this.#canvas.hidden = !this.shown;
    this.draw();
  }

  draw(frame = this.#frame) {
    this.#frame = frame;
    if (!this.shown) return;
    const canvas = this.#canvas;
    const scale = canvas.clientWidth / width;
    const row = this.#row(frame);
    const counts = data.kinds.map(() => 0);
    const boxes = [];
    for (let at = 0; at < row.length; at += 5) {
      const [kind, ...box] = row.slice(at, at + 5);
      const [x, y, w, h] = box.map((length) => Math.round(length * scale));
      if ((this.#only ?? kind) === kind) boxes.push({ kind, x, y, w, h, first: !counts[kind] });
      counts[kind]++;
    }
    this.#buttons.forEach((button, kind) => this.#count(button.lastChild, counts[kind]));

    const size = [canvas.clientWidth, canvas.clientHeight].map((it) => Math.round(it * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const pen = canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, canvas.clientWidth + 1, canvas.clientHeight + 1);
    const small = canvas.clientWidth < 560;
    for (const { kind, x, y, w, h } of boxes) {
      for (const [color, thickness] of [["#000a", small ? 2 : 4], [kindColors[kind], small ? 1 : 2]]) {
        [pen.strokeStyle, pen.lineWidth] = [color, thickness];
        pen.strokeRect(x, y, w, h);
      }
    }
    this.#label(pen, boxes.filter((box) => box.first || this.#only !== null), small ? 0.75 : 1);
  }

  // The oldest entity of each kind carries its name, where there is room.
  #label(pen, boxes, zoom) {
    const tall = LABEL_HEIGHT * zoom;
    const placed = [];
    pen.font = `600 ${11 * zoom}px system-ui, sans-serif`;
    pen.textBaseline = "middle";
    for (const box of boxes.slice(0, MAX_LABELS)) {
      const name = data.kinds[box.kind].slice(0, 24);
      const wide = pen.measureText(name).width + 8 * zoom;
      const x = Math.max(0, Math.min(box.x - 1, this.#canvas.clientWidth - wide));
      const taken = placed.filter((other) => x < other.x + other.wide && other.x < x + wide);
      const isFree = (y) => taken.every((other) => Math.abs(y - other.y) >= tall);
      const fits = (y) => y >= 0 && y + tall <= this.#canvas.clientHeight && isFree(y);
      const y = [box.y - tall, box.y + box.h, box.y].find(fits);
      if (y === undefined) continue;
      placed.push({ x, y, wide });
      pen.fillStyle = kindColors[box.kind];
      pen.fillRect(x, y, wide, tall);
      pen.fillStyle = "#000";
      pen.fillText(name, x + 4 * zoom, y + tall / 2 + 0.5);
    }
  }

  // Only this frame's file and the next stay in memory.
  #row(frame) {
    const number = Math.floor(frame / data.framesInFile);
    const wanted = [number, (number + 1) % (Math.floor(lastFrame / data.framesInFile) + 1)];
    for (const held of boxFiles.keys()) if (!wanted.includes(held)) boxFiles.delete(held);
    for (const each of wanted) {
      if (boxFiles.has(each)) continue;
      boxFiles.set(each, []);
      const script = Object.assign(document.createElement("script"), { src: `boxes-${each}.js` });
      script.onload = script.onerror = () => script.remove();
      document.head.append(script);
    }
    return boxFiles.get(number)[frame % data.framesInFile] ?? [];
  }

  #button(name, kind) {
    const button = element("kinds").appendChild(document.createElement("button"));
    button.style.setProperty("--kind", kindColors[kind]);
    button.setAttribute("aria-pressed", false);
    button.append(document.createElement("span"), document.createElement("b"));
    button.firstChild.textContent = name;
    button.onclick = () => {
      this.#only = this.#only === kind ? null : kind;
      this.#buttons.forEach((each, other) => each.setAttribute("aria-pressed", other === this.#only));
      this.draw();
    };
    return button;
  }

  // A count's room only grows, so that the list does not jiggle.
  #count(label, count) {
    if (label.textContent === `${count}`) return;
    label.textContent = count;
    label.style.minWidth = `${Math.max(label.textContent.length, parseInt(label.style.minWidth) || 0)}ch`;
  }
}
