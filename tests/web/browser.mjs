// Headless Chromium, on the site that `./run web` has built, served from a folder that is not the top.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname } from "node:path";

const { chromium } = createRequire(new URL("../../bindings/web/", import.meta.url))(
  "playwright-core",
);
const SITE = new URL("../../build/web/", import.meta.url);
const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
};

/** There is no GPU, so by default it draws a quarter of the pixels. */
export async function openBrowser(viewport = { width: 640, height: 420 }, deviceScaleFactor = 0.5) {
  const server = createServer(async (request, response) => {
    const name = new URL(request.url, "http://localhost").pathname.replace("/some/folder/", "");
    const body =
      name === "blank.html"
        ? "<!doctype html><link rel=icon href=data:,>"
        : await readFile(new URL(`./${name}`, SITE)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const browser = await chromium.launch({
    executablePath:
      process.env.BRZ_CHROMIUM ??
      execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
  const page = await browser.newPage({
    viewport,
    deviceScaleFactor,
    baseURL: `http://127.0.0.1:${server.address().port}/some/folder/`,
  });
  page.setDefaultTimeout(240_000);
  const errors = [];
  const requests = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => requests.push(request.url()));
  return { page, errors, requests, close: () => browser.close() };
}
