/** The text on the page. All of it is set as text, never as markup. */

/** Milliseconds between readings of the step time. */
const PERIOD = 500;

export function element<T extends Element>(selector: string, type: new () => T): T {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${selector}`);
  }
  return found;
}

export function say(text: string, isError = false): void {
  const message = element("#message", HTMLElement);
  message.textContent = text;
  message.classList.toggle("error", isError);
}

export function complain(subject: string, error: unknown): void {
  say(`${subject}: ${error instanceof Error ? error.message : String(error)}`, true);
}

/** The time of a step, with the shots and blasts before it and the batches after it. */
export class Meter {
  #pending = 0;
  #total = 0;
  #worst = 0;
  #steps = 0;
  #shownAt = 0;

  time<T>(work: () => T): T {
    const start = performance.now();
    const result = work();
    this.#pending += performance.now() - start;
    return result;
  }

  endFrame(steps: number, pieces: number): void {
    element("#pieces", HTMLElement).textContent = String(pieces);
    if (steps === 0) {
      return;
    }
    this.#total += this.#pending;
    this.#worst = Math.max(this.#worst, this.#pending / steps);
    this.#steps += steps;
    this.#pending = 0;
    if (performance.now() - this.#shownAt > PERIOD) {
      element("#step", HTMLElement).textContent = `${(this.#total / this.#steps).toFixed(1)} ms`;
      element("#worst", HTMLElement).textContent = `${this.#worst.toFixed(1)} ms`;
      this.#total = this.#worst = this.#steps = 0;
      this.#shownAt = performance.now();
    }
  }
}
