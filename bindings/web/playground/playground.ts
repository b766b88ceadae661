/** The page: its controls and its frame. */
import { Visuals } from "../src/brisance-three.js";
import { World } from "../src/brisance.js";
import { Dust } from "./dust.js";
import { buildLevel } from "./level.js";
import { CHOICES, LookTable, type Choice } from "./looks.js";
import { readModel } from "./model.js";
import { complain, element, Meter, say } from "./panels.js";
import { Plinth } from "./plinth.js";
import { Tools } from "./tools.js";
import { View } from "./view.js";

/** Pixels that the pointer may move in a click. */
const CLICK_SLACK = 5;

const canvas = element("canvas", HTMLCanvasElement);
const choice = element("#material", HTMLSelectElement);

function onClick(act: (x: number, y: number) => void): void {
  let down: PointerEvent | undefined;
  canvas.addEventListener("pointerdown", (event) => {
    down = event.isPrimary && event.button === 0 ? event : undefined;
  });
  canvas.addEventListener("pointerup", ({ clientX: x, clientY: y }) => {
    if (down && Math.hypot(x - down.clientX, y - down.clientY) < CLICK_SLACK) {
      act(x, y);
    }
    down = undefined;
  });
}

function onFile(open: (file: File) => Promise<void>): void {
  const input = element("#file", HTMLInputElement);
  let queue = Promise.resolve();
  const take = (file: File | undefined): void => {
    if (file) {
      queue = queue
        .then(() => open(file))
        .catch((error: unknown) => {
          complain(`Could not open ${file.name}`, error);
        });
    }
  };
  element("#open", HTMLElement).addEventListener("click", () => {
    input.click();
  });
  input.addEventListener("change", () => {
    take(input.files?.[0]);
    input.value = "";
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files[0]);
  });
}

function bindKeys(): void {
  addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
    if (!ctrlKey && !metaKey && !altKey) {
      const tools = document.querySelectorAll<HTMLElement>("[name=tool]");
      (key.toLowerCase() === "r"
        ? element("#reset", HTMLElement)
        : tools[Number(key) - 1]
      )?.click();
    }
  });
}

function runFrames(world: World, view: View, looks: LookTable, tools: Tools, meter: Meter): void {
  const visuals = new Visuals(looks.palette);
  const dust = new Dust();
  view.scene.add(visuals, dust);
  let before: number | undefined;
  const frame = (now: number): void => {
    requestAnimationFrame(frame);
    const seconds = Math.max(now - (before ?? now), 0) / 1000;
    before = now;
    const steps = meter.time(() => world.advance(seconds));
    const changes = meter.time(() => {
      tools.advance(steps);
      return world.takeChanges();
    });
    for (const event of world.takeEvents()) {
      dust.show(event);
      if (event.kind === "warning") {
        say(event.name, true);
      }
    }
    visuals.update(changes);
    view.draw(dust.advance(Math.min(seconds, 0.05)) || changes.length > 0);
    meter.endFrame(steps, world.pieceCount);
  };
  requestAnimationFrame(frame);
}

async function start(): Promise<void> {
  const view = new View(canvas);
  const world = await World.create({ maxPieces: 1200, budgetMs: 10 });
  const looks = new LookTable();
  const level = buildLevel(world, looks);
  const plinth = new Plinth(world, looks);
  const tools = new Tools(world, looks);
  const meter = new Meter();

  choice.append(...Object.entries(CHOICES).map(([value, text]) => new Option(text, value)));
  plinth.show(choice.value as Choice);
  choice.addEventListener("change", () => {
    plinth.show(choice.value as Choice);
  });
  element("#reset", HTMLElement).addEventListener("click", () => {
    for (const each of [tools, plinth, ...level]) {
      each.reset();
    }
    say("");
  });
  onClick((x, y) => {
    meter.time(() => {
      tools.use(element("[name=tool]:checked", HTMLInputElement).value, view.rayAt(x, y));
    });
  });
  onFile(async (file) => {
    say(`Opening ${file.name}…`);
    const model = await readModel(file);
    plinth.show(choice.value as Choice, model);
    const lack = model.missing.length ? `, without ${model.missing.join(", ")}` : "";
    say(`${file.name}: ${model.triangles.toLocaleString("en")} triangles${lack}`);
  });
  bindKeys();
  runFrames(world, view, looks, tools, meter);
  element("#controls", HTMLFieldSetElement).disabled = false;
  say("");
}

addEventListener("error", (event) => {
  complain("Something went wrong", event.error);
});
start().catch((error: unknown) => {
  complain("The playground needs WebGL 2 and WebAssembly, and could not start", error);
});
