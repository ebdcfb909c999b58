// Shows one frame of an instance at a time, with buttons to step through states and projected atoms.
"use strict";

const darkness = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => (document.documentElement.dataset.scheme = darkness.matches ? "dark" : "light");
darkness.addEventListener("change", followScheme);
followScheme();

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// While the pointer is on a box or an arrow, whatever it does not touch fades.
function spotlight(graph) {
  const ends = (part) => part.dataset.ends.trim().split(" ");
  graph.onpointerover = graph.onpointerleave = (event) => {
    const parts = [...graph.querySelectorAll(".node, .edge")];
    const target = event.target.closest(".node, .edge");
    const touches = (part) => part === target || (target?.matches(".node") && ends(part).includes(ends(target)[0]));
    const near = new Set(parts.filter(touches).flatMap(ends));
    const busy = parts.filter((part) => part.matches(".edge")).length > 3;
    for (const part of parts) {
      const lit = part.matches(".node") ? near.has(ends(part)[0]) : touches(part);
      part.classList.toggle("rm-aside", Boolean(busy && target && !lit));
    }
  };
}

// A graph grows with the text, and shrinks to the room that there is while it stays legible. A click undoes that.
function fitGraphs(parent) {
  for (const svg of parent.querySelectorAll(".rm-graph svg")) {
    const { width, height } = svg.viewBox.baseVal;
    svg.style.setProperty("--full", `${width / 10.5}em`);
    svg.style.setProperty("--least", `${width / 17}em`);
    svg.style.setProperty("--ratio", width / height);
    svg.classList.add("rm-fitted");
    svg.onclick = () => parent.classList.toggle("rm-full");
    spotlight(svg);
  }
}

// Returns {step(by), slide(by), state, atom}, and sends a "frame" event whenever the frame changes.
function addStepper(instance, start = {}) {
  const frames = [...instance.querySelectorAll(".rm-frame")];
  const last = Number(frames.at(-1).dataset.state);
  const atoms = [...new Set(frames.map((frame) => frame.dataset.atom))];
  const loop = instance.dataset.loop === undefined ? null : Number(instance.dataset.loop);
  const stateButtons = [];
  const atomButtons = [];
  const stepper = {
    state: Math.min(start.state ?? 0, last),
    atom: atoms.includes(start.atom) ? start.atom : atoms[0],
    step: (by) => show(stepper.state + by > last ? (loop ?? last) : Math.max(0, stepper.state + by), stepper.atom),
    slide: (by) => show(stepper.state, atoms[atoms.indexOf(stepper.atom) + by] ?? stepper.atom),
  };

  function show(state, atom) {
    Object.assign(stepper, { state, atom });
    for (const frame of frames) {
      frame.classList.toggle("rm-current", Number(frame.dataset.state) === state && frame.dataset.atom === atom);
    }
    stateButtons.forEach((button, index) => (button.ariaPressed = index === state));
    atomButtons.forEach((button, index) => (button.ariaPressed = atoms[index] === atom));
    instance.dispatchEvent(new Event("frame", { bubbles: true }));
  }

  function addRow(ariaLabel, move, ...children) {
    const back = make("button", { onclick: () => move(-1), ariaLabel: "Step back", title: "Step back (←)" }, "←");
    const on = make("button", { onclick: () => move(1), ariaLabel: "Step on", title: "Step on (→)" }, "→");
    const row = make("div", { className: "rm-stepper", role: "group", ariaLabel }, back, on, ...children);
    row.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!by || event.altKey || event.metaKey) return;
      event.stopPropagation();
      move(by);
    };
    instance.querySelector(".rm-frames").before(row);
    return row;
  }

  if (instance.classList.contains("rm-trace")) {
    const firsts = frames.filter((frame) => frame.dataset.atom === atoms[0]);
    const events = firsts.map((frame) => frame.dataset.event ?? "");
    const roomy = events.join("").length + 6 * events.length < 220; // about two lines
    firsts.forEach((frame, state) => {
      const className = frame.classList.contains("rm-marked") ? "rm-marked" : "";
      const onclick = () => show(state, stepper.atom);
      const button = make("button", { className, onclick, ariaLabel: `State ${state}`, title: events[state] }, state);
      if (roomy && events[state]) button.append(make("small", {}, events[state]));
      stateButtons.push(button);
    });
    const end =
      loop === null
        ? make("span", { className: "rm-bad" }, "stuck")
        : make("span", { className: "rm-steps rm-loop" }, ...stateButtons.slice(loop), make("span", {}, "↺ for ever"));
    const all = make("button", { ariaPressed: false }, "All states");
    all.onclick = () => (all.ariaPressed = !instance.classList.toggle("rm-stepped"));
    addRow(
      "States",
      stepper.step,
      make("span", { className: "rm-faint" }, "\u00a0state"),
      ...stateButtons.slice(0, loop ?? undefined),
      end,
      all,
    );
  }
  if (atoms[0] !== undefined) {
    const stem = atoms[0].replace(/\d+$/, ""); // said once, if many atoms share it
    const shared = atoms.length > 6 && atoms.every((atom) => atom.replace(/\d+$/, "") === stem) ? stem : "";
    for (const atom of atoms) {
      const onclick = () => show(stepper.state, atom);
      atomButtons.push(make("button", { onclick, ariaLabel: atom }, atom.slice(shared.length)));
    }
    addRow("Projected atoms", stepper.slide, make("span", { className: "rm-faint" }, shared), ...atomButtons);
  }
  fitGraphs(instance);
  instance.classList.add("rm-stepped");
  show(stepper.state, stepper.atom);
  return stepper;
}
