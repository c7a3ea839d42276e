// Conveniences only: every page works without this file.

/** Shows the point under the pointer, and lets the arrow keys walk the points.
 * @param {Element} chart */
function enliven(chart) {
  const readout = chart.querySelector("output");
  const points = [...chart.querySelectorAll("a.point")].filter((a) => a instanceof SVGAElement);
  if (!readout) return;
  points.at(-1)?.setAttribute("tabindex", "0");

  /** @param {Event} event */
  const show = (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    readout.textContent = link?.querySelector("title")?.textContent ?? "";
  };
  chart.addEventListener("pointerover", show);
  chart.addEventListener("focusin", show);
  chart.addEventListener("pointerleave", show);

  points.forEach((point, index) => {
    point.addEventListener("keydown", (event) => {
      if (event.key === "ArrowLeft") points[index - 1]?.focus();
      if (event.key === "ArrowRight") points[index + 1]?.focus();
    });
  });
}

/** @param {KeyboardEvent} event */
function focusSearchOnSlash(event) {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  if (!(search instanceof HTMLInputElement)) return;
  event.preventDefault();
  search.focus();
}

document.querySelectorAll(".chart").forEach(enliven);
document.addEventListener("keydown", focusSearchOnSlash);
