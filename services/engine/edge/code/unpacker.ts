// The executor's half. It needs nothing but Node.js.
import type { CodeUnpacker } from '../../code.ts';
import { ModuleLoader } from './module-loader.ts';
import { Rebuilder } from './rebuilder.ts';
import { decodeShipment } from './shipment.ts';

export function createCodeUnpacker(): CodeUnpacker {
  // Shipped functions carry source maps, so that their errors show the user's own lines.
  process.setSourceMapsEnabled(true);
  const loader = new ModuleLoader();
  return {
    async unpack(bytes, resolve) {
      const shipment = decodeShipment(bytes);
      return new Rebuilder(shipment, await loader.load(shipment.packages), resolve).rebuild();
    },
  };
}
