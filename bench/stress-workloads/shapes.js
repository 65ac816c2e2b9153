// A script for Rhino that uses objects, closures, strings, patterns and JSON, and checks its answers.
// Each round must give what the first gave, which runs before the VM has compiled anything.

function Vector(x, y) {
  this.x = x;
  this.y = y;
}
Vector.prototype.plus = function (other) {
  return new Vector(this.x + other.x, this.y + other.y);
};

function walk(steps) {
  var at = new Vector(0, 0);
  for (var i = 0; i < steps; i++) at = at.plus(new Vector(i % 7 - 2.5, i % 3));
  return at.x + "," + at.y;
}

function tree(depth) {
  return depth === 0 ? { leaf: 1 } : { left: tree(depth - 1), right: tree(depth - 1), depth: depth };
}

function words(count) {
  var all = [];
  for (var i = 0; i < count; i++) all.push((i * 7919 % 1000).toString(36) + "-" + (i / 8).toFixed(2));
  all.sort(function (a, b) { return a < b ? -1 : a > b ? 1 : 0; });
  return all.join(" ").replace(/(\w+)-(\d+)\.(\d+)/g, "$3:$1").toUpperCase().split(" ");
}

function tally(list) {
  var counts = {};
  list.forEach(function (word) { counts[word.charAt(3)] = (counts[word.charAt(3)] || 0) + 1; });
  return Object.keys(counts).reduce(function (sum, key) { return (sum * 31 + counts[key]) % 1000003; }, 0);
}

function guarded(count) {
  var caught = 0;
  for (var i = 0; i < count; i++) {
    try {
      if (i % 50 === 0) throw new RangeError("at " + i);
      caught += new Date(Date.UTC(2000, 0, i)).getUTCDay();
    } catch (error) {
      caught += error.message.length;
    }
  }
  return caught;
}

function round() {
  var text = JSON.stringify(JSON.parse(JSON.stringify(tree(6))));
  return [walk(3000), text.length, tally(words(300)), guarded(300), eval("(function (n) { return n * 3; })")(14)].join(";");
}

var first = round();
for (var rounds = Number(arguments[0] || 600); rounds > 0; rounds--) {
  var next = round();
  if (next !== first) throw new Error("expected " + first + ", but got " + next);
}
print(first);
