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
    const row = make("div", { className: "rm-stepper", role: "group", ariaLabel }, ...children);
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
    for (let state = 0; state <= last; state++) {
      const className = frames[state * atoms.length].classList.contains("rm-marked") ? "rm-marked" : "";
      const onclick = () => show(state, stepper.atom);
      stateButtons.push(make("button", { className, onclick, ariaLabel: `State ${state}` }, state));
    }
    const end =
      loop === null
        ? make("span", { className: "rm-bad" }, "stuck")
        : make("span", { className: "rm-steps rm-loop" }, ...stateButtons.slice(loop), make("span", {}, "↺ for ever"));
    const all = make("button", { ariaPressed: false }, "All states");
    all.onclick = () => (all.ariaPressed = !instance.classList.toggle("rm-stepped"));
    addRow(
      "States",
      stepper.step,
      make("button", { onclick: () => stepper.step(-1), ariaLabel: "Step back", title: "Step back (←)" }, "←"),
      make("button", { onclick: () => stepper.step(1), ariaLabel: "Step on", title: "Step on (→)" }, "→"),
      make("span", { className: "rm-faint" }, "\u00a0state"),
      ...stateButtons.slice(0, loop ?? undefined),
      end,
      all,
    );
  }
  if (atoms[0] !== undefined) {
    atomButtons.push(...atoms.map((atom) => make("button", { onclick: () => show(stepper.state, atom) }, atom)));
    addRow("Projected atoms", stepper.slide, ...atomButtons);
  }
  for (const graph of instance.querySelectorAll(".rm-graph")) {
    const svg = graph.firstChild; // sized in em, so that it grows with the text
    svg.style.width = `${parseFloat(svg.getAttribute("width")) / 10.5}em`;
    svg.style.setProperty("--least-height", `${parseFloat(svg.getAttribute("height")) / 15}em`);
    graph.onclick = () => instance.classList.toggle("rm-full");
  }
  instance.classList.add("rm-stepped");
  show(stepper.state, stepper.atom);
  return stepper;
}
