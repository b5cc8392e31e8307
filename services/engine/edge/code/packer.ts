// The driver's half. A function's text says which variables it uses, and V8's inspector gives their values.
import type { CodePacker } from '../../code.ts';
import { Bundler, type Packager } from './bundler.ts';
import { ClosureReader } from './closure-reader.ts';
import { ExportIndex } from './export-index.ts';
import { FunctionFinder } from './function-finder.ts';
import { Inspector } from './inspector.ts';
import { encodeShipment } from './shipment.ts';
import { Snapshot } from './snapshot.ts';

/** `packager` gets packages to executors. */
export function createCodePacker(packager: Packager = new Bundler()): CodePacker {
  const inspector = new Inspector();
  const finder = new FunctionFinder(inspector);
  const tools = {
    finder,
    closures: new ClosureReader(inspector, finder),
    exports: new ExportIndex(inspector),
  };
  return {
    pack(value) {
      tools.exports.markStale();
      const { root, parts, scripts, packageFiles } = new Snapshot(value, tools);
      return encodeShipment({
        root,
        parts,
        scripts: scripts.map(({ origin }) => origin),
        packages: packageFiles.size > 0 ? packager.bundle(packageFiles) : undefined,
      });
    },
  };
}
