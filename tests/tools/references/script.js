// Declarations by the TypeScript compiler. The compilers of Vue and Svelte say where their scripts are.
const fs = require("fs");
const ts = require("typescript");

function scriptsOf(path, text) {
  if (path.endsWith(".vue")) {
    const { script, scriptSetup } = require("@vue/compiler-sfc").parse(text).descriptor;
    return [script, scriptSetup].filter(Boolean).map(({ loc }) => [loc.start.offset, loc.end.offset]);
  } else if (path.endsWith(".svelte")) {
    const withoutStyles = text.replace(/<style[^]*<\/style>/, (style) => " ".repeat(style.length));
    const { module, instance } = require("svelte/compiler").parse(withoutStyles, { modern: true });
    return [module, instance].filter(Boolean).map(({ content }) => [content.start, content.end]);
  }
  return [[0, text.length]];
}

const isFunction = (node) => node && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));

// Whether it is needed, and its name.
function declared(node) {
  const isMethod = ts.isMethodDeclaration(node) || ts.isMethodSignature(node) || ts.isAccessor(node);
  const isType = ts.isClassLike(node) || ts.isInterfaceDeclaration(node) || ts.isEnumDeclaration(node);
  if (ts.isClassExpression(node) || ts.isFunctionExpression(node)) return [false, node.name];
  if (ts.isFunctionDeclaration(node) || isMethod || isType || ts.isTypeAliasDeclaration(node)) return [true, node.name ?? "default"];
  if (ts.isConstructorDeclaration(node)) return [true, "constructor"];
  if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)) return [isFunction(node.initializer), node.name];
  if (ts.isPropertyAssignment(node)) return [false, node.name];
  if (ts.isExportAssignment(node)) return [false, "default"];
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken) return [false, node.left.name ?? node.left];
  return [];
}

for (const path of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const text = fs.readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  const rows = [];
  try {
    for (const [start, end] of scriptsOf(path, text)) {
      const script = text.slice(0, start).replace(/[^\n]/g, " ") + text.slice(start, end);
      const file = ts.createSourceFile(path.replace(/\.(vue|svelte)$/, ".ts"), script, ts.ScriptTarget.Latest, true);
      if (file.parseDiagnostics.length) throw file.parseDiagnostics[0];
      const newlines = [...script.matchAll(/\n/g)].map((newline) => newline.index);
      const line = (offset) => 1 + ~ts.binarySearch(newlines, offset - 0.5, (it) => it, (a, b) => Math.sign(a - b));
      (function visit(node) {
        const [isNeeded, name] = declared(node);
        const spelled = name && (typeof name === "string" ? name : name.getText().replace(/^(['"])(.*)\1$/, "$2"));
        if (name) rows.push([isNeeded ? "needed" : "allowed", spelled.replace(/\s+/g, " "), line(node.getStart()), line(node.end)]);
        ts.forEachChild(node, visit);
      })(file);
    }
  } catch {
    rows.push(["rejected", "", 0, 0]);
  }
  rows.forEach((row) => console.log([path, ...row].join("\t")));
}
