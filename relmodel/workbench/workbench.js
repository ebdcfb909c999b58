// The workbench's page. The server holds the state, and sends each part of it that changes.
const ui = Object.fromEntries([...document.querySelectorAll("[id]")].map((element) => [element.id, element]));
const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
const display = {};
const asked = [];
let recalled = 0;
let stepper = null;
let busySince = 0;

const send = (action, details = {}) => socket.send(JSON.stringify({ action, ...details }));
const enable = (button, on) => (button.ariaDisabled = !on); // unlike `disabled`, this keeps the focus

// Replaces an element's children, and gives the focus to whatever takes the focused one's place.
function refill(element, fill) {
  const controls = () => [...element.querySelectorAll("button, input")];
  const focused = controls().indexOf(document.activeElement);
  fill();
  controls()[focused]?.focus();
}

const parts = {
  model({ file, errors }) {
    ui.file.textContent = file;
    document.title = `${file} - relmodel`;
    ui.errors.innerHTML = errors;
    document.body.classList.toggle("stale", Boolean(errors));
    if (errors) ui.scroll.scrollTop = 0;
    else if (!ui.diagram.hidden) send("diagram");
  },
  diagram({ html }) {
    ui.diagram.innerHTML = html;
    fitGraphs(ui.diagram);
  },
  commands({ list, chosen }) {
    const items = list.map(({ kind, name, scope, words, tone }, index) => {
      const properties = { ariaCurrent: index === chosen, onclick: () => send("choose", { index }) };
      const humps = name.split(/(?<=[a-z_])(?=[A-Z])/).flatMap((hump) => [hump, make("wbr")]);
      const verdict = make("small", { className: `rm-${tone}` }, words);
      return make("li", {}, make("button", properties, `${kind} `, make("b", {}, ...humps), scope, verdict));
    });
    const moved = ui.commands.children[chosen]?.firstChild.ariaCurrent !== "true";
    refill(ui.commands, () => ui.commands.replaceChildren(...items));
    if (moved) items[chosen].scrollIntoView({ block: "nearest" });
  },
  scope({ text, changed }) {
    ui.scope.value = text;
    ui.written.hidden = !changed;
    refill(ui.sizes, () => ui.sizes.replaceChildren(...sizeInputs(text)));
  },
  status({ words, busy }) {
    busySince = busy ? performance.now() : 0;
    ui.status.textContent = busy ? "" : words;
    if (!busy) {
      ui.cancel.hidden = true;
      document.body.classList.remove("solving");
    }
    document.body.ariaBusy = busy;
  },
  verdict({ html, warnings }) {
    ui.verdict.innerHTML = html;
    ui.warnings.innerHTML = warnings;
    const count = ui.warnings.children.length; // they stand under the picture, perhaps out of sight
    ui.warned.hidden = !count;
    ui.warned.textContent = `${count} warning${count > 1 ? "s" : ""}`;
  },
  place({ words, previous, next }) {
    ui.number.textContent = words;
    enable(ui.previous, previous);
    enable(ui.next, next);
  },
  picture({ html, state, signatures, fields, projectable, projected }) {
    const start = state === null ? { ...stepper } : { state };
    refill(ui.instance, () => {
      ui.instance.innerHTML = html;
      stepper = html ? addStepper(ui.instance.firstChild, start) : null;
    });
    ui.looks.hidden = !html;
    ui.forks.hidden = !ui.instance.querySelector("[data-loop]");
    followFrame();
    if (!html) return;
    ui.save.hidden = !ui.instance.querySelector("svg");
    listSignatures(signatures);
    listFields(fields);
    ui.project.replaceChildren(...["none", ...projectable].map((name) => new Option(name)));
    ui.project.value = projectable.includes(projected) ? projected : "none";
  },
  answers(answers) {
    const entries = answers.map(({ text, where, html }) =>
      make("div", {}, make("b", {}, text), make("span", { className: "rm-faint" }, `${where} → `), make("span", { innerHTML: html })),
    );
    ui.answers.replaceChildren(...entries);
    ui.answers.scrollTop = ui.answers.scrollHeight;
  },
};

// A number field for each number in the scope's text, which it edits.
function sizeInputs(text) {
  return [...text.matchAll(/(?<![\w/$])(\d+)(?![\d.])(?: +(?!but\b)([^\s,.]+))?/g)].map((match) => {
    const input = make("input", { type: "number", min: 0, value: match[1] });
    input.oninput = () => {
      if (!input.value) return;
      send("scope", { text: text.slice(0, match.index) + input.value + text.slice(match.index + match[1].length) });
    };
    return make("label", {}, `${match[2] ?? "overall"} `, input);
  });
}

function showBox({ label, name, hidden }) {
  const box = make("input", { type: "checkbox", checked: !hidden });
  box.onchange = () => send("hide", { label, hidden: !box.checked });
  return make("label", {}, box, ` ${name}`);
}

// The list is also the picture's legend.
function listSignatures(signatures) {
  const labels = signatures.map((sig) => Object.assign(showBox(sig), { style: `--fill: ${sig.fill}` }));
  refill(ui.signatures, () => ui.signatures.replaceChildren(make("legend", {}, "Signatures"), ...labels));
}

function listFields(fields) {
  const boxes = fields.map(({ name, inside }) => make("input", { type: "checkbox", checked: inside, ariaLabel: `${name} inside` }));
  const rows = fields.map((field, index) => {
    boxes[index].hidden = !field.arrow;
    boxes[index].onchange = () => send("inside", { labels: fields.filter((_, at) => boxes[at].checked).map((f) => f.label) });
    return make("tr", {}, make("td", {}, showBox(field)), make("td", {}, boxes[index]));
  });
  const inside = make("th", { title: "Write it inside the boxes, and draw no arrows" }, fields.some((f) => f.arrow) ? "inside" : "");
  ui.fields.hidden = !fields.length;
  refill(ui.fields, () => ui.fields.replaceChildren(make("tr", {}, make("th", {}, "Fields"), inside), ...rows));
}

function followFrame() {
  const trace = stepper && ui.instance.querySelector(".rm-trace");
  ui.prompt.textContent = trace ? `Evaluate in state ${stepper.state}` : "Evaluate";
  ui.fork.textContent = `fork after ${stepper?.state ?? 0}`;
}

socket.onmessage = (event) => {
  const news = JSON.parse(event.data);
  Object.assign(display, news);
  for (const [name, part] of Object.entries(news)) parts[name](part);
};
socket.onclose = () => {
  parts.status({ words: "The server has stopped. Start it again with relmodel serve.", busy: false });
  document.body.classList.add("stale");
};

// Quick work shows nothing, so that the page does not flicker.
setInterval(() => {
  const seconds = (performance.now() - busySince) / 1000;
  if (!busySince || seconds < 0.3) return;
  const words = `${display.status.words}… ${seconds < 1 ? "" : `${Math.floor(seconds)} s`}`;
  if (ui.status.textContent !== words) ui.status.textContent = words;
  ui.cancel.hidden = false;
  if (display.status.words === "Solving") document.body.classList.add("solving"); // what is shown is old
}, 100);

function togglePane(button, other, className) {
  const off = document.body.classList.toggle(className);
  button.ariaPressed = !off;
  if (off && other.ariaPressed === "false") other.click();
}

// The graph has the height that the verdict, its reasons and the stepper leave.
new ResizeObserver(() => {
  const graph = ui.instance.querySelector(".rm-frames");
  const above = graph && graph.getBoundingClientRect().top - ui.result.getBoundingClientRect().top;
  if (above) requestAnimationFrame(() => ui.scroll.style.setProperty("--above", `${above}px + 2.5em`));
}).observe(ui.result);

function saveGraph() {
  const svg = ui.instance.querySelector(".rm-current svg").cloneNode(true);
  svg.style = "background: white";
  const href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
  make("a", { href, download: `${display.commands.list[display.commands.chosen].name}.svg` }).click();
}

const root = document.documentElement;
const clicks = {
  previous: () => send("previous"),
  next: () => send("next"),
  configuration: () => send("turn", { way: "configuration" }),
  first: () => send("turn", { way: "first state" }),
  path: () => send("turn", { way: "path" }),
  fork: () => send("turn", { way: stepper.state }),
  written: () => send("scope", { text: "" }),
  cancel: () => send("cancel"),
  graph: () => togglePane(ui.graph, ui.tables, "no-graph"),
  tables: () => togglePane(ui.tables, ui.graph, "no-tables"),
  scheme: () => (root.dataset.scheme = root.dataset.scheme === "dark" ? "light" : "dark"),
  large: () => (ui.large.ariaPressed = root.classList.toggle("large")),
  outline: () => {
    ui.outline.ariaPressed = ui.diagram.hidden;
    ui.diagram.hidden = !ui.diagram.hidden;
    if (!ui.diagram.hidden) send("diagram");
    ui.scroll.scrollTop = 0;
  },
  warned: () => ui.warnings.scrollIntoView(),
  save: saveGraph,
  help: () => ui.keys.showModal(),
};
for (const [id, act] of Object.entries(clicks)) ui[id].onclick = () => ui[id].ariaDisabled === "true" || act();

ui.instance.addEventListener("frame", followFrame);
ui.project.onchange = () => send("project", { label: ui.project.value });
ui.scoping.onsubmit = (event) => {
  event.preventDefault();
  send("scope", { text: ui.scope.value });
};
ui.asking.onsubmit = (event) => {
  event.preventDefault();
  const text = ui.expression.value.trim();
  if (!text) return;
  recalled = asked.push(text);
  ui.expression.value = "";
  send("evaluate", { text, state: stepper?.state ?? 0 });
};
ui.expression.onkeydown = (event) => {
  const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!by) return;
  event.preventDefault();
  recalled = Math.max(0, Math.min(asked.length, recalled + by));
  ui.expression.value = asked[recalled] ?? "";
};

const moveCommand = (by) => ui.commands.children[display.commands?.chosen + by]?.firstChild.click();
const move = (by) => (ui.instance.querySelector(".rm-trace") ? stepper.step(by) : stepper?.slide(by));
const keys = {
  j: () => moveCommand(1),
  k: () => moveCommand(-1),
  ArrowRight: () => move(1),
  ArrowLeft: () => move(-1),
  "]": () => stepper?.slide(1),
  "[": () => stepper?.slide(-1),
  e: () => ui.expression.focus(),
  s: () => (ui.scope.focus(), ui.scope.select()),
  z: () => ui.instance.firstChild?.classList.toggle("rm-full"),
};
for (const button of document.querySelectorAll("[data-key]")) {
  button.title = `Key: ${button.dataset.key}`;
  keys[button.dataset.key] = () => button.offsetParent && button.click();
}
document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || ui.keys.open) return;
  const typing = event.target.matches("input:not([type=checkbox]), select");
  if (event.key === "Escape") {
    if (busySince) send("cancel");
    if (typing) ui.scroll.focus();
  } else if (!typing && Object.hasOwn(keys, event.key)) {
    event.preventDefault();
    keys[event.key]();
  }
};
