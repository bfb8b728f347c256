// Changes, problems, tasks and keys.
"use strict";

const POLL = 700; // milliseconds between looks for edits made by hand
const SETTLE = 500; // after a change, until the whole clip is cast again
let changing = 0;
let changes = Promise.resolve();
let settling = null;
let isTaskDismissed = true;

// Changes are sent in the order of their clicks. The picture comes first, and the rest of the page after.
function change(what, name = "", value = "", body = null) {
  const send = async () => {
    clearTimeout(settling);
    $("#error").hidden = true;
    try {
      state.revision = await post(`change/${what}`, { name, value }, body);
      await paint();
      if (what !== "look") reveal();
    } finally {
      changing--;
      state.isStale = true;
      await refresh();
    }
  };
  changing++;
  return (changes = changes.then(send, send));
}

const refresh = latest(async () => {
  const old = state;
  const next = await get("state");
  if (changing) return;
  state = next;
  showTask();
  $("#trouble").hidden = !state.trouble;
  $("#trouble").textContent = `${state.trouble} Until it is mended, this shows the last good one.`;
  if (old?.revision === state.revision && old.settled === state.settled && !old.isStale) return sketch();
  showPage();
  clearTimeout(settling);
  if (!state.settled) settling = setTimeout(() => post("settle").then(refresh), SETTLE);
  const busiest = state.kinds.map((part) => part.frame ?? 0).toSorted((a, b) => a - b);
  await goTo(old?.take === state.take ? frame : (busiest[busiest.length >> 1] ?? state.frames >> 1));
  showLooks();
  document.body.dataset.settled = state.settled;
});

function showPage() {
  document.title = `${state.game} · anygame studio`;
  $("#game").textContent = state.game;
  document.body.style.setProperty("--aspect", state.size[0] / state.size[1]);
  for (const step of ["undo", "redo"]) {
    Object.assign($(`#${step}`), { ariaDisabled: String(!state[step].length), title: state[step][0] ?? "" });
  }
  const saved = state.undo.length ? `Saved ${state.undo[0]}` : `Changes are saved to ${state.file.split(/[\\/]/).at(-1)}`;
  Object.assign($("#saved"), { textContent: saved, title: state.file });
  $("#count").textContent = state.problems.length || "";
  const problem = ({ text, frame: place, thing }, n) => ({
    key: `${n} ${text}`,
    version: String(place),
    content: () => [text, ...(thing ? [element("b", {}, `Show ${thing.name} in frame ${place}`)] : [])],
    click: () => thing && visit(thing, place),
    ariaDisabled: String(!thing),
    ariaPressed: null,
  });
  buttons($("#problems"), state.problems.map(problem));
}

function showTask() {
  const { task, tasks } = state;
  for (const button of $$("header [data-task], #transport [data-task]")) {
    Object.assign(button, { hidden: !tasks.includes(button.dataset.task), ariaDisabled: String(Boolean(task?.running)) });
  }
  isTaskDismissed &&= !task?.running;
  $("#task").hidden = !task || isTaskDismissed;
  if (!task) return;
  const ending = task.error ? `was not made. ${task.error}` : task.written ? `is at ${task.written}` : "is ready.";
  const words = task.running ? `${task.title}: ${task.stage.toLowerCase()}` : `${task.title} ${ending}`;
  if ($("#task p").textContent !== words) $("#task p").textContent = words;
  $("#task").className = task.error ? "bad" : "";
  Object.assign($("#task progress"), { value: task.share, hidden: !task.running });
  $("[data-task=cancel]").hidden = !task.running;
  $("[data-task=open]").hidden = !task.written;
  $("#close").hidden = task.running;
}

function showTab(id) {
  for (const tab of $$("[role=tab]")) {
    const panel = document.getElementById(tab.getAttribute("aria-controls"));
    panel.hidden = panel.id !== id;
    Object.assign(tab, { ariaSelected: String(!panel.hidden), tabIndex: panel.hidden ? -1 : 0, onclick: () => showTab(panel.id) });
  }
  if (state) sketch();
}

// The clipboard is promised its text within the click, as Safari needs.
$("#brief").onclick = async ({ target }) => {
  target.textContent = "Writing…";
  const brief = post("brief").then((text) => new Blob([text], { type: "text/plain" }));
  try {
    await Promise.all([brief, navigator.clipboard.write([new ClipboardItem({ "text/plain": brief })])]);
    target.textContent = "Copied. Paste it to your agent";
    await new Promise((resolve) => setTimeout(resolve, 4000));
  } finally {
    target.textContent = "Copy art brief";
  }
};

for (const button of $$("[data-task]")) {
  button.onclick = async () => {
    await post(`task/${button.dataset.task}`);
    isTaskDismissed = false;
    await refresh();
  };
}
$("#close").onclick = () => ($("#task").hidden = isTaskDismissed = true);
$("#error button").onclick = () => ($("#error").hidden = true);
$("#undo").onclick = () => change("undo");
$("#redo").onclick = () => change("redo");
$("#tabs").onkeydown = moveFocus;
ondragover = ondrop = (event) => event.preventDefault(); // or the browser would open a file that misses

onunhandledrejection = (event) => {
  $("#error p").textContent = event.reason.message;
  $("#error").hidden = false;
  event.preventDefault();
};

onkeydown = (event) => {
  const { target, shiftKey } = event;
  const key = event.key.toLowerCase();
  if (!state || event.defaultPrevented || event.altKey || target.matches("input:not([type=range]), select")) return;
  const step = (way) => !target.matches("input") && (() => goTo(frame + way * (shiftKey ? 10 : 1)));
  const actions = event.ctrlKey || event.metaKey
    ? { z: () => change(shiftKey ? "redo" : "undo"), y: () => change("redo") }
    : {
        " ": !target.matches("button") && (() => play(!playing)),
        "/": () => [showTab("thing"), $("#search").focus()],
        arrowleft: step(-1),
        arrowright: step(1),
      };
  if (!actions[key]) return;
  event.preventDefault();
  actions[key]();
};

showTab("thing");
setInterval(() => document.hidden || changing || refresh(), POLL);
refresh().then(() => {
  const size = ({ boxes: [[, , width, height]] }) => Math.min(width, height);
  const [first] = things.filter((thing) => thing.kind).toSorted((a, b) => size(b) - size(a));
  if (first && !selected) select(first);
});
