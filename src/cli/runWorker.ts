import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { packRun } from '../sources/files/runs/packing';

if (parentPort) expose(packRun, nodeEndpoint(parentPort));
