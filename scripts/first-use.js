// Parsing and redacting are synchronous or nearly so, and a start that finds its files unchanged does neither. `import()`
// cannot serve there, so these are imported as usual, and the build puts off loading each until one of its names is used.

/** None may do anything on loading that other code relies on, and nor may what shares its chunk. */
const MODULES = /node_modules\/markdown-it\/|core\/src\/model\/secrets\/redact\.ts$/;
const BUILT_IN = ["node:crypto"];

/** `outputs` is from esbuild's metafile, and `path` is one of its keys or a module of Node's. */
export function loadsOnFirstUse(outputs, path) {
  return BUILT_IN.includes(path) || Object.keys(outputs[path]?.inputs ?? {}).some((input) => MODULES.test(input));
}

/** `code` is CommonJS from esbuild, not minified, which reads each imported name from its module's variable. */
export function withLateRequires(code, isLate) {
  const late = new Map();
  const declared = code.replace(/^(?:var (import_\w+) = )?require\("([^"]+)"\);$/gm, (line, name, path) => {
    if (!isLate(path)) return line;
    if (name) late.set(name, path);
    return name ? `var ${name};` : "";
  });
  return declared.replace(/\b(import_\w+)(?=[.[])/g, (name) =>
    late.has(name) ? `(${name} ??= require("${late.get(name)}"))` : name,
  );
}
