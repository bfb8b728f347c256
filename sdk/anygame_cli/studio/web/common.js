// What the page's scripts share. A game's names reach the page only as text nodes and attributes.
"use strict";

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const token = new URLSearchParams(location.search).get("token");

let state = null; // as the server last gave it
let frame = 0;
let things = []; // in the frame on show
let selected = null; // a thing, which that frame may lack

function address(path, values = {}) {
  return `${path}?${new URLSearchParams({ token, frame, ...values })}`;
}

async function ask(path, values, options) {
  const response = await fetch(address(path, values), options).catch(() => {
    throw new Error("The studio has closed. Your changes are saved. Run agr studio again to go on.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const get = async (path, values) => (await ask(path, values)).json();
const post = async (path, values, body) => (await ask(path, values, { method: "POST", body })).json();

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const spaced = (name) => name.replaceAll("_", " ");
const titled = (name) => spaced(name).replace(/^./, (letter) => letter.toUpperCase());

// Makes `work` run once at a time, and once more if it was asked for meanwhile.
function latest(work) {
  let running = null;
  let again = false;
  return () => {
    again = true;
    return (running ??= (async () => {
      try {
        while (again) {
          again = false;
          await work();
        }
      } finally {
        running = null;
      }
    })());
  };
}

// Fills `parent` with a button for each item, and keeps those that are there, with the focus.
// An item has a `key`, and `content` for when its button is new, or its `version` changes.
function buttons(parent, items) {
  const old = new Map([...parent.children].map((button) => [button.dataset.key, button]));
  const wanted = items.map(({ key, version = "", content, pressed, click, ...properties }) => {
    const button = old.get(key) ?? element("button");
    if (button.dataset.version !== version) button.replaceChildren(...content());
    Object.assign(button.dataset, { key, version });
    return Object.assign(button, { ariaPressed: String(Boolean(pressed)), onclick: click }, properties);
  });
  for (const button of new Set(old.values())) if (!wanted.includes(button)) button.remove();
  wanted.forEach((button, n) => parent.children[n] === button || parent.insertBefore(button, parent.children[n]));
  const stop = wanted.find((button) => button.ariaPressed === "true") ?? wanted[0];
  for (const button of wanted) button.tabIndex = button === stop ? 0 : -1;
  parent.onkeydown = moveFocus;
}

function choice(parent, labels, current, choose, disabled = false) {
  const item = ([key, label]) => ({ key, content: () => [label], pressed: key === current, click: () => choose(key), disabled });
  buttons(parent, Object.entries(labels).map(item));
}

// A group of buttons is one stop for Tab, and the arrows move within it.
function moveFocus(event) {
  const all = [...event.currentTarget.children];
  const columns = all.filter((button) => button.offsetTop === all[0].offsetTop).length;
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  if (!(event.key in steps)) return;
  all[all.indexOf(event.target) + steps[event.key]]?.focus();
  event.preventDefault();
}
