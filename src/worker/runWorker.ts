import { expose } from 'comlink';
import { packRun } from '../sources/files/runs/packing';

expose(packRun);
