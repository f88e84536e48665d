// Packs figures for `livefig build --single-file`, under Deno. Each argument is a directory with a manifest.json and a
// paths.json, which maps the names in the manifest to files. The result is figure.html in the same directory.

import { packFigure } from "./pack.js";

for (const directory of Deno.args) {
  const [manifest, paths] = ["manifest", "paths"].map((stem) =>
    JSON.parse(Deno.readTextFileSync(`${directory}/${stem}.json`))
  );
  const contents = new Map(Object.entries(paths).map(([name, path]) => [name, Deno.readFileSync(path)]));
  const blob = await packFigure(manifest, contents, null);
  Deno.writeFileSync(`${directory}/figure.html`, await blob.bytes());
}
