"use strict";
// A table's rows are stored as JSON, and only the first pages are in the DOM. A field is a string
// or [text, number].
const PAGE_SIZE = 100;
const getText = (field) => (typeof field === "string" ? field : field[0]);
const collator = new Intl.Collator("en", { numeric: true });

function compareFields(a, b, sign) {
  const aIsText = typeof a === "string", bIsText = typeof b === "string";
  if (aIsText !== bIsText) return aIsText ? 1 : -1; // missing numbers sort last in both directions
  return sign * (aIsText ? collator.compare(a, b) : a[1] - b[1]);
}

for (const container of document.querySelectorAll(".table")) {
  const rows = JSON.parse(container.querySelector("script").textContent);
  const headers = [...container.querySelectorAll("th")];
  const filter = container.querySelector("input"), moreButton = container.querySelector(".more");
  let limit = PAGE_SIZE;

  const renderRows = () => {
    const words = (filter?.value ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const matches = rows.filter((row) =>
      words.every((word) => row.some((field) => getText(field).toLowerCase().includes(word))));
    const body = document.createElement("tbody");
    for (const row of matches.slice(0, limit)) {
      const tableRow = body.insertRow();
      row.forEach((field, index) => {
        const element = Object.assign(tableRow.insertCell(), { textContent: getText(field), className: headers[index].className });
        element.dataset.name = headers[index].textContent;
      });
    }
    container.querySelector("tbody").replaceWith(body);
    const visibleCount = Math.min(limit, matches.length);
    container.querySelector("[role=status]").textContent = visibleCount === rows.length ? "" :
      `${visibleCount.toLocaleString("en")} of ${matches.length.toLocaleString("en")}${words.length ? " matching" : ""} rows.`;
    moreButton.hidden = visibleCount === matches.length;
  };

  headers.forEach((header, index) => header.addEventListener("click", () => {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    rows.sort((a, b) => compareFields(a[index], b[index], sign));
    renderRows();
  }));
  filter?.addEventListener("input", () => { limit = PAGE_SIZE; renderRows(); });
  moreButton.addEventListener("click", () => { limit += 5 * PAGE_SIZE; renderRows(); });
  moreButton.hidden = rows.length <= PAGE_SIZE;
}

// Each file is embedded once, in the footer; the tables' links copy its data URI.
for (const link of document.querySelectorAll("a[href^='#file-']")) {
  const { href, download } = document.getElementById(link.getAttribute("href").slice(1));
  Object.assign(link, { href, download });
}
for (const container of document.querySelectorAll(".picture")) {
  container.addEventListener("click", () => container.classList.toggle("enlarged"));
}
addEventListener("beforeprint", () => document.querySelectorAll(".collapsible").forEach((section) => { section.open = true; }));
