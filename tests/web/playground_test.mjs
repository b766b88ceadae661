// The page, by its controls and its pixels. The tests are one visit, and run in order.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { openBrowser } from "./browser.mjs";
import { CORNERS, cubeGlb, TRIANGLES } from "./glb.mjs";

/** On whatever stands on the plinth. */
const TARGET = { x: 303, y: 196 };
let browser, page;

before(async () => {
  browser = await openBrowser();
  page = browser.page;
  await page.goto("index.html");
  await page.waitForFunction(() => document.querySelector("#message").textContent !== "Loading…");
});
after(() => browser.close());

const text = (selector) => page.locator(selector).textContent();
const frames = () =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
const untilPieces = (condition) =>
  page.waitForFunction(`Number(document.querySelector("#pieces").textContent) ${condition}`);

/** The mean colour about the target. */
async function color() {
  await frames();
  const png = await page.screenshot({
    scale: "css",
    clip: { x: TARGET.x - 6, y: TARGET.y - 6, width: 12, height: 12 },
  });
  return page.evaluate(
    async (bytes) => {
      const context = new OffscreenCanvas(12, 12).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      const { data } = context.getImageData(0, 0, 12, 12);
      return [0, 1, 2].map(
        (part) => data.filter((_, i) => i % 4 === part).reduce((a, b) => a + b) / 144,
      );
    },
    [...png],
  );
}

async function drop(name, bytes) {
  await page.evaluate(
    ([name, base64]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(
        new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name),
      );
      document.querySelector("#message").textContent = "";
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, Buffer.from(bytes).toString("base64")],
  );
  await page.waitForFunction(() =>
    /^(?!Opening)./.test(document.querySelector("#message").textContent),
  );
  return text("#message");
}

async function reset() {
  await page.keyboard.press("r");
  await untilPieces("=== 0");
}

test("it opens on a whole level, and shows the step time", async () => {
  assert.equal(await text("#message"), "");
  await page.waitForFunction(() =>
    /^\d+\.\d ms$/.test(document.querySelector("#step").textContent),
  );
  assert.equal(await text("#pieces"), "0");
});

test("the chosen material is drawn", async () => {
  const grey = await color();
  await page.selectOption("#material", "brick");
  const brick = await color();
  assert.ok(Math.abs(grey[0] - grey[2]) < 30 && brick[0] - brick[2] > 40, `${grey} and ${brick}`);
});

for (const [index, tool] of ["rifle", "cannon", "bomb"].entries()) {
  test(`the ${tool} breaks pieces out, and a reset takes them away`, async () => {
    await page.keyboard.press(String(index + 1));
    assert.equal(await page.locator("[name=tool]:checked").inputValue(), tool);
    await page.mouse.click(TARGET.x, TARGET.y);
    await untilPieces("> 0");
    await reset();
  });
}

test("a dropped model is drawn in its colour, and its name stays text", async () => {
  const name = "<img src=x onerror=alert(1)>&amp;.glb";
  assert.equal(await drop(name, cubeGlb()), `${name}: 12 triangles`);
  assert.equal(await page.locator("img").count(), 0);
  const [red, green, blue] = await color();
  assert.ok(green > red + 40 && green > blue + 40, `${[red, green, blue]}`);
});

test("a bad file gets a message, and nothing that it names is fetched", async () => {
  const files = [
    ["", /not a GLB/],
    ["solid cube", /not a GLB/],
    [cubeGlb().subarray(0, -40), /damaged/],
    [cubeGlb({ change: (file) => delete file.nodes[0].mesh }), /no triangles/],
    [
      cubeGlb({ change: (file) => (file.buffers[0].uri = "elsewhere.bin") }),
      /needs the file elsewhere/,
    ],
    [cubeGlb({ corners: CORNERS.with(4, NaN) }), /not a number/],
    [cubeGlb({ triangles: TRIANGLES.with(4, 99) }), /99/],
    [cubeGlb({ triangles: Array(5000).fill(TRIANGLES).flat() }), /60,000 triangles/],
  ];
  for (const [bytes, cause] of files) {
    const message = await drop("<b>bad.glb", bytes);
    assert.match(message, /^Could not open <b>bad\.glb: /);
    assert.match(message, cause);
  }
  assert.deepEqual(
    browser.requests.filter((url) => url.includes("elsewhere")),
    [],
  );
});

test("the page goes on, with the model that it had", async () => {
  const [red, green] = await color();
  assert.ok(green > red + 40);
  await page.keyboard.press("1");
  await page.mouse.click(TARGET.x, TARGET.y);
  await untilPieces("> 0");
  assert.deepEqual(browser.errors, []);
});
