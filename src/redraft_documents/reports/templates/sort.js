// A click on a column's head sorts by it; empty cells stay last either way.
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
for (const head of document.querySelectorAll("thead th")) {
  head.querySelector("button").addEventListener("click", () => {
    const table = head.closest("table");
    const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const rows = [...table.tBodies[0].rows].sort((first, second) => {
      const [a, b] = [first, second].map((row) => row.cells[head.cellIndex]);
      if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
      if ("sort" in a.dataset) return sign * (a.dataset.sort - b.dataset.sort);
      return sign * collator.compare(a.textContent, b.textContent);
    });
    for (const row of rows) table.tBodies[0].append(row);
  });
}
