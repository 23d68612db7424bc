// Each chart is drawn as it nears the screen, so that the page opens at once.
const byTouch = matchMedia("(pointer: coarse)").matches;
const PIXELS_PER_TIME_LABEL = 130;

function theme(element) {
  const axis = {
    automargin: true, fixedrange: true, zeroline: false, ticklabelstandoff: 4,
    gridcolor: "#edf1f3", zerolinecolor: "#b4c0c6", title: { standoff: 8, font: { size: 12 } },
  };
  return {
    font: { family: getComputedStyle(element).fontFamily, size: 12, color: "#566770" },
    margin: { l: 8, r: 8, t: 8, b: 8 },
    xaxis: { ...axis, showgrid: false },
    yaxis: axis,
    legend: { orientation: "h", x: 0, y: 1.01, yanchor: "bottom", traceorder: "normal" },
    hoverlabel: { bgcolor: "#fff", bordercolor: "#c5cfd4", font: { color: "#1c2b33" } },
    // A finger that drags a chart must scroll the page.
    dragmode: byTouch ? false : "zoom",
  };
}

function draw(element) {
  const folded = element.closest("details:not([open])");
  if (folded || element.data) return;
  const { data, layout } = JSON.parse(element.nextElementSibling.textContent);
  layout.template = { layout: theme(element) };
  const overTime = layout.xaxis?.type === "category";
  if (overTime) {
    layout.xaxis.fixedrange = layout.yaxis.fixedrange = byTouch;
    layout.xaxis.nticks = Math.max(3, Math.floor(element.clientWidth / PIXELS_PER_TIME_LABEL));
  }
  Plotly.newPlot(element, data, layout, { displayModeBar: false, responsive: true, scrollZoom: false });
}

const nearScreen = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach(({ target }) => draw(target)),
  { rootMargin: "600px" },
);
const charts = document.querySelectorAll(".chart");
charts.forEach((element) => nearScreen.observe(element));
document.querySelectorAll("details").forEach((details) =>
  details.addEventListener("toggle", () => details.querySelectorAll(".chart").forEach(draw)),
);
addEventListener("beforeprint", () => charts.forEach(draw));
