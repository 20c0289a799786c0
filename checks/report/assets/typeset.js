// Prints the MathML of the claims' formulas and the page's own, keyed by TeX. See typeset.sh.
const fs = require("fs");
const temml = require("temml");

const [claims, page] = process.argv.slice(2).map((path) => fs.readFileSync(path, "utf8"));
const formulas = [
  ...JSON.parse(claims).claims.map((claim) => claim.formula).filter(Boolean),
  ...[...page.matchAll(/math `([^`]*)`/g)].map((match) => match[1]),
];

// Temml breaks only inline formulas, so these are inline ones set as if displayed. A narrow page breaks
// them first at \qquad, and then at a relation.
const typeset = (tex) =>
  tex
    .replace(/(\\(?:lim|sum|min|max|inf|sup))_/g, "$1\\limits_")
    .replace(/'\(/g, '\\text{\\char"2032}(') // the glyph is raised already, and as a script it all but vanishes
    .split(/\\qquad/)
    .map((part) => temml.renderToString(part, { throwOnError: true, wrap: "=" }).replace("<math", '<math displaystyle="true"'))
    .join("");

console.log(JSON.stringify(Object.fromEntries(formulas.sort().map((tex) => [tex, typeset(tex)])), null, "\t"));
