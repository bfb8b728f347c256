
// The divider, the buttons and the keys.

const [stage, split, time] = ["stage", "split", "time"].map(element);
const choices = [...document.querySelectorAll("[name=view]")];
const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
const boxes = new Boxes();
const player = new Player(showState, () => {
  element("trouble").textContent =
    "The video did not load. If this page is inside a zip file, extract the whole folder first.";
});

function clock(frame) {
  const tenths = Math.floor(data.starts[frame] / 100);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

function showState() {
  const frame = player.goal ?? player.frame;
  element("play").classList.toggle("playing", player.playing);
  element("play").setAttribute("aria-label", player.playing ? "Pause" : "Play");
  element("clock").textContent = `${clock(frame)} / ${clock(lastFrame + 1)}`;
  time.value = frame;
  time.style.setProperty("--played", frame / (lastFrame || 1));
  // A screen reader would read out every frame.
  time.setAttribute("aria-valuetext", player.playing ? "Playing" : `${clock(frame)}, frame ${frame}`);
  boxes.draw(player.frame);
}

function divide(percent) {
  const share = Math.max(0, Math.min(percent, 100));
  stage.style.setProperty("--split", `${share}%`);
  split.value = share;
  split.setAttribute("aria-valuetext", `${split.value}% game`);
}

function choose(view) {
  choices[view].checked = true;
  element("showing").textContent = data.views[view];
  const description = `The game as drawn on the left, and ${data.views[view]} on the right`;
  element("picture").setAttribute("aria-label", description);
  element("trouble").textContent = "";
  player.show(view);
}

function togglePlay() {
  if (player.playing) player.pause();
  else player.play();
}

function toggleSound() {
  const video = element("video");
  video.muted = !video.muted;
  element("sound").setAttribute("aria-pressed", !video.muted);
}

function goTo(frame) {
  player.pause();
  player.seek(frame);
}

function resume() {
  time.onchange = null;
  player.play();
}

function drag(event) {
  const { left, width } = stage.getBoundingClientRect();
  divide((100 * (event.clientX - left)) / width);
}

// A finger moves the divider only once it is clear that it is not scrolling the page.
stage.onpointerdown = (event) => {
  if (event.button) return;
  stage.setPointerCapture(event.pointerId);
  if (event.pointerType === "mouse") drag(event);
};
stage.onpointermove = stage.onpointerup = (event) => stage.hasPointerCapture(event.pointerId) && drag(event);
split.oninput = () => divide(split.valueAsNumber);
time.oninput = () => goTo(time.valueAsNumber);
time.onpointerdown = () => (time.onchange = player.playing ? resume : null);
element("play").onclick = togglePlay;
element("sound").onclick = toggleSound;
element("boxes").onclick = () => boxes.toggle();
choices.forEach((choice, view) => (choice.onchange = () => choose(view)));
lessMotion.onchange = () => lessMotion.matches && player.pause();

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const arrow = { arrowleft: -1, arrowright: 1 }[key];
  const step = { ",": -1, ".": 1 }[key];
  if (key === " " && !event.target.matches("button")) togglePlay();
  else if (key === "b") boxes.toggle();
  else if (key === "m" && !element("sound").hidden) toggleSound();
  else if (step) goTo((player.goal ?? player.frame) + step);
  else if (arrow && !event.target.matches("input")) divide(split.valueAsNumber + 2 * arrow);
  else if (/^[1-9]$/.test(key) && key <= choices.length) choose(key - 1);
  else return;
  event.preventDefault();
};

divide(split.valueAsNumber);
choose(0);
if (lessMotion.matches) showState();
else player.play();
