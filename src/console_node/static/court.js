// The live view: the court from above and from the side, for any activity.

const MARGIN_M = 1.0;
const TRAIL = 8;
const COLOURS = { player1: "#56b4e9", player2: "#f08fc0" };

export function courtPainter(canvas, { boxes, stations }) {
  const pen = canvas.getContext("2d");
  const xs = stations.map(([x]) => x);
  const [least, most] = [Math.min(...xs) - MARGIN_M, Math.max(...xs) + MARGIN_M];
  const pixelsPerM = canvas.width / (most - least);
  const split = 0.6 * canvas.height;
  // Each view has its top and bottom, the axis that runs up it, and where that axis is zero.
  const views = [[0, split, 1, split / 2], [split, canvas.height, 2, canvas.height - 10]];
  const reach = split / 2 / pixelsPerM;
  const near = boxes
    .filter(({ corners: [low, high] }) => low[0] > least && high[0] < most && low[1] > -reach && high[1] < reach)
    .sort((a, b) => a.corners[1][2] - b.corners[1][2]);
  let trail = [];
  let painted;

  function paintView([top, bottom, axis, zero], frames) {
    const at = (point) => [(point[0] - least) * pixelsPerM, zero - point[axis] * pixelsPerM];
    const dot = (point, radius, colour) => {
      pen.fillStyle = colour;
      pen.beginPath();
      pen.arc(...at(point), radius, 0, 2 * Math.PI);
      pen.fill();
    };
    pen.save();
    pen.beginPath();
    pen.rect(0, top + 3, canvas.width, bottom - top - 6);
    pen.clip();
    pen.fillStyle = "#1c2430";
    pen.fill();
    for (const { corners, colour } of near) {
      const [[left, low], [right, high]] = corners.map(at);
      pen.fillStyle = `rgb(${colour.map((part) => 40 + 215 * part)})`;
      pen.fillRect(left, high, Math.max(2, right - left), Math.max(2, low - high));
    }
    for (const [name, position] of Object.entries(frames)) {
      const colour = COLOURS[name.split("/")[0]] ?? "#ffffff";
      if (name.endsWith("head")) dot(position, 20, `${colour}70`);
      else dot(position, 14, colour);
    }
    trail.forEach((balls, age) => {
      for (const ball of balls) dot(ball, age ? 4 : 8, `rgb(255 168 41 / ${1 - age / TRAIL})`);
    });
    pen.restore();
  }

  return ({ balls, frames }) => {
    trail = [balls, ...trail].slice(0, TRAIL);
    const picture = JSON.stringify([trail, frames]);
    if (picture === painted) return;
    painted = picture;
    for (const view of views) paintView(view, frames);
  };
}
